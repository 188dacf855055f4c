#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/effects.h"
#include "support/quads.h"

namespace kineo::render {
namespace {

/// A white panel that rests out of view at x = -20, and has the UV (20, 0).
class EffectBoundsTest : public RendererTest {
protected:
    EffectBoundsTest() {
        source::Model model;
        test::add_quad(model, "panel", {-20, 0, 0}, {{20, 0}});
        model.materials[0] = unlit_white;
        scene.lighting.shadow_resolution = 128;
        scene.objects = {{.model = unwrap(renderer.add(unwrap(cook(model)))),
                          .matrices = matrices,
                          .materials = {&material_override, 1}}};
    }

    /// `shift_node` is the node that gives the displacement along X.
    Image draw_shifted(const std::string& shift_node) {
        const Effect effect = test::compile_test_effect(R"({"position": "moved", "nodes": {
            "zero": {"subtract": ["position.y", "position.y"]}, "one": {"add": ["zero", 1]},
            "shift": )" + shift_node + R"(, "offset": {"combine": ["shift", 0, 0]},
            "moved": {"add": ["position", "offset"]}}})");
        material_override.effect = EffectInstance{unwrap(renderer.add(effect))};
        return unwrap(renderer.draw(scene, {image_size, image_size}));
    }

    std::array<Mat3x4, 1> matrices{};
    MaterialOverride material_override;
    Scene scene = make_test_scene();
};

TEST_F(EffectBoundsTest, IncludesDisplacementFromUvsOutsideUnitSquare) {
    EXPECT_THAT(get_pixel_at_point(draw_shifted(R"("uv.x")"), Vec3(0)), has_color(white));
    EXPECT_GE(unwrap(renderer.bounds(scene.objects[0])).max.x, 0.5f);
}

TEST_F(EffectBoundsTest, UnboundedDisplacementIsNotCulledAndCastsShadow) {
    // The divisor is always 1, but its interval is about -24 to 26.
    const std::string shift = R"({"divide": [20, "divisor"]}, "wide": {"multiply": ["zero", 100]},
                                 "divisor": {"add": ["wide", "one"]})";
    EXPECT_THAT(get_pixel_at_point(draw_shifted(shift), Vec3(0)), has_color(white));
    EXPECT_TRUE(std::isinf(unwrap(renderer.bounds(scene.objects[0])).max.x));

    scene.lighting.key = Vec3(0.5f);
    scene.objects[0].properties.cast_shadows = CastShadows::shadows_only;
    const Character wall =
        unwrap(cook(make_single_mesh_model(make_square(), {}, {.translation = {0, 0, -1}, .scale = glm::dvec3(4)})));
    const std::vector<Mat3x4> wall_matrices = compute_skinning_matrices(wall, wall.skeleton.get_rest_pose());
    scene.objects.push_back({unwrap(renderer.add(wall)), wall_matrices});
    scene.camera.nearest = 4;
    scene.lighting.shadow_resolution = 512;
    const Image image = draw_shifted(shift);
    EXPECT_THAT(get_pixel_at_point(image, {0, 0, -1}), has_color(black));
    EXPECT_GT(to_linear_color(get_pixel_at_point(image, {1.5, 0, -1})).r, 0.4f);
}

}  // namespace
}  // namespace kineo::render

#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/effects.h"
#include "support/quads.h"

namespace kineo::render {
namespace {

/// The panels of `make_visibility_model`, seen from -4 to 4 along X at 8 pixels a metre.
class MeshVisibilityTest : public RendererTest {
protected:
    MeshVisibilityTest() {
        scene.camera.view_height = 8;
        scene.lighting.shadow_resolution = 256;
        scene.objects = {{unwrap(renderer.add(character)), matrices, pose.morph_weights()}};
    }

    static Character cook_white_panels() {
        source::Model model = test::make_visibility_model();
        std::ranges::fill(model.materials, unlit_white);
        return unwrap(cook(model));
    }

    Image draw_at_time(double seconds) {
        sample(character.clips[0], seconds, pose);
        return unwrap(renderer.draw(scene, {image_size, image_size}));
    }

    Character character = cook_white_panels();
    Pose pose{character.skeleton};
    std::vector<Mat3x4> matrices = compute_skinning_matrices(character, pose);
    Scene scene = make_test_scene();
};

TEST_F(MeshVisibilityTest, InvisibleInstanceIsNotDrawnOrBounded) {
    EXPECT_NEAR(measure_red_area(draw_at_time(0.5)), 128, 0.5);
    EXPECT_NEAR(unwrap(renderer.bounds(scene.objects[0])).max.x, 2.5, 1e-3);
    EXPECT_NEAR(measure_red_area(draw_at_time(1.5)), 64, 0.5);
    EXPECT_NEAR(unwrap(renderer.bounds(scene.objects[0])).max.x, 0.5, 1e-3);
    EXPECT_EQ(renderer.statistics().draw_count, 1);
    EXPECT_EQ(unwrap(renderer.deform(scene.objects[0])).at(2).positions.size(), 4);
}

TEST_F(MeshVisibilityTest, InvisibleInstanceCastsNoShadow) {
    scene.lighting.key = Vec3(0.5f);
    scene.objects[0].properties = {.cast_shadows = CastShadows::shadows_only, .bounds = Bounds{Vec3(-3), Vec3(3)}};
    const Character wall =
        unwrap(cook(make_single_mesh_model(make_square(), {}, {.translation = {0, 0, -1}, .scale = glm::dvec3(4)})));
    const std::vector<Mat3x4> wall_matrices = compute_skinning_matrices(wall, wall.skeleton.get_rest_pose());
    scene.objects.push_back({unwrap(renderer.add(wall)), wall_matrices});
    // The pixel behind the sword.
    EXPECT_THAT(draw_at_time(0.5).at(48, 32), has_color(black));
    EXPECT_GT(to_linear_color(draw_at_time(1.5).at(48, 32)).r, 0.4f);
}

TEST_F(MeshVisibilityTest, EffectOnHiddenInstanceDoesNotExpandBounds) {
    const Effect shift =
        test::compile_test_effect(R"({"position": "p", "nodes": {"p": {"add": ["position", [3, 0, 0]]}}})");
    const MaterialOverride material_override{.instance = 1, .effect = EffectInstance{unwrap(renderer.add(shift))}};
    scene.objects[0].materials = {&material_override, 1};
    EXPECT_NEAR(measure_red_area(draw_at_time(0)), 128, 0.5);
    EXPECT_NEAR(unwrap(renderer.bounds(scene.objects[0])).max.x, 2.5, 1e-3);
}

TEST_F(MeshVisibilityTest, PortraitFramesOnlyVisibleInstances) {
    source::Model model = test::make_visibility_model();
    model.instances[2].morph_weights = {1};
    const Character initially_hidden = unwrap(cook(model));
    EXPECT_NEAR(unwrap(Portrait::create(renderer, initially_hidden, {})).get_scene().camera.position.x, 0, 1e-3);
    EXPECT_NEAR(unwrap(Portrait::create(renderer, initially_hidden, {.clip = initially_hidden.clips[0]}))
                    .get_scene()
                    .camera.position.x,
                1, 1e-3);
}

}  // namespace
}  // namespace kineo::render

#include "kineo/cook/character.h"
#include "kineo/skeletal/mesh_attachment.h"
#include "render/render_fixture.h"

namespace kineo::render {
namespace {

/// A square of side 2 that joint "still" holds by 0.4 and joint "turning" by 0.6. Both are at its centre.
source::Model make_two_joint_square(Vec3 color = white, Vec3 offset = Vec3(0)) {
    source::Model model;
    const std::vector joints{model.add_joint("still"), model.add_joint("turning")};
    source::Mesh& mesh = model.meshes.emplace_back(make_square());
    for (Vec3& position : mesh.positions) {
        position += offset;
        mesh.influences.insert(mesh.influences.end(), {{0, 0.4f}, {1, 0.6f}});
        mesh.influence_ends.push_back(mesh.influences.size());
    }
    model.materials.push_back({.colour = Vec4(color, 1), .unlit = true});
    model.instances.push_back({.bindings = model.bind_at_rest(joints), .materials = {0}});
    return model;
}

class SkinningTest : public RendererTest {
protected:
    /// With "turning" at a quarter turn in the plane of the image.
    Image draw_rotated(const Character& character, const MeshProperties& properties, const Mat3x4& placement = {}) {
        Pose pose(character.skeleton);
        pose.set_joint(1, {.rotation = make_rotation(90, blue)});
        const auto matrices = compute_skinning_matrices(character, pose);
        Scene scene = make_test_scene();
        scene.objects.push_back({unwrap(renderer.add(character)), matrices, {}, placement, properties});
        return unwrap(renderer.draw(scene, {image_size, image_size}));
    }

    /// In pixels, at rest.
    static constexpr float rest_area = image_size * image_size / 4.0f;
    /// Linear blending shrinks each side to the root of this.
    static constexpr float linear_blend_area_ratio = 0.4f * 0.4f + 0.6f * 0.6f;
    static constexpr float area_tolerance = rest_area * 0.03f;
    const Character body = unwrap(cook(make_two_joint_square()));
};

TEST_F(SkinningTest, DualQuaternionsPreserveArea) {
    EXPECT_NEAR(measure_red_area(draw_rotated(body, {})), rest_area * linear_blend_area_ratio, area_tolerance);
    EXPECT_NEAR(measure_red_area(draw_rotated(body, {.skinning = Blending::dual_quaternion})), rest_area,
                area_tolerance);
}

TEST_F(SkinningTest, DualQuaternionsAreBlendedBeforeThePlacement) {
    const Mat3x4 flattening_placement = Mat3x4::from(source::Transform{.scale = {-1, 0.25, 1}}.to_matrix());
    EXPECT_NEAR(measure_red_area(draw_rotated(body, {.skinning = Blending::dual_quaternion}, flattening_placement)),
                rest_area / 4, area_tolerance / 2);
}

TEST_F(SkinningTest, QualityOneUsesHighestWeightedJoint) {
    const Character offset_square = unwrap(cook(make_two_joint_square(white, {1, 0, 0})));
    const Image rigid_result = draw_rotated(offset_square, {.quality = Quality::one});
    EXPECT_NEAR(measure_red_area(rigid_result), rest_area, area_tolerance);
    EXPECT_THAT(get_pixel_at_point(rigid_result, {-0.9f, 1.9f, 0}), has_color(white));
    EXPECT_NEAR(measure_red_area(draw_rotated(offset_square, {.quality = Quality::two})),
                rest_area * linear_blend_area_ratio, area_tolerance);
}

TEST_F(SkinningTest, AttachedAndSwappedMeshesKeepPoseAndMaterials) {
    const Character cape = unwrap(cook(make_two_joint_square(green, {1, 0, 0.1f})));
    const Image attached_image = draw_rotated(unwrap(wear(body, cape)), {.quality = Quality::one});
    const Image swapped_image = draw_rotated(unwrap(swap_meshes(body, cape)), {.quality = Quality::one});
    for (const Image* image : {&attached_image, &swapped_image})
        EXPECT_THAT(get_pixel_at_point(*image, {-0.5f, 1.5f, 0}), has_color(green));
    EXPECT_THAT(get_pixel_at_point(attached_image, {0.5f, -0.5f, 0}), has_color(white));
    EXPECT_THAT(get_pixel_at_point(swapped_image, {0.5f, -0.5f, 0}), has_color(black));
}

}  // namespace
}  // namespace kineo::render

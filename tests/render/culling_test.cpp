#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/effects.h"

namespace kineo::render {
namespace {

Mat3x4 make_translation(Vec3 position) {
    return Mat3x4::from(source::Transform{.translation = position}.to_matrix());
}

/// A white cube of side 0.5 on a joint that was bound at x = 3, with the light at the camera's back.
class CullingTest : public RendererTest {
protected:
    CullingTest() {
        source::Model model;
        const uint32_t hand = model.add_joint("hand", {}, {.translation = {3, 0, 0}});
        source::Mesh& mesh = model.meshes.emplace_back(make_cube());
        for (Vec3& position : mesh.positions) position = position / 4.0f + Vec3(3, 0, 0);
        model.materials.push_back(unlit_white);
        model.instances.push_back({.bindings = model.bind_at_rest({hand}), .materials = {0}});
        scene.objects.push_back({unwrap(renderer.add(unwrap(cook(model)))), matrices});
    }

    Object& get_object() { return scene.objects.front(); }
    void move_joint_to(Vec3 position) { matrices[0] = make_translation(position - Vec3(3, 0, 0)); }
    Image render_image() { return unwrap(renderer.draw(scene, {image_size, image_size})); }
    /// Objects skinned, objects culled, and draws.
    std::array<size_t, 3> render_and_get_counts() {
        render_image();
        const FrameStatistics frame = renderer.statistics();
        return {frame.skinned_count, frame.culled_count, frame.draw_count};
    }
    void expect_bounds(Vec3 center, float half_extent) {
        const Bounds box = unwrap(renderer.bounds(get_object()));
        EXPECT_LT(glm::distance(box.min, center - half_extent), 1e-3f);
        EXPECT_LT(glm::distance(box.max, center + half_extent), 1e-3f);
    }

    static constexpr std::array<size_t, 3> drawn_counts{1, 0, 1}, skinned_only_counts{1, 0, 0}, culled_counts{0, 1, 0};
    std::array<Mat3x4, 1> matrices;
    Scene scene = make_test_scene();
};

TEST_F(CullingTest, DrawsMeshPosedFarFromRestPosition) {
    scene.camera.position.x = 100;
    move_joint_to({100, 0, 0});
    EXPECT_THAT(get_pixel_at_point(render_image(), {100, 0, 0}, scene), has_color(white));
    EXPECT_EQ(render_and_get_counts(), drawn_counts);
    expect_bounds({100, 0, 0}, 0.25f);
}

TEST_F(CullingTest, CullsObjectOutsideEachFrustumPlane) {
    get_object().properties.cast_shadows = CastShadows::off;
    for (const Vec3 direction : {red, -red, green, -green}) {
        move_joint_to(direction * 2.2f);
        EXPECT_GT(measure_red_area(render_image()), 1);
        move_joint_to(direction * 2.4f);
        EXPECT_EQ(render_and_get_counts(), culled_counts);
    }
    for (const float z : {10.5f, -91.0f}) {
        move_joint_to({0, 0, z});
        EXPECT_EQ(render_and_get_counts(), culled_counts);
    }
}

TEST_F(CullingTest, SkinsOffscreenObjectWithVisibleShadow) {
    move_joint_to({6, 0, 3});
    scene.lighting.to_key = {2, 0, 1};
    EXPECT_EQ(render_and_get_counts(), skinned_only_counts);
    scene.lighting.to_key = {-2, 0, 1};
    EXPECT_EQ(render_and_get_counts(), culled_counts);
    scene.lighting.to_key = {2, 4, 1};
    EXPECT_EQ(render_and_get_counts(), culled_counts) << "the shadow passes below the view";
    scene.lighting.to_key = {2, 0, 1};
    get_object().properties.cast_shadows = CastShadows::off;
    EXPECT_EQ(render_and_get_counts(), culled_counts);
}

TEST_F(CullingTest, OffscreenCasterIsCulledOnlyAfterShadowLeavesView) {
    scene.camera.position = {0, 10, 0};
    scene.camera.rotation = make_rotation(-90, red);
    scene.lighting = {.to_key = {1, 1, 0}, .key = white, .sky = black, .bounce = black, .softness = 2};
    scene.ground = Ground{.radius = 1000, .colour = white};
    for (const float z : {-1.0f, 1.0f}) {
        move_joint_to({3, 3, z});
        EXPECT_EQ(render_and_get_counts(), skinned_only_counts);
        const Image image = render_image();
        EXPECT_LT(to_linear_color(get_pixel_at_point(image, {0, 0, z}, scene)).r,
                  0.9f * to_linear_color(get_pixel_at_point(image, {0, 0, -z}, scene)).r);
    }

    // Out over the view's edge, up to the first place where it is culled: there its shadow must have left no trace.
    int step = 0;
    for (; step < 20 && render_and_get_counts() != culled_counts; ++step)
        move_joint_to({3, 3, 2 + 0.2f * static_cast<float>(step)});
    EXPECT_LT(step, 20);
    const Image culled_image = render_image();
    get_object().properties.update_when_offscreen = true;
    EXPECT_NEAR(measure_red_area(render_image()), measure_red_area(culled_image), 0.02f);
}

TEST_F(CullingTest, SkinsShadowsOnlyObjectWithoutDrawing) {
    get_object().properties.cast_shadows = CastShadows::shadows_only;
    move_joint_to(Vec3(0));
    EXPECT_EQ(render_and_get_counts(), skinned_only_counts);
    move_joint_to({80, 0, 0});
    EXPECT_EQ(render_and_get_counts(), culled_counts);
}

TEST_F(CullingTest, CustomBoundsFollowRootBone) {
    move_joint_to({1, 0, 0});
    get_object().placement = make_translation({0, 1, 0});
    get_object().properties.bounds = Bounds{Vec3(-1), Vec3(1)};
    expect_bounds({0, 1, 0}, 1);
    const Image without_root = render_image();
    get_object().properties.root_bone = 0;
    expect_bounds({1, 1, 0}, 1);
    EXPECT_TRUE(render_image().pixels == without_root.pixels);

    get_object().properties.root_bone = 1;
    EXPECT_EQ(renderer.draw(scene, {image_size, image_size}).error().message,
              "root_bone is 1; expected less than 1, the object's joint count");
}

TEST_F(CullingTest, UpdateWhenOffscreenOverridesCustomBounds) {
    move_joint_to(Vec3(0));
    get_object().properties.bounds = Bounds{{80, 0, 0}, {81, 1, 1}};
    EXPECT_EQ(measure_red_area(render_image()), 0);
    EXPECT_EQ(render_and_get_counts(), culled_counts);
    get_object().properties.update_when_offscreen = true;
    EXPECT_THAT(get_pixel_at_point(render_image(), Vec3(0)), has_color(white));
    move_joint_to({80, 0, 0});
    EXPECT_EQ(render_and_get_counts(), skinned_only_counts);
}

TEST_F(CullingTest, BoundsIncludeEffectDisplacement) {
    get_object().properties.cast_shadows = CastShadows::off;
    move_joint_to({4, 0, 0});
    EXPECT_EQ(render_and_get_counts(), culled_counts);
    const Effect shift =
        test::compile_test_effect(R"({"position": "p", "nodes": {"p": {"add": ["position", [-3, 0, 0]]}}})");
    const MaterialOverride shift_override{.effect = EffectInstance{unwrap(renderer.add(shift))}};
    get_object().materials = {&shift_override, 1};
    EXPECT_LE(unwrap(renderer.bounds(get_object())).min.x, 0.75f);
    EXPECT_THAT(get_pixel_at_point(render_image(), {1, 0, 0}), has_color(white));
}

}  // namespace
}  // namespace kineo::render

#include "render/shadows/cascades.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "kineo/render/framing.h"

namespace kineo::render {
namespace {

constexpr float aspect_ratio = 16.0f / 9;
const std::array<Bounds, 1> terrain_bounds{{{{-1000, 0, -1000}, {1000, 3, 1000}}}};

Scene make_camera_scene(Vec3 position, Vec3 angles) {
    return {.camera = {.position = position, .rotation = Quat(angles), .vertical_fov = 0.9f, .farthest = 1000}};
}

TEST(Cascades, SingleCharacterUsesOneTightCascade) {
    const std::array<Bounds, 1> character_bounds{{{{-0.4f, 0, -0.3f}, {0.4f, 1.8f, 0.3f}}}};
    CameraFramer framer(get_three_quarter_rotation(), 1);
    for (int corner = 0; corner < 8; ++corner)
        framer.add_pose(std::array{character_bounds[0].get_corner(corner), Vec3(0)});
    const auto cascades = fit_cascades(framer.make_scene(), 1, character_bounds, character_bounds);
    ASSERT_EQ(cascades.size(), 1);
    EXPECT_LT(cascades[0].texel_size, 1.8f / 500);
    EXPECT_LT(cascades[0].size.x * cascades[0].size.y, 1024 * 1024);
}

TEST(Cascades, NoCascadeWithoutVisibleShadow) {
    const Scene scene = make_camera_scene({0, 2, 0}, Vec3(0));
    const std::array<Bounds, 1> behind_camera{{{{0, 0, 50}, {1, 2, 51}}}};
    EXPECT_TRUE(fit_cascades(scene, aspect_ratio, {}, terrain_bounds).empty());
    EXPECT_TRUE(fit_cascades(scene, aspect_ratio, terrain_bounds, {}).empty());
    EXPECT_TRUE(fit_cascades(scene, aspect_ratio, behind_camera, behind_camera).empty());
    for (const Cascade& cascade : fit_cascades(scene, aspect_ratio, terrain_bounds, terrain_bounds)) {
        if (cascade.fade_depths.w < 20) {
            EXPECT_FALSE(cascade.intersects_box(behind_camera[0]));
        }
    }
}

TEST(Cascades, TexelGridIsStableAndCoversFrustumUnderCameraMotion) {
    std::mt19937 engine;
    const auto get_random_offset = [&](float max_magnitude) {
        return std::uniform_real_distribution(-max_magnitude, max_magnitude)(engine);
    };
    std::map<float, float> texel_by_depth;
    for (int step = 0; step < 200; ++step) {
        const Scene scene =
            make_camera_scene({get_random_offset(20), 2 + get_random_offset(0.9f), get_random_offset(20)},
                              {get_random_offset(0.3f), get_random_offset(3), get_random_offset(1)});
        const Camera& camera = scene.camera;
        for (const Cascade& cascade : fit_cascades(scene, aspect_ratio, terrain_bounds, terrain_bounds)) {
            ASSERT_EQ(cascade.texel_size,
                      texel_by_depth.emplace(cascade.fade_depths.w, cascade.texel_size).first->second);
            const Vec2 origin = Vec2(cascade.world_to_tile.transform_point(Vec3(0))) / float{penumbra_downscale};
            ASSERT_EQ(origin, glm::round(origin));

            const float depth = std::min(
                std::lerp(cascade.fade_depths.x, cascade.fade_depths.w, 0.5f + get_random_offset(0.5f)), 900.0f);
            const Vec3 ray(
                Vec2(get_random_offset(aspect_ratio), get_random_offset(1)) * std::tan(camera.vertical_fov / 2), -1);
            const Vec3 visible_point = camera.position + camera.rotation * ray * depth;
            if (visible_point.y < 0 || visible_point.y > 3 || depth < cascade.fade_depths.x) continue;
            ASSERT_TRUE(cascade.intersects_box({visible_point, visible_point})) << step;
        }
    }
    EXPECT_EQ(texel_by_depth.size(), max_cascade_count);
}

}  // namespace
}  // namespace kineo::render

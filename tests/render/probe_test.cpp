#include <deque>
#include <numbers>

#include "kineo/cook/character.h"
#include "render/render_fixture.h"

namespace kineo::render {
namespace {

using testing::HasSubstr;

/// What tone mapping takes off every channel of a colour that has none below twice as much.
constexpr float tone_mapping_offset = 0.04f;
const Material white_diffuse{.metallic = 0, .roughness = 1};
const Material mirror{.metallic = 1, .roughness = 0};
const BakeSettings low_resolution_bake{.resolution = 16, .reflection_resolution = 16, .bounces = 1};

Material make_emissive_material(Vec3 light, float reflectance = 0) {
    return {.colour = Vec4(Vec3(reflectance), 1), .metallic = 0, .roughness = 1, .emissive = light, .two_sided = true};
}

Bounds make_centered_box(Vec3 center, float half_extent) {
    return {center - half_extent, center + half_extent};
}

MATCHER_P2(is_near, expected, tolerance, testing::PrintToString(std::array{expected.x, expected.y, expected.z})) {
    *result_listener << arg.x << ", " << arg.y << ", " << arg.z;
    return glm::all(glm::lessThanEqual(glm::abs(Vec3(arg) - expected), Vec3(tolerance)));
}

class ProbeTest : public RendererTest {
protected:
    Object make_object(const source::Model& model, const MeshProperties& properties = {}) {
        const Character character = unwrap(cook(model));
        const Pose& pose = character.skeleton.get_rest_pose();
        return {.model = unwrap(renderer.add(character)),
                .matrices = matrices_.emplace_back(compute_skinning_matrices(character, pose)),
                .morph_weights = weights_.emplace_back(pose.morph_weights().begin(), pose.morph_weights().end()),
                .properties = properties};
    }

    void add_object(source::Mesh mesh, const Material& material, const source::Transform& transform = {},
                    const MeshProperties& properties = {}) {
        baked_scene.objects.push_back(
            make_object(make_single_mesh_model(std::move(mesh), material, transform), properties));
    }

    /// A square of side 2 that faces the origin from 1 m away.
    void add_wall(glm::dquat rotation, const Material& material, const MeshProperties& properties = {}) {
        add_object(make_square(), material, {.translation = rotation * glm::dvec3(0, 0, -1), .rotation = rotation},
                   properties);
    }

    /// Closed rooms round (-5, 0, 0) and (5, 0, 0).
    void add_rooms() {
        add_object(make_cube(), make_emissive_material(left_light), {.translation = {-5, 0, 0}});
        add_object(make_cube(), make_emissive_material(right_light), {.translation = {5, 0, 0}});
    }

    /// Bakes `baked_scene`, and lights `view_scene` with the result.
    void bake_probes(const ProbeLayout& layout, const BakeSettings& settings = low_resolution_bake) {
        view_scene.probes = unwrap(renderer.bake(baked_scene, layout, settings));
    }

    SphericalHarmonics bake_light_at_origin(const BakeSettings& settings = low_resolution_bake) {
        bake_probes({.light = std::vector{Vec3(0)}}, settings);
        return unwrap(renderer.baked(*view_scene.probes)).light.at(0);
    }

    Image render_model(const source::Model& model, const MeshProperties& properties = {}) {
        view_scene.objects = {make_object(model, properties)};
        return unwrap(renderer.draw(view_scene, {image_size, image_size}));
    }

    /// The middle of a square that faces the camera.
    Rgba8 render_center_pixel(const Material& material, const MeshProperties& properties = {}) {
        return get_pixel_at_point(render_model(make_single_mesh_model(make_square(), material), properties), Vec3(0));
    }

    static constexpr Vec3 left_light{0.7f, 0.2f, 0.2f}, right_light{0.2f, 0.2f, 0.7f};
    Scene baked_scene = make_test_scene();
    Scene view_scene = make_test_scene();

private:
    std::deque<std::vector<Mat3x4>> matrices_;
    std::deque<std::vector<float>> weights_;
};

TEST_F(ProbeTest, EmptySceneProbesDoNotChangeImage) {
    baked_scene.lighting = view_scene.lighting = {};
    const auto model = make_single_mesh_model(make_cube(), {.metallic = 0.5f, .roughness = 0.3f},
                                              {.rotation = make_rotation(50, {1, 1, 0})});
    const Image unprobed_image = render_model(model);
    bake_probes(
        {.light = ProbeGrid{make_centered_box(black, 2)}, .reflection = {{.box = make_centered_box(black, 2)}}});
    const Image probed_image = render_model(model);
    for (size_t index = 0; index < probed_image.pixels.size(); ++index) {
        ASSERT_THAT(probed_image.pixels[index], has_color(to_linear_color(unprobed_image.pixels[index]))) << index;
    }
}

TEST_F(ProbeTest, StoresUniformRadianceBeforeToneMapping) {
    const Vec3 light(8, 2, 0.25f);
    add_object(make_cube(), make_emissive_material(light));
    const SphericalHarmonics harmonics = bake_light_at_origin();
    for (const Vec3 normal : {red, -green, blue, glm::normalize(Vec3(1, -2, 3))}) {
        EXPECT_THAT(harmonics.evaluate(normal), is_near(light, 0.01f));
        EXPECT_NEAR(harmonics.evaluate(normal).a, 1, 0.001);
    }
}

TEST_F(ProbeTest, LightProbesReplaceSkyUnlessDisabled) {
    add_object(make_cube(), make_emissive_material(left_light));
    bake_light_at_origin();
    EXPECT_THAT(render_center_pixel(white_diffuse), has_color(left_light - tone_mapping_offset));
    EXPECT_THAT(render_center_pixel(white_diffuse, {.light_probes = LightProbes::off}), has_color(black));

    // The room hides the sky from the light probe. With no reflection probe, chalk still reflects 4% of the horizon.
    view_scene.camera.view_height = 4;
    view_scene.lighting.bounce = white;
    EXPECT_THAT(render_center_pixel(white_diffuse),
                has_color(left_light + 0.5f * tone_mapping_offset - tone_mapping_offset));
}

TEST_F(ProbeTest, IrradianceMatchesFormFactor) {
    // The form factor of a face of a cube from its centre. Harmonics of the second order miss it by 0.005.
    const float form_factor = 4 / std::numbers::pi_v<float> * std::sqrt(0.5f) * std::atan(std::sqrt(0.5f));
    for (const glm::dquat rotation : {make_rotation(0, green), make_rotation(90, green), make_rotation(180, green),
                                      make_rotation(270, green), make_rotation(90, red), make_rotation(270, red),
                                      make_rotation(70, {1, 2, 0.5}), make_rotation(140, {-2, 1, 1})}) {
        baked_scene.objects.clear();
        add_wall(rotation, make_emissive_material(red));
        const SphericalHarmonics harmonics = bake_light_at_origin();
        const Vec3 to_wall(rotation * glm::dvec3(0, 0, -1));
        EXPECT_THAT(harmonics.coefficients[0], is_near(red / 6.0f, 0.003f));
        EXPECT_THAT(harmonics.evaluate(to_wall), is_near(red * form_factor, 0.012f));
        EXPECT_NEAR(harmonics.evaluate(to_wall).a, form_factor, 0.012);
        EXPECT_THAT(harmonics.evaluate(-to_wall), is_near(black, 0.012f));
    }
}

TEST_F(ProbeTest, ShaderMatchesCpuHarmonics) {
    add_object(make_cube(), make_emissive_material(Vec3(0.1f)), {.scale = glm::dvec3(3)});
    add_wall(make_rotation(130, {1, 2, 0.5}), make_emissive_material(red));
    add_wall(make_rotation(110, {1, -2, 0}), make_emissive_material(green));
    const SphericalHarmonics harmonics = bake_light_at_origin();
    for (const glm::dquat rotation :
         {make_rotation(50, {1, 1, 0}), make_rotation(50, {-1, 1, 0}), make_rotation(60, {0.3, -1, 0})}) {
        const Vec3 expected = harmonics.evaluate(Vec3(rotation * glm::dvec3(blue)));
        const float min_channel = std::min(expected.b, 2 * tone_mapping_offset);
        EXPECT_THAT(
            get_pixel_at_point(
                render_model(make_single_mesh_model(make_square(), white_diffuse, {.rotation = rotation})), black),
            has_color(expected - (min_channel - min_channel * min_channel / (4 * tone_mapping_offset)), 2));
    }
}

TEST_F(ProbeTest, BakeIncludesKeyLightShadows) {
    baked_scene.lighting.key = white;
    EXPECT_THAT(bake_light_at_origin().evaluate(blue), is_near(black, 0.0f));

    // Chalk gives back all of the light, and about a hundredth more as a highlight.
    add_wall(make_rotation(0, green), white_diffuse);
    EXPECT_THAT(bake_light_at_origin().coefficients[0], is_near(white / 6.0f, 0.004f));

    add_object(make_square(), make_emissive_material(black), {.translation = {0, 0, 3}, .scale = glm::dvec3(2)});
    EXPECT_THAT(bake_light_at_origin().coefficients[0], is_near(black, 0.001f));
}

TEST_F(ProbeTest, BakeIncludesGround) {
    baked_scene.ground = Ground{.center = {0, -1, 0}, .radius = 1e4f, .colour = green};
    const SphericalHarmonics harmonics = bake_light_at_origin();
    EXPECT_THAT(harmonics.evaluate(-green), is_near(green, 0.01f));
    EXPECT_THAT(harmonics.evaluate(red), is_near(green / 2.0f, 0.01f));
    EXPECT_THAT(harmonics.evaluate(green), is_near(black, 0.01f));
}

TEST_F(ProbeTest, EachBounceAddsOneGeometricSeriesTerm) {
    add_object(make_cube(), make_emissive_material(white, 0.5f));
    for (const auto& [bounces, sum] : {std::pair{1u, 1.0f}, {2, 1.5f}, {4, 1.875f}}) {
        EXPECT_THAT(bake_light_at_origin({.bounces = bounces}).evaluate(red), is_near(Vec3(sum), 0.01f)) << bounces;
    }
}

TEST_F(ProbeTest, HigherResolutionCapturesSmallEmitter) {
    // A twelfth of a face across, on its middle: no sample of a face of one pixel is that near the middle.
    const double half_size = 1 / 12.0;
    add_object(make_square(), make_emissive_material(white),
               {.translation = {0, 0, -1}, .scale = glm::dvec3(half_size)});
    const double fraction =
        std::atan(half_size * half_size / std::sqrt(2 * half_size * half_size + 1)) / std::numbers::pi;
    EXPECT_NEAR(bake_light_at_origin({.resolution = 48, .bounces = 1}).coefficients[0].r, fraction, fraction / 100);
    EXPECT_EQ(bake_light_at_origin({.resolution = 1, .bounces = 1}).coefficients[0].r, 0);
}

TEST_F(ProbeTest, RigidObjectsContributeUnlessOverridden) {
    const auto measure_sky_occlusion = [&](const source::Model& model, std::optional<bool> contributes) {
        baked_scene.objects = {make_object(model, {.contributes = contributes})};
        return bake_light_at_origin().coefficients[0].a;
    };
    const source::Model rigid_result = make_single_mesh_model(make_cube(), make_emissive_material(white));
    EXPECT_NEAR(measure_sky_occlusion(rigid_result, {}), 1, 0.001);
    EXPECT_EQ(measure_sky_occlusion(rigid_result, false), 0);

    source::Mesh morph_mesh = make_cube();
    morph_mesh.morphs.push_back({.name = "dent", .vertices = {0}, .positions = {Vec3(0.1f)}});
    const source::Model deforming_model = make_single_mesh_model(morph_mesh, make_emissive_material(white));
    EXPECT_EQ(measure_sky_occlusion(deforming_model, {}), 0);
    EXPECT_NEAR(measure_sky_occlusion(deforming_model, true), 1, 0.001);
}

TEST_F(ProbeTest, ExcludesAnimatedRigidMeshes) {
    // Two walls that each cover a sixth of the view. The door hangs below an animated hinge.
    source::Model model =
        make_single_mesh_model(make_square(), make_emissive_material(white), {.translation = {0, 0, -1}});
    source::NodeTrack hinge_track{.node = model.add_joint("hinge")};
    hinge_track.rotation.add(0, make_rotation(0, green));
    hinge_track.rotation.add(1, make_rotation(90, green));
    add_mesh(model, make_square(), make_emissive_material(white), {.translation = {0, 0, 1}});
    model.nodes.back().parent = hinge_track.node;
    model.clips.push_back({.duration = 1, .node_tracks = {hinge_track}});

    baked_scene.objects = {make_object(model)};
    EXPECT_NEAR(bake_light_at_origin().coefficients[0].a, 1 / 6.0, 0.002);
    baked_scene.objects[0].is_static = true;
    EXPECT_NEAR(bake_light_at_origin().coefficients[0].a, 2 / 6.0, 0.002);
    baked_scene.objects = {make_object(model, {.contributes = true})};
    EXPECT_NEAR(bake_light_at_origin().coefficients[0].a, 2 / 6.0, 0.002);
}

TEST_F(ProbeTest, GridInterpolatesLinearlyAndClamps) {
    add_rooms();
    bake_probes({.light = ProbeGrid{{{-5, -1, -1}, {5, 1, 1}}, {2, 1, 1}}});
    for (const auto& [x, fraction] : {std::pair{-50.0f, 0.0f}, {-5, 0}, {-2.5f, 0.25f}, {4, 0.9f}, {9, 1}}) {
        EXPECT_THAT(render_center_pixel(white_diffuse, {.anchor = Vec3(x, 7, 0)}),
                    has_color(glm::mix(left_light, right_light, fraction) - tone_mapping_offset));
    }
}

TEST_F(ProbeTest, AnchorDefaultsToBoundsCenter) {
    add_rooms();
    bake_probes({.light = ProbeGrid{{{-5, 0, 0}, {5, 0, 0}}, {2, 1, 1}}});
    source::Mesh offset_mesh = make_square();
    for (Vec3& position : offset_mesh.positions) position.x += 2;
    EXPECT_THAT(get_pixel_at_point(render_model(make_single_mesh_model(offset_mesh, white_diffuse)), {1.5f, 0, 0}),
                has_color(glm::mix(left_light, right_light, 0.7f) - tone_mapping_offset));
}

TEST_F(ProbeTest, ReflectionOrientationIsCorrectInEachOctant) {
    // A block of its own light lies in each octant.
    const auto get_octant_color = [](Vec3 corner) { return 0.4f + 0.25f * glm::sign(corner); };
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 center = make_centered_box(black, 3).get_corner(corner);
        add_object(make_cube(), make_emissive_material(get_octant_color(center)),
                   {.translation = center, .scale = glm::dvec3(2.5)});
    }
    bake_probes({.reflection = {{.box = make_centered_box(black, 1)}}}, {.reflection_resolution = 32});
    for (const Vec3 axis_weights : {Vec3(2, 1, 1), Vec3(1, 2, 1), Vec3(1, 1, 2)}) {
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 direction = glm::normalize(make_centered_box(black, 1).get_corner(corner) * axis_weights);
            source::Mesh tilted_mesh = make_square();
            std::ranges::fill(tilted_mesh.normals, glm::normalize(direction + blue));
            EXPECT_THAT(get_pixel_at_point(render_model(make_single_mesh_model(tilted_mesh, mirror)), black),
                        has_color(get_octant_color(direction) - tone_mapping_offset))
                << corner;
        }
    }
}

TEST_F(ProbeTest, PrefilteringMatchesGgxIntegral) {
    add_object(make_cube(), make_emissive_material(Vec3(0.2f)), {.scale = glm::dvec3(3)});
    add_object(make_square(), make_emissive_material(Vec3(0.7f)), {.translation = {0, 0, 1}, .scale = glm::dvec3(0.5)});
    bake_probes({.reflection = {{.box = make_centered_box(black, 1)}}}, {.reflection_resolution = 32});
    for (const double roughness : {0.25, 0.5, 0.75, 1.0}) {
        // Integrates over halfway vectors, by the inverse of GGX's distribution, where the bake sums over directions.
        constexpr int step_count = 400;
        double square_weight = 0;
        double total_weight = 0;
        for (int step = 0; step < step_count * step_count; ++step) {
            const double quantile = (std::floor(step / double{step_count}) + 0.5) / step_count;
            const double azimuth = (step % step_count + 0.5) / step_count * std::numbers::pi / 4;
            const double angle = 2 * std::atan(roughness * roughness * std::sqrt(quantile / (1 - quantile)));
            const double weight = std::max(std::cos(angle), 0.0);
            total_weight += weight;
            if (std::tan(angle) * std::cos(azimuth) < 0.5) square_weight += weight;
        }
        const auto expected = static_cast<float>(0.2 + 0.5 * square_weight / total_weight);
        EXPECT_THAT(render_center_pixel({.metallic = 1, .roughness = static_cast<float>(roughness)}),
                    has_color(Vec3(expected - tone_mapping_offset), 2))
            << roughness;
    }
}

TEST_F(ProbeTest, AppliesEachReflectionMode) {
    add_rooms();
    bake_probes({.reflection = {{.position = {-5, 0, 0}, .box = make_centered_box({-5, 0, 0}, 1), .blend_distance = 8},
                                {.position = {5, 0, 0}, .box = make_centered_box({5, 0, 0}, 1), .blend_distance = 8}}});
    // Level with the horizon, a mirror sees half of the studio's floor.
    view_scene.lighting.bounce = {0.4f, 1.2f, 0.4f};
    const Vec3 sky = view_scene.lighting.bounce / 2.0f;
    const auto sample_at_position = [&](float x, ReflectionProbes mode) {
        view_scene.camera.view_height = 4;
        return render_center_pixel(mirror, {.reflection_probes = mode, .anchor = Vec3(x, 0, 0)});
    };
    using enum ReflectionProbes;
    EXPECT_THAT(sample_at_position(-5, off), has_color(sky - tone_mapping_offset));
    EXPECT_THAT(sample_at_position(-2, simple), has_color(left_light - tone_mapping_offset));
    EXPECT_THAT(sample_at_position(2, simple), has_color(right_light - tone_mapping_offset));
    EXPECT_THAT(sample_at_position(-2, blend),
                has_color(glm::mix(left_light, right_light, 0.25f) - tone_mapping_offset));
    EXPECT_THAT(sample_at_position(12, blend), has_color(right_light - tone_mapping_offset));
    EXPECT_THAT(sample_at_position(12, blend_and_sky),
                has_color(glm::mix(sky, right_light, 0.25f) - tone_mapping_offset));
    for (const auto mode : {simple, blend, blend_and_sky})
        EXPECT_THAT(sample_at_position(15, mode), has_color(sky - tone_mapping_offset));
}

TEST_F(ProbeTest, BoxProjectionCorrectsParallax) {
    // Behind the camera's back, the wall changes colour at x = 1.
    add_object(make_cube(), make_emissive_material(left_light), {.scale = glm::dvec3(4)});
    add_object(make_square(), make_emissive_material(right_light),
               {.translation = {2.5, 0, 3.99}, .scale = {1.5, 4, 1}});
    view_scene.camera.view_height = 4;
    const auto wide_mirror = make_single_mesh_model(make_square(), mirror, {.scale = glm::dvec3(2)});
    for (const bool uses_box_projection : {false, true}) {
        bake_probes({.reflection = {{.box = make_centered_box(black, 4), .box_projection = uses_box_projection}}},
                    {.reflection_resolution = 64});
        const Image image = render_model(wide_mirror);
        EXPECT_THAT(get_pixel_at_point(image, {0.5f, 0, 0}), has_color(left_light - tone_mapping_offset, 2));
        EXPECT_THAT(get_pixel_at_point(image, {1.5f, 0, 0}),
                    has_color((uses_box_projection ? right_light : left_light) - tone_mapping_offset, 2));
    }
}

TEST_F(ProbeTest, RejectsInvalidLayoutsAndStaleIds) {
    const auto get_bake_error = [&](const ProbeLayout& layout, const BakeSettings& settings = {}) {
        const auto id = renderer.bake(baked_scene, layout, settings);
        return id ? "" : id.error().message;
    };
    EXPECT_THAT(get_bake_error({}, {.resolution = 0}), HasSubstr("resolution is 0; expected 1 to 256"));
    EXPECT_THAT(get_bake_error({}, {.bounces = 9}), HasSubstr("bounces is 9; expected 1 to 8"));
    EXPECT_THAT(get_bake_error({.light = ProbeGrid{}}), HasSubstr("light probe grid: box is"));
    EXPECT_THAT(get_bake_error({.light = ProbeGrid{make_centered_box(black, 1), {65536, 65536, 1}}}),
                HasSubstr("expected at most 4096"));
    EXPECT_THAT(get_bake_error({.light = std::vector{Vec3(NAN)}}), HasSubstr("expected finite values"));
    EXPECT_THAT(get_bake_error({.reflection = {{}}}), HasSubstr("reflection probe 0: box is"));

    bake_probes({});
    renderer.remove(*view_scene.probes);
    EXPECT_FALSE(renderer.baked(*view_scene.probes));
    EXPECT_THAT(renderer.draw(view_scene, {image_size, image_size}).error().message,
                HasSubstr("does not exist in this renderer"));
}

/// Probes whose light is their own position.
BakedProbes make_position_encoding_probes(const ProbeLayout& layout) {
    BakedProbes probes{.layout = layout};
    for (const Vec3 position : layout.compute_light_positions()) probes.light.push_back({{Vec4(position, 1)}});
    return probes;
}

TEST(ProbeBlending, GridIsTrilinear) {
    const BakedProbes probes = make_position_encoding_probes({.light = ProbeGrid{{{-1, 0, 2}, {3, 6, 4}}, {3, 4, 2}}});
    EXPECT_THAT(probes.light_at({0.3f, 4.9f, 2.5f}).coefficients[0], is_near(Vec3(0.3f, 4.9f, 2.5f), 1e-5f));
    EXPECT_THAT(probes.light_at({-7, 1, 9}).coefficients[0], is_near(Vec3(-1, 1, 4), 1e-5f));
}

TEST(ProbeBlending, ListIsExactAtProbesAndContinuous) {
    const std::vector<Vec3> points{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {1, 1, 2}, {1, 1, 2}};
    const BakedProbes probes = make_position_encoding_probes({.light = points});
    const auto sample_at_position = [&](Vec3 point) { return Vec3(probes.light_at(point).coefficients[0]); };
    for (const Vec3 point : points) EXPECT_THAT(sample_at_position(point), is_near(point, 1e-6f));
    EXPECT_THAT(sample_at_position({50, -4, -4}), is_near(points[1], 1e-6f));
    for (int step = -1000; step < 3000; ++step) {
        const Vec3 point = Vec3(1, 0.8f, 0.3f) * (static_cast<float>(step) / 1000);
        ASSERT_THAT(sample_at_position(point + 0.001f), is_near(sample_at_position(point), 0.01f));
    }
}

TEST(ProbeBlending, InnerAndImportantProbesTakePrecedence) {
    std::vector<ReflectionProbe> probes{{.box = make_centered_box(black, 10)}, {.box = make_centered_box(black, 1)}};
    const auto get_weights = [&](float x) { return reflection_shares(probes, {x, 0, 0}, ReflectionProbes::blend); };
    using testing::_;
    using testing::ElementsAre;
    using testing::FieldsAre;
    EXPECT_THAT(get_weights(0), ElementsAre(FieldsAre(1, 1), FieldsAre(_, 0)));
    EXPECT_THAT(get_weights(1.25f), ElementsAre(FieldsAre(1, 0.75f), FieldsAre(0, 0.25f)));
    probes[0].importance = 2;
    EXPECT_THAT(get_weights(0), ElementsAre(FieldsAre(0, 1), FieldsAre(_, 0)));
}

}  // namespace
}  // namespace kineo::render

#include "kineo/animator/crowd.h"

#include "kineo/cook/character.h"
#include "render/render_fixture.h"
#include "support/quads.h"

namespace kineo::render {
namespace {

using testing::HasSubstr;

constexpr uint32_t slide_clip = 0, rise_clip = 1;
constexpr Size crowd_size{128, 128};
constexpr float pixels_per_meter = 16;

/// A level of detail for a cube of 16 pixels, and its maximum position error in metres.
struct LodLevel {
    const char* name;
    float detail;
    float error;
};

/// Sample spacing gives a small error. An impostor adds up to half a frame of motion, which is one texel, and half a
/// texel.
constexpr std::array levels{LodLevel{"drawn", INFINITY, 0.01f}, LodLevel{"splatted", 4, 0.01f},
                            LodLevel{"impostor", 0.25f, 0.01f + 1.0f / 16 + 1.0f / 32}};

/// A cube of side 1. `slide` takes it from x = -1 to 1 in a second, and `rise` from y = 0 to 2 in two.
source::Model make_sliding_cube(const Material& material = unlit_white) {
    source::Model model = make_single_mesh_model(make_cube(), material, {.scale = glm::dvec3(0.5)});
    const auto add_clip = [&](const char* name, double seconds, glm::dvec3 from, glm::dvec3 to) {
        const source::NodeTrack track{.translation = {.times = {0, seconds}, .values = {from, to}}};
        model.clips.push_back({.name = name, .duration = seconds, .node_tracks = {track}});
    };
    add_clip("slide", 1, {-1, 0, 0}, {1, 0, 0});
    add_clip("rise", 2, {0, 0, 0}, {0, 2, 0});
    return model;
}

/// The centroid of one channel in an image of the plane z = 0, and its area in square metres.
struct ChannelCentroid {
    Vec2 center{0};
    float area = 0;
};

ChannelCentroid measure_centroid(const Image& image, int channel = 0) {
    ChannelCentroid centroid;
    for (uint32_t index = 0; index < image.pixels.size(); ++index) {
        const glm::uvec2 pixel(index % image.width, index / image.width);
        if (image.pixels[index] == Rgba8{0, 0, 0, 255}) continue;
        const float light = to_linear_color(image.pixels[index])[channel];
        centroid.center += light * (Vec2(pixel) + 0.5f - Vec2(image.width, image.height) / 2.0f) * Vec2(1, -1);
        centroid.area += light;
    }
    return {centroid.center / centroid.area / pixels_per_meter, centroid.area / (pixels_per_meter * pixels_per_meter)};
}

/// The mean difference of a channel, in steps of 255, over the pixels that are not black in both.
float compute_mean_difference(const Image& first, const Image& second) {
    float sum = 0, count = 0;
    for (size_t index = 0; index < first.pixels.size(); ++index) {
        const Rgba8 a = first.pixels[index], b = second.pixels[index];
        if (a == b && a == Rgba8{0, 0, 0, 255}) continue;
        sum += static_cast<float>(std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b)) / 3;
        count += 1;
    }
    return sum / count;
}

class GpuCrowdTest : public RendererTest {
protected:
    GpuCrowdTest() {
        scene.camera.view_height = crowd_size.height / pixels_per_meter;
        scene.lighting.shadow_resolution = 512;
    }

    CrowdDraw& add_crowd(const std::vector<CrowdMember>& members) {
        scene.crowds = {{unwrap(renderer.add(desc, members))}};
        return scene.crowds.front();
    }
    void replace_member(const CrowdMember& member) {
        ASSERT_TRUE(renderer.update(scene.crowds.front().crowd, 0, {&member, 1}));
    }
    Image render_image() { return unwrap(renderer.draw(scene, crowd_size)); }

    void expect_centroid_at_every_lod(double seconds, Vec2 center) {
        scene.crowds.front().seconds = seconds;
        for (const LodLevel& level : levels) {
            scene.crowds.front().detail = level.detail;
            const ChannelCentroid centroid = measure_centroid(render_image());
            EXPECT_LE(glm::distance(centroid.center, center), level.error) << level.name << " at " << seconds;
            EXPECT_NEAR(centroid.area, 1, 0.05) << level.name << " at " << seconds;
            EXPECT_EQ(renderer.statistics().crowds.impostor_count, level.detail < 1 ? 1 : 0);
        }
    }

    Character character = unwrap(cook(make_sliding_cube()));
    CrowdDesc desc{.model = {&character}, .impostor_pixels = 16};
    Scene scene = make_test_scene();
};

TEST_F(GpuCrowdTest, MatchesPlayheadAtEveryLod) {
    constexpr double year = 365 * 86400;
    add_crowd({{}});
    for (const PlayOptions& options : {PlayOptions{.offset = 0.4},
                                       {.speed = -0.73, .offset = 0.1},
                                       {Wrap::ping_pong, 1.3},
                                       {Wrap::once, 0.5, 0.1}}) {
        replace_member({.playing = {slide_clip, options, 2}});
        for (const double seconds : {1.7, 2.9, year + 0.2}) {
            Playhead playhead(1, options);
            playhead.advance(seconds - 2);
            expect_centroid_at_every_lod(seconds, {2 * playhead.get_seconds() - 1, 0});
        }
    }
}

TEST_F(GpuCrowdTest, CrossFadesAtEveryLod) {
    CrowdMember member{.playing = {slide_clip, {.speed = 0}}};
    member.cross_fade({rise_clip, {}, 10}, 1);
    add_crowd({member});
    expect_centroid_at_every_lod(9.9, {-1, 0});
    expect_centroid_at_every_lod(10.25, {-0.75, 0.25 * 0.25});
    expect_centroid_at_every_lod(10.75, {-0.25, 0.75 * 0.75});
    expect_centroid_at_every_lod(11.5, {0, 1.5});
}

TEST_F(GpuCrowdTest, AppliesAnimatedVisibilityAtEveryLod) {
    // A second cube, invisible at rest, on the same joint and 2 m above the first. `rise` shows it for its first
    // second.
    source::Model model = make_sliding_cube();
    model.instances.push_back(model.instances[0]);
    model.instances[1].bindings[0].inverse_bind[3].y = 4;
    source::MorphTrack track = test::add_hiding_morph(model, 1);
    track.weight.add(0, 0);
    track.weight.add(1, 1);
    model.clips[rise_clip].morph_tracks = {track};
    test::add_quad(model, "collider", {0, -2, 0}).hidden = true;
    character = unwrap(cook(model));
    desc.impostor_pixels = 48;

    CrowdMember member{.playing = {rise_clip}};
    member.cross_fade({slide_clip, {}, 10}, 1);
    CrowdDraw& crowd = add_crowd({member});
    for (const auto& [seconds, area] : {std::pair(0.0, 2), {0.9, 2}, {1.1, 1}, {11.5, 1}}) {
        crowd.seconds = seconds;
        for (const LodLevel& level : levels) {
            crowd.detail = level.detail;
            EXPECT_NEAR(measure_centroid(render_image()).area, area, 0.1) << level.name << " at " << seconds;
        }
    }
    // In a cross-fade the clip with more weight decides.
    crowd.detail = INFINITY;
    for (const auto& [seconds, area] : {std::pair(10.4, 2), {10.6, 1}}) {
        crowd.seconds = seconds;
        EXPECT_NEAR(measure_centroid(render_image()).area, area, 0.1) << seconds;
    }
}

TEST_F(GpuCrowdTest, ReadsSecondUvSetAtEveryLod) {
    source::Model model = test::make_red_green_quad();
    model.materials[0] = {
        .colour = {1, 1, 1, 1}, .colour_map = TextureBinding{}, .occlusion_map = TextureBinding{.uv_set = 1}};
    model.clips.push_back({.duration = 1});
    character = unwrap(cook(model));
    character.materials[0] = {.colour_map = TextureBinding{.uv_set = 1}, .alpha_mode = AlphaMode::test, .unlit = true};
    CrowdDraw& crowd = add_crowd({{}});
    for (const LodLevel& level : levels) {
        crowd.detail = level.detail;
        EXPECT_THAT(render_image().at(64, 64), has_color(green)) << level.name;
    }
}

TEST_F(GpuCrowdTest, AppliesControllerClipsAndRootMotion) {
    source::Model model = make_sliding_cube();
    model.clips[slide_clip].root_path = {Vec4(0), Vec4(1, 0, 0, 0)};
    character = unwrap(cook(model));
    Crowd crowd;
    const std::array members{crowd.add(crowd.add_group(character, {}, {.has_palettes = false}))};
    // Turned round, so its own x is the image's -x.
    std::array poses{CrowdPose{.transform = {{0, -1, 0}, glm::pi<float>()}}};
    add_crowd({{}}).poses = poses;

    crowd.play(members[0], character.clips[slide_clip]);
    crowd.advance(0.75);
    follow(crowd, character, members, poses);
    expect_centroid_at_every_lod(0, {-0.75 - 0.5, -1});

    crowd.cross_fade(members[0], character.clips[rise_clip], 1);
    crowd.advance(0.5);
    follow(crowd, character, members, poses);
    expect_centroid_at_every_lod(0, {poses[0].transform.position.x + 0.5 * 0.5, -1 + 0.5 * 0.5});
}

TEST(CrowdPose, KeepsFourHighestWeightedValidClips) {
    CrowdPose pose;
    pose.set_clips(std::vector<WeightedClip>{{0, 0.1f}, {1, 0.3f}, {9, 0.9f}, {2, 0.05f}, {3, 0.2f}, {4, 0.35f}}, 5);
    EXPECT_THAT(pose.clips, testing::UnorderedElementsAre(0, 1, 3, 4));
    pose.set_clips({}, 5);
    EXPECT_THAT(pose.weights, testing::UnorderedElementsAre(0.1f, 0.3f, 0.2f, 0.35f));
}

TEST_F(GpuCrowdTest, AppliesPerMemberTintAndProp) {
    const Character prop = unwrap(cook(
        make_single_mesh_model(make_cube(), {.colour = {0, 0, 1, 1}, .unlit = true}, {.scale = glm::dvec3(0.25)})));
    desc.props = {{{&prop}, unwrap(Socket::create(character.skeleton, "holder", {.translation = {0, 1, 0}}))}};
    const CrowdClip halfway_clip{rise_clip, {.speed = 0, .offset = 1}};
    CrowdDraw& draw =
        add_crowd({{.place = {{-2, 0, 0}}, .tint = red, .prop = 0, .playing = halfway_clip},
                   {.place = {.position = {2, -3, 0}, .scale = 2}, .tint = green / 2.0f, .playing = halfway_clip}});
    for (const LodLevel& level : levels) {
        draw.detail = level.detail;
        const Image image = render_image();
        const std::array<ChannelCentroid, 3> expected{{{{-2, 1}, 1}, {{2, -1}, 2}, {{-2, 2}, 0.25}}};
        for (int channel = 0; const ChannelCentroid& expected_centroid : expected) {
            const ChannelCentroid centroid = measure_centroid(image, channel++);
            EXPECT_LE(glm::distance(centroid.center, expected_centroid.center), 2 * level.error) << level.name;
            EXPECT_NEAR(centroid.area / expected_centroid.area, 1, 0.1) << level.name;
        }
    }
}

TEST_F(GpuCrowdTest, MatchesObjectLightingAndOcclusion) {
    source::Model model = make_sliding_cube(
        {.roughness = 0.5f, .emissive = {0, 0, 0.1f}, .alpha_mode = AlphaMode::test, .two_sided = true});
    model.meshes[0].uvs.clear();
    for (int face = 0; face < 6; ++face) std::ranges::copy(make_square().uvs, std::back_inserter(model.meshes[0].uvs));
    Image texture_image(32, 32, {230, 140, 60, 255});
    for (uint32_t index = 0; index < 256; ++index) texture_image.at(index % 16, index / 16).a = 0;
    model.materials[0].colour_map = add_texture(model, texture_image);
    model.materials[0].normal_map = add_texture(model, Image(1, 1, {180, 128, 240, 255}));
    character = unwrap(cook(model));
    character.clips = {character.clips[rise_clip]};
    desc.impostor_pixels = 64;
    scene = {.camera = {.position = {0, 0, 80}, .vertical_fov = 0.03f}, .background = black};

    // A wall cuts through it, and its placement mirrors it.
    const Character wall =
        unwrap(cook(make_single_mesh_model(make_square(), {.colour = {0, 0.3f, 0, 1}}, {.translation = {1, 0, 0}})));
    const std::vector<Mat3x4> wall_matrices = compute_skinning_matrices(wall, wall.skeleton.get_rest_pose());
    const std::vector<Mat3x4> matrices = compute_skinning_matrices(character, character.skeleton.get_rest_pose());
    const MeshProperties no_shadow{.cast_shadows = CastShadows::off};
    const Mat3x4 placement =
        Mat3x4::from(glm::scale(glm::mat4(glm::mat4_cast(make_rotation(45, green))), Vec3(-1, 1, 1)));
    scene.objects = {{unwrap(renderer.add(wall)), wall_matrices, {}, {}, no_shadow},
                     {unwrap(renderer.add(character)), matrices, {}, placement, no_shadow}};
    const Image expected = render_image();

    scene.objects.pop_back();
    CrowdDraw& draw = add_crowd({{}});
    draw.placement = placement;
    draw.cast_shadows = false;
    for (const LodLevel& level : levels) {
        draw.detail = level.detail;
        EXPECT_LT(compute_mean_difference(render_image(), expected), level.detail < 1 ? 3 : 1) << level.name;
    }
}

TEST_F(GpuCrowdTest, DissolvesToImpostorContinuously) {
    // Half a frame from the flipbook's nearest, where mesh and impostor differ most.
    CrowdDraw& draw = add_crowd({{.place = {.yaw = 0.15f}, .playing = {slide_clip, {.speed = 0, .offset = 0.52}}}});
    draw.detail = 1.1f;
    Image previous_image = render_image();
    const float area = measure_centroid(previous_image).area;
    for (int step = 0; step < 20; ++step) {
        draw.detail -= 0.02f;
        const Image image = render_image();
        float max_change = 0;
        for (size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
            if (image.pixels[pixel] == previous_image.pixels[pixel]) continue;
            max_change = std::max(max_change, std::abs(to_linear_color(image.pixels[pixel]).r -
                                                       to_linear_color(previous_image.pixels[pixel]).r));
        }
        EXPECT_LT(max_change, 0.27) << "more than one sample in four changed at " << draw.detail;
        EXPECT_NEAR(measure_centroid(image).area / area, 1, 0.1) << draw.detail;
        previous_image = image;
    }
    EXPECT_EQ(renderer.statistics().crowds.impostor_count, 1);
}

TEST_F(GpuCrowdTest, RendersLargeTrianglesCompletely) {
    scene.camera.view_height = 1.25f;
    add_crowd({{.playing = {rise_clip}}}).detail = 0.25f;
    scene.crowds.front().cast_shadows = false;
    EXPECT_NEAR(measure_red_area(unwrap(renderer.draw(scene, {500, 500}))), 400 * 400, 100);
}

TEST_F(GpuCrowdTest, CastsAnimatedShadowsAtEveryLod) {
    // They are out of sight, between the light and a wall, onto which their shadows fall 6 m lower.
    const Character wall =
        unwrap(cook(make_single_mesh_model(make_square(), {.roughness = 1}, {.scale = glm::dvec3(5)})));
    const std::vector<Mat3x4> matrices = compute_skinning_matrices(wall, wall.skeleton.get_rest_pose());
    scene.objects = {{unwrap(renderer.add(wall)), matrices}};
    scene.lighting = {.to_key = {0, 1, 1}, .key = white, .sky = black, .bounce = black};
    desc.impostor_pixels = 32;
    const ChannelCentroid unshadowed = measure_centroid(render_image());
    CrowdDraw& draw = add_crowd({{.place = {{0, 6, 6}}, .playing = {slide_clip}}});
    for (const LodLevel& level : levels) {
        draw.detail = level.detail;
        for (const double seconds : {0.125, 0.75}) {
            draw.seconds = seconds;
            const ChannelCentroid shadowed_result = measure_centroid(render_image());
            const float shadow_area = unshadowed.area - shadowed_result.area;
            const Vec2 center =
                (unshadowed.center * unshadowed.area - shadowed_result.center * shadowed_result.area) / shadow_area;
            EXPECT_LT(glm::distance(center, Vec2(2 * seconds - 1, 0)), 0.1) << level.name;
            EXPECT_NEAR(shadow_area / unshadowed.area * 64, 2, 0.2) << level.name;
            EXPECT_EQ(renderer.statistics().crowds.visible_count, 0);
            EXPECT_EQ(renderer.statistics().crowds.posed_count, level.detail < 1 ? 0 : 1);
        }
    }
}

TEST_F(GpuCrowdTest, SelectsLodByScreenSizeAndCulls) {
    // A level with one face, which is right to a quarter of a pixel where a metre has 25.
    std::vector<Simplified> simplified{{character.meshes, 0.01f}};
    simplified[0].meshes[0].sub_meshes[0].index_count = 6;
    desc.model.simplified = simplified;
    scene = make_test_scene();
    // A metre has 320 pixels divided by the distance.
    std::vector<CrowdMember> members;
    for (const float distance : {8.0f, 14.0f, 18.0f, 40.0f, 80.0f, -20.0f, 200.0f}) {
        members.push_back({.place = {{0, 0, 10 - distance}}, .playing = {rise_clip}});
    }
    members.push_back({.place = {{30, 0, 0}}});
    add_crowd(members).cast_shadows = false;
    const Image unlimited_image = render_image();
    EXPECT_THAT(renderer.statistics().crowds, testing::FieldsAre(5, 2, 3, 12 + 2 + 2, 0));

    desc.most_meshes = 1;
    add_crowd(members).cast_shadows = false;
    EXPECT_EQ(render_image(), unlimited_image);
    EXPECT_THAT(renderer.statistics().crowds, testing::FieldsAre(5, 4, 1, 12, 0));
}

TEST_F(GpuCrowdTest, RejectsInvalidInput) {
    const auto get_add_error = [&](const CrowdDesc& crowd_desc, const std::vector<CrowdMember>& members) {
        const Result<CrowdId> crowd = renderer.add(crowd_desc, members);
        return crowd ? "" : crowd.error().message;
    };
    const Character clipless = unwrap(cook(make_single_mesh_model(make_square())));
    const std::vector<Simplified> mismatched_levels{{clipless.meshes}};
    EXPECT_THAT(get_add_error({}, {{}}), HasSubstr("crowd character has no mesh"));
    EXPECT_THAT(get_add_error({{&clipless}}, {{}}), HasSubstr("has no clip"));
    EXPECT_THAT(get_add_error({{&character, mismatched_levels}}, {{}}),
                HasSubstr("different vertex or sub-mesh counts"));
    EXPECT_THAT(get_add_error({.model = desc.model, .impostor_pixels = 1000}, {{}}),
                HasSubstr("impostor_pixels is 1000; expected 4 to 128"));
    EXPECT_THAT(get_add_error(desc, {}), HasSubstr("member count is 0"));
    EXPECT_THAT(get_add_error(desc, {{}, {.playing = {2}}}),
                HasSubstr("crowd member 1: clip is 2; expected less than 2"));
    EXPECT_THAT(get_add_error(desc, {{.prop = 0}}), HasSubstr("prop is 0; expected less than 0"));
    EXPECT_THAT(get_add_error(desc, {{.place = {.yaw = NAN}}}), HasSubstr("expected finite values"));

    CrowdDraw& draw = add_crowd({{}, {}});
    const Image original_image = render_image();
    const std::vector<CrowdMember> updates{{.tint = red}, {.place = {.scale = 0}}};
    EXPECT_THAT(renderer.update(draw.crowd, 0, updates).error().message, HasSubstr("member 1"));
    EXPECT_THAT(renderer.update(draw.crowd, 1, updates).error().message,
                HasSubstr("cannot update 2 members starting at index 1"));
    EXPECT_EQ(render_image(), original_image);

    const std::array poses{CrowdPose(), CrowdPose{.weights = {}}};
    draw.poses = std::span(poses).first(1);
    EXPECT_THAT(renderer.draw(scene, crowd_size).error().message,
                HasSubstr("poses has 1 entries; expected 0 or the member count, 2"));
    draw.poses = poses;
    EXPECT_THAT(renderer.draw(scene, crowd_size).error().message,
                HasSubstr("crowd member 1: weights are (0, 0, 0, 0)"));
    renderer.remove(draw.crowd);
    EXPECT_THAT(renderer.draw(scene, crowd_size).error().message, HasSubstr("does not exist in this renderer"));
}

}  // namespace
}  // namespace kineo::render

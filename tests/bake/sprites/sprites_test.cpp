#include <nlohmann/json.hpp>
#include <set>

#include "bake/sprites/baked_sheet.h"
#include "kineo/load/flipbook.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using render::make_cube, render::make_rotation, render::make_single_mesh_model, render::make_square;
using testing::DoubleNear, testing::ElementsAre, testing::HasSubstr, testing::Pointwise;

/// Eight bits hold a normal to about this.
constexpr float normal_tolerance = 0.015f;

TEST(SpriteBake, ClipsShareOneScaleAndOnePivot) {
    source::Model model = make_single_mesh_model(make_cube(), {}, {.translation = {0, 1, 0}});
    add_translation_clip(model, "stand", {{0, 1, 0}, {0, 1, 0}});
    add_translation_clip(model, "jump", {{0, 1, 0}, {0, 7, 0}});
    // 8 m of height, in 32 pixels and one to spare.
    const BakedSheet baked(model, {.directions = 1, .size = {16, 33}, .elevation = 0});
    EXPECT_NEAR(baked.sheet.view.pixels_per_metre, 4, 1e-3);
    EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-4, -8, 8, 8}));
    EXPECT_EQ(baked.get_frame_rect(1), (PixelRect{-4, -8, 8, 8}));
    EXPECT_EQ(baked.get_frame_rect(2), (PixelRect{-4, -32, 8, 8}));
}

TEST(SpriteBake, PivotIsOriginOnlyForGroundedModel) {
    const auto find_pivot = [](glm::dvec3 center) {
        return BakedSheet(make_single_mesh_model(make_cube(), {}, {.translation = center}), {.directions = 1})
            .sheet.view.foot;
    };
    EXPECT_EQ(find_pivot({0.5, 1.125, 0}), Vec3(0));
    EXPECT_EQ(find_pivot({0, 0, 0}), Vec3(0, -1, 0));
    EXPECT_EQ(find_pivot({20, 5, -3}), Vec3(20, 4, -3));
}

TEST(SpriteBake, DirectionsAreCounterclockwise) {
    bake::SpriteOptions top_view_options = make_side_view_options();
    top_view_options.directions = 4;
    top_view_options.elevation = glm::radians(90.0f);
    const BakedSheet baked(make_single_mesh_model(make_cube(), {}, {.translation = {0, 1, 3}}), top_view_options);
    EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-4, 8, 8, 8}));
    EXPECT_EQ(baked.get_frame_rect(1), (PixelRect{8, -4, 8, 8}));
    EXPECT_EQ(baked.get_frame_rect(2), (PixelRect{-4, -16, 8, 8}));
    EXPECT_EQ(baked.get_frame_rect(3), (PixelRect{-16, -4, 8, 8}));
    EXPECT_EQ(baked.sheet.atlas.clips[1].name, "rest_1");
}

TEST(SpriteBake, FittedCameraFillsFrameWithoutCropping) {
    source::Model model = make_single_mesh_model(make_cube());
    add_translation_clip(model, "hop", {{0, 1, 0}, {1, 3, 2}});
    for (const std::optional<float> field_of_view : {std::optional<float>(), {0.3f}, {1.5f}}) {
        for (const float elevation : {-0.4f, 0.0f, 1.0f}) {
            const BakedSheet baked(model, {.directions = 3,
                                           .yaw_offset = 0.2f,
                                           .size = {60, 45},
                                           .foot = Vec3(0, 1, 0),
                                           .elevation = elevation,
                                           .field_of_view = field_of_view});
            const bake::SpriteView& view = baked.sheet.view;
            EXPECT_LT(glm::length(view.project_point(0, view.foot)), 1e-3);
            Bounds total_bounds;
            for (size_t frame = 0; frame < 6; ++frame) {
                const Vec3 center = frame % 2 == 0 ? Vec3(0, 1, 0) : Vec3(1, 3, 2);
                const Bounds box{center - 1.0f, center + 1.0f};
                Bounds projected;
                for (int corner = 0; corner < 8; ++corner)
                    projected.add(view.project_point(frame / 2, box.get_corner(corner)));
                EXPECT_NEAR(baked.get_frame_rect(frame).x, projected.min.x, 1.5);
                EXPECT_NEAR(baked.get_frame_rect(frame).y + baked.get_frame_rect(frame).height, projected.max.y, 1.5);
                total_bounds.add({projected.min + Vec3(view.pivot, 0), projected.max + Vec3(view.pivot, 0)});
            }
            EXPECT_GT(
                std::min({total_bounds.min.x, total_bounds.min.y, 60 - total_bounds.max.x, 45 - total_bounds.max.y}),
                -1e-3);
            EXPECT_GT(std::max((total_bounds.max.x - total_bounds.min.x) / 60,
                               (total_bounds.max.y - total_bounds.min.y) / 45),
                      0.92);
        }
    }
}

TEST(SpriteBake, ExplicitCameraIsNotModified) {
    const render::Camera camera{.position = {1, 0, 10}, .vertical_fov = 2 * std::atan(0.4f)};
    const BakedSheet baked(make_single_mesh_model(make_square()),
                           {.directions = 1, .size = {32, 32}, .foot = Vec3(0), .camera = camera});
    EXPECT_NEAR(baked.sheet.view.pixels_per_metre, 4, 1e-4);
    EXPECT_LT(glm::distance(baked.sheet.view.pivot, Vec2(12, 16)), 1e-4);
    EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-4, -4, 8, 8}));
}

TEST(SpriteBake, SixFrameOneShotHasSixCellsAndALoopDoesNotRepeatItsFirst) {
    source::Model model = make_single_mesh_model(make_square());
    add_translation_clip(model, "dash", {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}}).wrap =
        Wrap::once;
    add_translation_clip(model, "sway", {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 0, 0}});
    const BakedSheet baked(model, make_side_view_options());
    const auto list_left_edges = [&](size_t clip) {
        std::vector<int> left_edges;
        for (const SpriteKey& key : baked.sheet.atlas.clips[clip].keys)
            left_edges.push_back(baked.get_frame_rect(*key.frame).x);
        return left_edges;
    };
    EXPECT_THAT(list_left_edges(0), ElementsAre(-4, 0, 4, 8, 12, 16));
    EXPECT_THAT(list_left_edges(1), ElementsAre(-4, 0, 4));
    EXPECT_EQ(baked.sheet.atlas.clips[0].playback.wrap, Wrap::once);
    EXPECT_EQ(baked.sheet.atlas.clips[1].playback.wrap, Wrap::loop);
}

/// The normal of the face through which a ray along -Z enters a turned cube of side 2 about the origin.
Vec3 find_hit_normal(Quat rotation, Vec2 ray) {
    float nearest_z = INFINITY;
    Vec3 hit_normal(0);
    for (Vec3 normal : {rotation * Vec3(1, 0, 0), rotation * Vec3(0, 1, 0), rotation * Vec3(0, 0, 1)}) {
        if (normal.z < 0) normal = -normal;
        const float z = (1 - glm::dot(Vec2(normal), ray)) / normal.z;
        if (z >= nearest_z) continue;
        nearest_z = z;
        hit_normal = normal;
    }
    return hit_normal;
}

TEST(SpriteBake, RotatingCubeHasCorrectNormalsInEveryFrame) {
    source::Model model = make_single_mesh_model(make_cube());
    source::Clip& clip = model.clips.emplace_back(source::Clip{.duration = 0.9, .wrap = Wrap::once});
    source::Curve<glm::dquat>& rotation_curve = clip.node_tracks.emplace_back().rotation;
    rotation_curve.add(0, {1, 0, 0, 0});
    for (const glm::dvec3 axis : {render::red, render::green, render::blue}) {
        rotation_curve.add(rotation_curve.times.back() + 0.3, make_rotation(90, axis) * rotation_curve.values.back());
    }
    bake::SpriteOptions options = make_side_view_options();
    options.normal_maps = true;
    const BakedSheet baked(model, options);
    ASSERT_EQ(baked.sheet.atlas.frames.size(), 10);
    for (size_t frame = 0; frame < 10; ++frame) {
        const Vec3 expected =
            find_hit_normal(rotation_curve.evaluate(0.1 * static_cast<double>(frame)), {0.125f, 0.125f});
        EXPECT_LT(glm::distance(baked.sample_normal(frame, {0.5f, -0.5f}), expected), normal_tolerance) << frame;
    }
}

TEST(SpriteBake, RigidPropFollowsBoneWithRotatedBindPose) {
    source::Model model;
    model.add_joint("hand", {}, {.rotation = make_rotation(70, {1, 2, 3})});
    source::Mesh prop = make_square();
    for (Vec3& corner : prop.positions) corner.x += 3;
    model.meshes.push_back(prop);
    model.instances.push_back({.bindings = model.bind_at_rest({0})});
    const glm::dquat swing = make_rotation(90, render::blue) * make_rotation(glm::degrees(std::asin(0.6)), render::red);
    model.clips.push_back({.node_tracks = {{}}});
    model.clips[0].node_tracks[0].rotation.add(0, swing * model.nodes[0].rest.rotation);

    bake::SpriteOptions options = make_side_view_options();
    options.normal_maps = true;
    options.pixels_per_metre = 10;
    const BakedSheet baked(model, options);
    EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-8, -40, 16, 20}));
    EXPECT_LT(glm::distance(baked.sample_normal(0, {0, -30}), Vec3(0.6f, 0, 0.8f)), normal_tolerance);
}

TEST(SpriteBake, FramesWithEqualColorsKeepDistinctNormals) {
    bake::SpriteOptions options = make_side_view_options();
    options.directions = 4;
    options.normal_maps = true;
    options.packing.max_size = 12;
    source::Mesh mesh = make_cube();
    mesh.normals.assign(mesh.normals.size(), {0, 0.6f, 0.8f});
    const BakedSheet baked(make_single_mesh_model(mesh), options);
    ASSERT_GT(baked.sheet.normal_maps.size(), 1);
    const std::array<Vec3, 4> expected{{{0, 0.6f, 0.8f}, {0.8f, 0.6f, 0}, {0, 0.6f, -0.8f}, {-0.8f, 0.6f, 0}}};
    for (size_t frame = 0; frame < 4; ++frame) {
        EXPECT_EQ(baked.get_colors(frame), baked.get_colors(0));
        EXPECT_LT(glm::distance(baked.sample_normal(frame, {0, 0}), expected[frame]), normal_tolerance) << frame;
    }
    for (const Image& page : baked.sheet.normal_maps) {
        EXPECT_TRUE(std::ranges::all_of(page.pixels, [](Rgba8 pixel) { return pixel.a == 255; }));
    }
}

std::set<uint32_t> collect_colors(const source::Sprites& atlas) {
    std::set<uint32_t> colors;
    for (const Rgba8 pixel : atlas.pages[0].image.pixels) {
        if (pixel.a != 0) colors.insert(std::bit_cast<uint32_t>(pixel));
    }
    return colors;
}

TEST(PixelArtBake, HasHardEdgesAndOnePaletteForAllFrames) {
    const source::Model model = make_single_mesh_model(make_cube(), {.colour = {0.8f, 0.3f, 0.1f, 1}},
                                                       {.rotation = make_rotation(30, {1, 0, 1})});
    const std::set<uint32_t> colors =
        collect_colors(BakedSheet(model, {.pixel_art = {{.color_count = 5}}}).sheet.atlas);
    EXPECT_EQ(colors.size(), 5);
    for (const uint32_t colour : colors) EXPECT_EQ(std::bit_cast<Rgba8>(colour).a, 255);
}

TEST(PixelArtBake, OutlinesTheSilhouetteInTheGivenPalette) {
    constexpr Rgba8 outline_color{0, 0, 40, 255}, fill_color{200, 40, 0, 255}, unused_color{0, 255, 0, 255};
    bake::SpriteOptions options = make_side_view_options();
    options.pixels_per_metre = 1;
    options.normal_maps = true;
    options.pixel_art = {.palette = {unused_color, {255, 0, 0, 0}, fill_color, outline_color}};
    const BakedSheet baked(make_single_mesh_model(make_square(), {.colour = {1, 0, 0, 1}}), options);
    Image expected(64, 64);
    for (const uint32_t inner : {31, 32}) {
        for (const uint32_t outer : {31, 32}) expected.at(inner, outer) = fill_color;
        for (const uint32_t outer : {30, 33}) expected.at(inner, outer) = expected.at(outer, inner) = outline_color;
    }
    Image actual = baked.get_colors(0);
    actual.zero_transparent_pixels();
    EXPECT_EQ(actual, expected);
    EXPECT_LT(glm::distance(baked.sample_normal(0, {-2, 0}), Vec3(0, 0, 1)), normal_tolerance);
}

TEST(PixelArtBake, ReservesMarginForOutline) {
    const BakedSheet baked(make_single_mesh_model(make_square(), render::unlit_white),
                           {.directions = 1, .size = {11, 11}, .elevation = 0, .pixel_art = bake::PixelArt()});
    EXPECT_EQ(baked.get_frame_rect(0), (PixelRect{-5, -9, 10, 10}));
}

TEST(SpriteFiles, KeepNamesEventsSocketsAndRootMotion) {
    source::Model model = make_single_mesh_model(make_cube());
    model.add_joint("手", 0, {.translation = {0, 0.125, 0.625}, .rotation = make_rotation(30, render::red)});
    source::Clip& clip = add_translation_clip(model, "a \"walk\"", {{0, 1, 0}, {0, 2, 0}, {0, 1, 0}});
    clip.events = {{"step", 0.1}};
    clip.root_path = {{0, 0, 0, 0}, {0, 0, 3, 0}};
    bake::SpriteOptions options = make_side_view_options();
    options.directions = 4;
    const BakedSheet baked(model, options, {.fps = 10, .sockets = {"手"}});
    const TemporaryDirectory directory;
    for (const bake::OutputFile& file : unwrap(bake::sprite_files(baked.character, baked.plan, baked.sheet, "v1.2"))) {
        directory.write(file.name, file.bytes);
    }

    const Flipbook flipbook = unwrap(load_flipbook(directory.path() / "v1.2.json", {}));
    const SpriteClip right_clip = unwrap(flipbook.clip("a \"walk\"_1"));
    EXPECT_NEAR(right_clip.cycle(), 0.2, 1e-9);
    EXPECT_THAT(right_clip.get_sequence().events, ElementsAre(Event{"step", 0.1}));
    const SpriteFrame& raised_frame = right_clip.sample(0.15);
    EXPECT_EQ(raised_frame.quad, Vec4(-4, 4, 4, 12));
    const glm::ivec2 pivot(baked.sheet.view.pivot);
    EXPECT_EQ(flipbook.slices.at(0).keys.at(raised_frame.index).rect, (PixelRect{pivot.x + 2, pivot.y - 9, 1, 1}));

    const auto clip_entry = nlohmann::json::parse(directory.read("v1.2.sprites.json"))["clips"][0];
    EXPECT_EQ(clip_entry["name"], "a \"walk\"");
    const nlohmann::json& direction_entry = clip_entry["directions"][1];
    EXPECT_EQ(direction_entry["first_frame"], 2);
    EXPECT_EQ(direction_entry["root_motion"], nlohmann::json::parse("[[0, 0], [6, 0], [12, 0]]"));
    EXPECT_THAT(direction_entry["sockets"]["手"][1].get<std::vector<double>>(),
                Pointwise(DoubleNear(2e-3), {2.5, -8.5, 0.0, glm::radians(30.0)}));
    EXPECT_NEAR(clip_entry["directions"][0]["sockets"]["手"][1][2].get<double>(), 0.625, 1e-3);
}

TEST(SpriteBake, RejectsInvalidOptionsBeforeRendering) {
    const Character character = unwrap(cook(make_single_mesh_model(make_cube())));
    const bake::Plan plan = unwrap(bake::make_plan(character));
    const auto get_error_message = [&](const bake::SpriteOptions& options) {
        const auto baked = bake::bake_sprites(character, plan, options, [](std::string_view stage, size_t, size_t) {
            EXPECT_NE(stage, "drawing frame");
        });
        return baked ? "" : baked.error().message;
    };
    EXPECT_THAT(get_error_message({.directions = 0}), HasSubstr("directions is 0; expected 1 to 360"));
    EXPECT_THAT(get_error_message({.size = {3, 64}}), HasSubstr("3x64"));
    EXPECT_THAT(get_error_message({.directions = 65, .size = {2048, 2048}}), HasSubstr("limit of 64"));
    EXPECT_THAT(get_error_message({.yaw_offset = NAN}), HasSubstr("yaw_offset"));
    EXPECT_THAT(get_error_message({.elevation = 2}), HasSubstr("elevation"));
    EXPECT_THAT(get_error_message({.field_of_view = 3}), HasSubstr("field_of_view"));
    EXPECT_THAT(get_error_message({.directions = 1, .elevation = 0, .pixels_per_metre = 64}),
                HasSubstr("at most 63.5"));
    EXPECT_THAT(get_error_message({.camera = {{.position = {0, 0, -5}}}}), HasSubstr("in front of the camera"));
    EXPECT_THAT(get_error_message({.lighting = {{.to_key = Vec3(0)}}}), HasSubstr("light"));
    EXPECT_THAT(get_error_message({.pixel_art = {{.color_count = 1}}}), HasSubstr("colour count is 1"));
    EXPECT_THAT(get_error_message({.pixel_art = {{.palette = {{}}}}}), HasSubstr("no opaque colour"));
}

}  // namespace
}  // namespace kineo::test

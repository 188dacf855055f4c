#include "bake/sprites/baked_sheet.h"
#include "kineo/animator/animator.h"
#include "kineo/archive/open.h"
#include "kineo/archive/write.h"
#include "kineo/cook/flipbook.h"
#include "kineo/formats/image.h"
#include "kineo/load/flipbook.h"
#include "support/near.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

/// A loop "move" of 0.4 s that covers 2 m along +Z, at 5 m/s, baked in four directions.
BakedSheet bake_moving_cube(Wrap wrap = Wrap::loop) {
    source::Model model = render::make_single_mesh_model(render::make_cube());
    source::Clip& clip = add_translation_clip(model, "move", {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 1, 0}, {0, 0, 0}});
    clip.root_path = {Vec4(0), Vec4(0, 0, 2, 0)};
    clip.wrap = wrap;
    bake::SpriteOptions options = make_side_view_options();
    options.directions = 4;
    return {model, options};
}

glm::dvec3 play_root_motion(const Flipbook& flipbook, std::string_view clip, double seconds) {
    Animator animator(flipbook);
    animator.play(unwrap(flipbook.clip(clip)));
    animator.advance(seconds);
    return animator.root_motion().translation;
}

/// The displacement along +Z after `seconds`, when direction 0 has the mode `playback`.
double play_with_mode(const SpritePlayback& playback, double seconds) {
    source::Sprites atlas = bake_moving_cube().sheet.atlas;
    atlas.clips[0].playback = playback;
    return play_root_motion(unwrap(cook(std::move(atlas))), "move_0", seconds).z;
}

TEST(BakedRootMotion, IsPreservedInAtlasAndArchive) {
    const BakedSheet baked = bake_moving_cube();
    const TemporaryDirectory directory;
    for (const bake::OutputFile& file : unwrap(bake::sprite_files(baked.character, baked.plan, baked.sheet, "a"))) {
        directory.write(file.name, file.bytes);
    }
    const Flipbook from_atlas = unwrap(load_flipbook(directory.path() / "a.json", {}));
    const Flipbook from_archive = unwrap(open_flipbook(unwrap(write_archive({.flipbook = &from_atlas}))));
    for (const Flipbook* flipbook : {&from_atlas, &from_archive}) {
        EXPECT_TRUE(is_near(play_root_motion(*flipbook, "move_0", 1.05), {0, 0, 5.25}));
        EXPECT_TRUE(is_near(play_root_motion(*flipbook, "move_1", 0.15), {0.75, 0, 0}));
        EXPECT_TRUE(is_near(play_root_motion(*flipbook, "move_2", 0.4), {0, 0, -2}));
    }
}

TEST(BakedRootMotion, OneShotKeepsItsDurationSpeedAndFinalPose) {
    const Flipbook flipbook = unwrap(cook(bake_moving_cube(Wrap::once).sheet.atlas));
    EXPECT_NEAR(flipbook.clips[0].get_duration(), 0.4, 1e-6);
    EXPECT_EQ(flipbook.clips[0].sample(0.4).index, 4);
    EXPECT_TRUE(is_near(play_root_motion(flipbook, "move_0", 0.36), {0, 0, 1.8}));
    EXPECT_TRUE(is_near(play_root_motion(flipbook, "move_0", 3), {0, 0, 2}));
}

TEST(BakedRootMotion, PingPongReversesDisplacement) {
    const Flipbook flipbook = unwrap(cook(bake_moving_cube(Wrap::ping_pong).sheet.atlas));
    EXPECT_TRUE(is_near(play_root_motion(flipbook, "move_0", 0.4), {0, 0, 2}));
    EXPECT_TRUE(is_near(play_root_motion(flipbook, "move_0", 0.7), {0, 0, 0.5}));
}

TEST(BakedRootMotion, FollowsThePlaybackMode) {
    EXPECT_NEAR(play_with_mode({.reverse = true}, 0.5), -2.5, 1e-5);
    EXPECT_NEAR(play_with_mode({.repeats = 3}, 0.5), 2.5, 1e-5);
    EXPECT_NEAR(play_with_mode({.repeats = 3}, 9), 6, 1e-5);
    EXPECT_NEAR(play_with_mode({.repeats = 1000}, 100), 500, 1e-3);
    EXPECT_NEAR(play_with_mode({.wrap = Wrap::ping_pong, .reverse = true}, 0.3), -1.5, 1e-5);
}

TEST(BakedRootMotion, TagMemberIsOptionalAndChecked) {
    const TemporaryDirectory directory;
    directory.write("a.png", unwrap(formats::write_png(Image(1, 1, {0, 0, 0, 255}))));
    const auto load_atlas = [&](const std::string& member) {
        const std::string text = R"({"frames": {"0": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {
            "image": "a.png", "frameTags": [{"name": "move", "from": 0, "to": 0)" +
                                 member + "}]}}";
        return load_flipbook(directory.write("a.json", text), {});
    };
    EXPECT_TRUE(is_near(play_root_motion(unwrap(load_atlas("")), "move", 1), {0, 0, 0}));
    for (const std::string samples : {"[[0, 0, 0, 0]]", "[[0, 0, 0, 0], [1, 2]]", "[[0, 0, 0, 0], [1e30, 0, 0, 0]]"}) {
        const Result<Flipbook> flipbook = load_atlas(R"(, "rootMotion": )" + samples);
        ASSERT_FALSE(flipbook) << samples;
        EXPECT_THAT(flipbook.error().message, testing::HasSubstr("rootMotion"));
    }
}

}  // namespace
}  // namespace kineo::test

// Which clips and controllers an animator accepts, and what becomes of it when its asset changes.
#include <gmock/gmock.h>

#include "controller_harness.h"
#include "kineo/runtime.h"
#include "support/allocations.h"
#include "support/flipbooks.h"
#include "support/models.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

/// One joint, and a one-second clip that slides it from x = 0 to `distance`.
Character make_slider(const std::string& clip_name = "slide", double distance = 2,
                      const std::string& joint_name = "hips") {
    source::Model model;
    source::NodeTrack track{model.add_joint(joint_name)};
    track.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {distance, 0, 0}}};
    model.clips.push_back({.name = clip_name, .duration = 1, .node_tracks = {track}});
    return cook_or_throw(model);
}

/// An animator and a crowd member that receive the same calls.
struct AnimatorAndMember {
    template <class Asset>
    explicit AnimatorAndMember(const Asset& asset, const std::optional<Controller>& controller = {})
        : animator(asset, controller), member(crowd.add(crowd.add_group(asset, controller))) {}

    /// Returns the error message, or an empty one.
    template <class AnyClip>
    std::string play(const AnyClip& clip) {
        const Result<void> result = animator.play(clip);
        EXPECT_EQ(crowd.play(member, clip).has_value(), result.has_value());
        return result ? "" : result.error().message;
    }
    void advance(double seconds) {
        animator.advance(seconds,
                         [&](const PassedEvent& passed) { events += passed.event.name + std::to_string(passed.clip); });
        crowd.advance(seconds);
    }
    void expect_position(double x) {
        EXPECT_NEAR(animator.skinning_matrices()[0].get_translation().x, x, 1e-3);
        EXPECT_NEAR(crowd.skinning_matrices(member)[0].get_translation().x, x, 1e-3);
    }

    Animator animator;
    Crowd crowd;
    MemberId member;
    std::string events;
};

TEST(AssetClips, PlaysClipFromSecondLoadWithoutAllocating) {
    const Character second_load = make_slider();
    AnimatorAndMember playbacks(make_slider());
    const size_t allocations_before = get_allocation_count();
    EXPECT_EQ(playbacks.play(second_load.clips[0]), "");
    EXPECT_EQ(get_allocation_count(), allocations_before);
    playbacks.advance(0.25);
    playbacks.expect_position(0.5);
    EXPECT_EQ(playbacks.animator.clips()[0].clip, 0);
}

TEST(AssetClips, OutlivesModifiedAndDestroyedCharacter) {
    std::vector<Character> characters{make_slider()};
    const Controller controller =
        create_controller(make_single_layer_spec({.states = {make_state("slide")}}), characters[0]);
    AnimatorAndMember playbacks(characters[0], controller);
    const std::string_view first_state = playbacks.animator.status().state;
    characters.resize(100, make_slider());
    playbacks.advance(0.25);
    playbacks.expect_position(0.5);

    for (const double distance : {4, 8}) {
        characters[0].clips.push_back(make_slider("leap", distance).clips[0]);
        EXPECT_EQ(playbacks.play(characters[0].clips.back()), "");
    }
    EXPECT_TRUE(controller.check_compatible(characters[0]));
    characters.clear();
    playbacks.advance(0.25);
    playbacks.expect_position(2);
    EXPECT_EQ(playbacks.animator.status().state, "leap");
    EXPECT_EQ(first_state, "slide");
}

TEST(AssetClips, SavesAddedClipsByContentHash) {
    const Clip leap = make_slider("leap", 4).clips[0];
    Animator first(make_slider());
    first.play(leap);
    first.advance(0.25);
    Animator second(make_slider());
    second.play(make_slider("dive", 8).clips[0]);
    EXPECT_THAT(second.restore(save_state(first)).error().message, HasSubstr("play that clip"));
    second.play(leap);
    ASSERT_TRUE(second.restore(save_state(first)));
    EXPECT_NEAR(second.pose().get_joint(0).translation.x, 1, 1e-3);
    EXPECT_EQ(save_state(second), save_state(first));
}

TEST(AssetClips, RejectsIncompatibleClips) {
    Character character = make_slider();
    character.clips.push_back(make_slider("wag", 2, "tail").clips[0]);
    AnimatorAndMember playbacks(character);
    playbacks.play(character.clips[0]);
    EXPECT_THAT(playbacks.play(character.clips[1]), HasSubstr("clip \"wag\" belongs to another skeleton"));
    EXPECT_THAT(playbacks.play(make_slider("slide", 2, "tail").clips[0]), HasSubstr("another skeleton"));
    EXPECT_THAT(playbacks.play(make_four_frame_flipbook().clips[0]), HasSubstr("no flipbook"));
    playbacks.advance(0.25);
    playbacks.expect_position(0.5);
    EXPECT_THAT(Controller::create(make_single_layer_spec({.states = {make_state("wag")}}), character).error().message,
                HasSubstr("another skeleton"));

    AnimatorAndMember sprites(make_four_frame_flipbook());
    EXPECT_THAT(sprites.play(character.clips[0]), HasSubstr("no character"));
    EXPECT_THAT(sprites.play(make_grid_flipbook(2, 2, 4, 1).clips[0]), HasSubstr("another flipbook"));
    EXPECT_THAT(sprites.play(make_grid_flipbook(4, 1, 4, 1, {{"other", {{0, 1}}}}).clips[0]),
                HasSubstr("another flipbook"));
}

TEST(SpriteVariants, OutputFramesInPlaybackOrder) {
    const Flipbook second_load = make_four_frame_flipbook();
    AnimatorAndMember playbacks(make_four_frame_flipbook());
    for (const auto& [playback, expected] : {std::pair(SpritePlayback{}, "01230123"),
                                             {{Wrap::once}, "01233333"},
                                             {{Wrap::ping_pong}, "01232101"},
                                             {{.reverse = true}, "32103210"},
                                             {{.wrap = Wrap::ping_pong, .repeats = 2}, "01232100"}}) {
        ASSERT_EQ(playbacks.play(second_load.clips[0].with(playback)), "");
        std::string frames;
        for (int step = 0; step < 8; ++step) {
            playbacks.advance(step == 0 ? 0.5 : 1);
            frames += std::to_string(playbacks.animator.sprite().index);
            EXPECT_EQ(playbacks.crowd.sprite(playbacks.member)->index, playbacks.animator.sprite().index);
        }
        EXPECT_EQ(frames, expected);
    }
}

TEST(SpriteVariants, KeepEventsAllocateOnceAndRestoreInAnotherAnimator) {
    const Flipbook flipbook = make_four_frame_flipbook({}, {{"own", 3}});
    const Controller controller = create_controller(
        make_single_layer_spec({.states = {make_state("count")}}, {{.name = "count", .events = {{"added", 2}}}}),
        flipbook);
    AnimatorAndMember playbacks(flipbook, controller);
    playbacks.play(flipbook.clips[0].with({.reverse = true}));
    const SpriteClip reversed = flipbook.clips[0].with({.reverse = true});
    const size_t allocations_before = get_allocation_count();
    playbacks.play(reversed);
    EXPECT_EQ(get_allocation_count(), allocations_before);
    playbacks.advance(1.5);
    EXPECT_EQ(playbacks.events, "own0added0");

    AnimatorAndMember restored(flipbook, controller);
    ASSERT_TRUE(restored.animator.restore(save_state(playbacks.animator)));
    ASSERT_TRUE(restored.crowd.restore(restored.member, save_state(playbacks.animator)));
    restored.advance(2);
    EXPECT_EQ(restored.animator.sprite().index, 0);
    EXPECT_EQ(restored.crowd.sprite(restored.member)->index, 0);
}

TEST(AssetQueries, ReturnEmptyForWrongAssetTypeOrIndex) {
    Animator sprites(make_four_frame_flipbook());
    EXPECT_TRUE(sprites.skinning_matrices().empty());
    EXPECT_EQ(sprites.edit_pose().get_joint_count() + sprites.model_pose().get_joint_count(), 0);
    EXPECT_TRUE(Animator(make_slider()).sprite().empty());
    EXPECT_FALSE(sprites.set(ParameterId{3}, 1));
    EXPECT_EQ(sprites.get(ParameterId{3}), 0);
    EXPECT_EQ(sprites.cross_fade(StateId{0, 2}, 1).error().message, "state.state is 2; expected less than 0");
    EXPECT_FALSE(sprites.cross_fade(StateId{1, 0}, 1));
    EXPECT_FALSE(sprites.seek(0.5, 1));
    EXPECT_TRUE(sprites.clips(1).empty() && sprites.status(1).state.empty());
}

TEST(AssetControllers, AcceptSecondLoadAndAttachmentWithExtraMorphs) {
    spec::Controller spec = make_single_layer_spec({.states = {make_state("slide")}});
    spec.layers.push_back({.machine = {.states = {make_state("slide")}}, .mask = {"hips"}});
    source::Model cape;
    cape.add_joint("hips");
    cape.meshes.push_back({.positions = {{}}, .morphs = {{"flutter", {0}, {{1, 0, 0}}}}});
    cape.instances.push_back({.bindings = {{0}}});
    const Character base_character = make_slider();
    for (const Character& character : {make_slider(), unwrap(wear(base_character, cook_or_throw(cape)))}) {
        AnimatorAndMember playbacks(character, create_controller(spec, base_character));
        EXPECT_EQ(playbacks.play(base_character.clips[0]), "");
        playbacks.advance(0.25);
        playbacks.expect_position(0.5);
    }
}

TEST(AssetControllersDeathTest, AbortsOnIncompatibleAsset) {
    const spec::Controller spec = make_single_layer_spec({.states = {make_state("slide")}});
    const Controller controller = create_controller(spec, make_slider());
    const Character other_skeleton = make_slider("slide", 2, "tail");
    EXPECT_THAT(controller.check_compatible(other_skeleton).error().message, HasSubstr("another skeleton"));
    EXPECT_THAT(controller.check_compatible(make_slider("slide", 3)).error().message, HasSubstr("another asset"));
    EXPECT_FALSE(controller.check_compatible(make_four_frame_flipbook()));
    EXPECT_FALSE(create_controller(spec).check_compatible(make_slider()));
    EXPECT_DEATH(Animator(other_skeleton, controller), "another skeleton");
    EXPECT_DEATH(Crowd().add_group(make_four_frame_flipbook(), controller), "not created for a flipbook");
}

}  // namespace
}  // namespace kineo::test

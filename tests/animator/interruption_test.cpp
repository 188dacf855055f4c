// Interrupted cross-fades, and the weights of events.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "controller_harness.h"
#include "kineo/animator/crowd.h"
#include "support/allocations.h"
#include "support/flipbooks.h"
#include "support/models.h"

namespace kineo::test {
namespace {

constexpr double frame_seconds = 1.0 / 60;

/// Clip i is named i, lasts a second, travels at `speeds[i]` m/s, and moves joint 0 round a unit circle from angle i.
Character make_runner(const std::vector<float>& speeds) {
    source::Model model;
    model.add_joint("toe");
    for (size_t index = 0; index < speeds.size(); ++index) {
        source::NodeTrack track;
        for (int key = 0; key <= 60; ++key) {
            const double angle = 2 * std::numbers::pi * key / 60 + static_cast<double>(index);
            track.translation.add(key / 60.0, {std::cos(angle), std::sin(angle), 0});
        }
        model.clips.push_back({.name = std::to_string(index),
                               .duration = 1,
                               .node_tracks = {track},
                               .wrap = Wrap::loop,
                               .root_path = {Vec4(0), Vec4(0, 0, speeds[index], 0)}});
    }
    return cook_or_throw(model);
}

double advance_and_get_speed(Animator& animator) {
    animator.advance(frame_seconds);
    return animator.root_motion().translation.z / frame_seconds;
}

TEST(InterruptedFade, AdvancesSourceClips) {
    const Character character = make_runner({4.2f, 1.6f});
    Animator animator(character);
    animator.play(character.clips[0]);
    animator.cross_fade(character.clips[1], 0.25);
    animator.advance(3 * frame_seconds);
    animator.cross_fade(character.clips[0], 0.25);
    // The walk had a weight of 3/15, which falls to 0 in 15 frames. A frame's speed is that at its middle.
    for (int frame = 1; frame <= 15; ++frame) {
        EXPECT_NEAR(advance_and_get_speed(animator), 4.2 - 2.6 * 0.2 * (1 - (frame - 0.5) / 15), 1e-4) << frame;
        if (frame != 6) continue;
        using testing::DoubleNear, testing::FieldsAre, testing::FloatNear;
        EXPECT_THAT(animator.clips(),
                    testing::ElementsAre(FieldsAre(0, FloatNear(0.48f, 1e-6f), DoubleNear(0.15, 1e-9)),
                                         FieldsAre(1, FloatNear(0.12f, 1e-6f), DoubleNear(0.15, 1e-9)),
                                         FieldsAre(0, FloatNear(0.4f, 1e-6f), DoubleNear(0.1, 1e-9))));
    }
}

TEST(InterruptedFade, MatchesUnboundedBlendWhenInterruptedEveryFrame) {
    const Character character = make_runner({4.2f, 1.6f});
    Animator animator(character);
    animator.play(character.clips[0]);
    double expected_speed = 4.2;
    const size_t allocations_before = get_allocation_count();
    for (int frame = 1; frame <= 300; ++frame) {
        animator.cross_fade(character.clips[frame % 2], 0.25);
        const double change = ((frame % 2 == 0 ? 4.2 : 1.6) - expected_speed) / 15;
        ASSERT_NEAR(advance_and_get_speed(animator), expected_speed + change / 2, 1e-3) << frame;
        expected_speed += change;
    }
    EXPECT_EQ(get_allocation_count(), allocations_before);
}

TEST(InterruptedFade, KeepsPoseContinuous) {
    const Character character = make_runner(std::vector(20, 2.0f));
    for (const auto& [clip_count, fade_seconds, interval_frames] :
         {std::tuple(2, 0.25, 1), {20, 0.25, 1}, {20, 1.0, 1}, {3, 2.0, 6}, {20, 2.0, 6}}) {
        Animator animator(character);
        animator.play(character.clips[0]);
        Rng rng(1);
        for (int interruption = 0; interruption < 200; ++interruption) {
            const Vec3 previous_position = animator.pose().get_joint(0).translation;
            animator.cross_fade(character.clips[rng.next_index(clip_count)], fade_seconds,
                                {.offset = rng.next_uniform(0, 1)});
            ASSERT_LT(glm::distance(animator.pose().get_joint(0).translation, previous_position), 1e-5) << interruption;
            for (int frame = 0; frame < interval_frames; ++frame) ASSERT_NEAR(advance_and_get_speed(animator), 2, 1e-4);
        }
    }
}

TEST(InterruptedFade, MergesNegligibleWeightAboveCapacity) {
    const Character character = make_runner(std::vector(20, 2.0f));
    Animator animator(character);
    animator.play(character.clips[0]);
    // Each step is too short to finish the merges that are under way.
    double step_seconds = 0.2;
    for (size_t clip = 1; clip < 20; ++clip) {
        const Vec3 previous_position = animator.pose().get_joint(0).translation;
        animator.cross_fade(character.clips[clip], 1);
        // The lightest source weighs at most the last step's progress, and two poses are at most 2 m apart.
        ASSERT_LT(glm::distance(animator.pose().get_joint(0).translation, previous_position),
                  clip > 12 ? 2 * step_seconds : 1e-5);
        if (clip > 8) step_seconds /= 4;
        animator.advance(step_seconds);
        ASSERT_NEAR(animator.root_motion().translation.z / step_seconds, 2, 1e-4);
    }
    EXPECT_EQ(animator.clips().size(), 13);
}

TEST(InterruptedFade, ReevaluatesSourceBlendTree) {
    const spec::Motion tree{.blend = spec::Blend::linear, .x = "x", .children = {{"walk"}, {"run", {1, 0}}}};
    ControllerHarness harness(make_single_layer_spec({.states = {{"move", tree}, make_state("hit"), make_state("fall")},
                                                      .any_state = {{"fall", {{"b"}}, 1}, {"hit", {{"a"}}, 1}}},
                                                     {{.name = "run", .events = {{"step", 0.7}}}}));
    harness.step(0.5, {{"a", 1}});
    harness.step(0.5, {{"b", 1}, {"x", 0.75}});
    EXPECT_EQ(harness.get_clip_weight("walk"), 0.25 * 0.25);
    EXPECT_EQ(harness.get_clip_weight("run"), 0.25 * 0.75);
    EXPECT_EQ(harness.events, "step");
}

TEST(InterruptedFade, AdvancesSourceSpriteClip) {
    const Flipbook flipbook = make_grid_flipbook(4, 1, 4, 1, {{"count", {{0, 1}, {1, 1}}}, {"other", {{3, 1}}}});
    Crowd crowd;
    const MemberId member = crowd.add(crowd.add_group(flipbook));
    crowd.play(member, flipbook.clips[0]);
    crowd.cross_fade(member, flipbook.clips[1], 10);
    crowd.advance(0.5);
    crowd.cross_fade(member, flipbook.clips[1], 10);
    crowd.advance(1);
    EXPECT_EQ(crowd.sprite(member)->index, 1);
}

TEST(EventWeights, IncludeLayerWeightAndSuppressZero) {
    spec::Controller spec =
        make_single_layer_spec({.states = {make_state("idle")}}, {{.name = "attack", .events = {{"damage", 0.5}}}});
    spec.layers.push_back({.machine = {.states = {make_state("attack")}}, .weight = 0.5, .weight_parameter = "x"});
    const Controller controller = create_controller(spec);
    for (const auto& [factor, expected] :
         {std::pair(0.0, std::vector<float>{}), {0.5, {0.25f, 0.25f, 0.25f}}, {1, {0.5f, 0.5f, 0.5f}}}) {
        std::vector<float> weights;
        const auto add_weight = [&](const PassedEvent& passed) { weights.push_back(passed.weight); };
        Animator animator(controller);
        animator.set(*controller.parameter("x"), factor);
        animator.advance(1, add_weight);
        animator.seek(2, 1, add_weight);
        Crowd crowd;
        crowd.set(crowd.add(crowd.add_group(controller)), *controller.parameter("x"), factor);
        crowd.advance(1, {.on_event = [&](MemberId, const PassedEvent& passed) { add_weight(passed); }});
        EXPECT_EQ(weights, expected) << factor;
    }
}

TEST(EventWeights, DeferStartEventUntilWeightIsNonzero) {
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("idle", {{"attack", {{"a"}}, 1}}), make_state("attack")}},
                               {{.name = "attack", .events = {{"start", 0}}}}));
    harness.step(0, {{"a", 1}});
    EXPECT_EQ(harness.events, "");
    harness.step(0.1);
    harness.step(0.1);
    EXPECT_EQ(harness.events, "start");
}

}  // namespace
}  // namespace kineo::test

// Blend trees, events, root motion and saved states.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "controller_harness.h"
#include "support/flipbooks.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using spec::Blend;

ControllerHarness make_tree_harness(Blend blend, std::vector<spec::Motion> children,
                                    std::vector<spec::Clip> clips = {}) {
    const spec::Motion motion{.blend = blend, .x = "x", .y = "y", .children = std::move(children)};
    return ControllerHarness(make_single_layer_spec({.states = {{"tree", motion}}}, std::move(clips)));
}

void expect_weights(ControllerHarness& harness, double x, double y, const std::map<std::string, double>& expected) {
    harness.step(0, {{"x", x}, {"y", y}});
    EXPECT_EQ(std::ranges::count_if(harness.animator.clips(),
                                    [](auto& weighted_clip) { return weighted_clip.weight > 1e-6; }),
              expected.size());
    for (const auto& [clip, weight] : expected)
        EXPECT_NEAR(harness.get_clip_weight(clip), weight, 1e-6) << clip << " at " << x << ", " << y;
}

const std::vector<spec::Motion> directional_children{
    {"idle"}, {"east", {1, 0}}, {"north", {0, 1}}, {"west", {-1, 0}}, {"south", {0, -1}}};

TEST(BlendTree, LinearInterpolatesAndClamps) {
    ControllerHarness harness = make_tree_harness(Blend::linear, {{"run", {4, 0}}, {"idle"}, {"walk", {2.3, 0}}});
    expect_weights(harness, 3, 0, {{"walk", 1 / 1.7}, {"run", 0.7 / 1.7}});
    expect_weights(harness, -5, 0, {{"idle", 1}});
    expect_weights(harness, HUGE_VAL, 0, {{"run", 1}});
}

TEST(BlendTree, SimpleDirectionalIsBarycentric) {
    ControllerHarness harness = make_tree_harness(Blend::simple_directional, directional_children);
    expect_weights(harness, -0.25, 0.5, {{"west", 0.25}, {"north", 0.5}, {"idle", 0.25}});
    expect_weights(harness, -3, -1, {{"west", 0.75}, {"south", 0.25}});
    ControllerHarness no_center_harness =
        make_tree_harness(Blend::simple_directional, {directional_children.begin() + 1, directional_children.end()});
    expect_weights(no_center_harness, 0.6, 0, {{"east", 0.7}, {"north", 0.1}, {"west", 0.1}, {"south", 0.1}});
}

TEST(BlendTree, FreeformTreesUseGradientBands) {
    ControllerHarness cartesian =
        make_tree_harness(Blend::freeform_cartesian, {{"idle"}, {"east", {1, 0}}, {"north", {0, 1}}});
    expect_weights(cartesian, 0.5, 0.25, {{"idle", 0.4}, {"east", 0.4}, {"north", 0.2}});
    // Between two directions at full speed, the polar form gives the standing clip nothing.
    ControllerHarness polar = make_tree_harness(Blend::freeform_directional, directional_children);
    expect_weights(polar, -std::sqrt(0.75), -0.5, {{"west", 2.0 / 3}, {"south", 1.0 / 3}});
    expect_weights(polar, 0, 0.25, {{"idle", 0.75}, {"north", 0.25}});
}

TEST(BlendTree, PlanarWeightsAreNormalizedAndExactAtChildPositions) {
    Rng rng(1);
    for (const Blend blend : {Blend::simple_directional, Blend::freeform_directional, Blend::freeform_cartesian}) {
        for (auto last_child = directional_children.begin() + 1; last_child != directional_children.end();
             ++last_child) {
            ControllerHarness harness = make_tree_harness(blend, {directional_children.begin(), last_child + 1});
            for (auto child = directional_children.begin(); child <= last_child; ++child)
                expect_weights(harness, child->position.x, child->position.y, {{child->clip, 1}});
            for (int trial = 0; trial < 200; ++trial) {
                harness.step(0, {{"x", rng.next_uniform(-2, 2)}, {"y", trial == 0 ? 1e300 : rng.next_uniform(-2, 2)}});
                double total = 0;
                for (const WeightedClip& weighted_clip : harness.animator.clips()) total += weighted_clip.weight;
                ASSERT_NEAR(total, 1, 1e-5);
            }
        }
    }
}

TEST(BlendTree, DirectTreesNestAndMultiply) {
    const spec::Motion inner{.weight = "y", .blend = Blend::linear, .x = "x", .children = {{"walk"}, {"run", {1, 0}}}};
    ControllerHarness harness = make_tree_harness(Blend::direct, {{.clip = "smile", .weight = "x"}, inner});
    expect_weights(harness, 0.25, 0.5, {{"smile", 0.25}, {"walk", 0.375}, {"run", 0.125}});
}

TEST(BlendTree, SynchronizesPhaseAtWeightedMeanDuration) {
    ControllerHarness harness =
        make_tree_harness(Blend::linear, {{"walk"}, {"jog", {1, 0}}}, {{"walk", 1.0}, {"jog", 0.8}});
    for (int frame = 1; frame < 27 * 100; ++frame) {
        harness.step(1.0 / 30, {{"x", 0.5}});
        ASSERT_NEAR(std::remainder(harness.animator.clips()[0].seconds - frame / 27.0, 1), 0, 1e-9);
        ASSERT_NEAR(harness.animator.clips()[1].seconds / 0.8, harness.animator.clips()[0].seconds, 1e-12);
    }
}

TEST(BlendTree, HasUpTo1024Motions) {
    spec::Motion motion{.blend = Blend::linear, .x = "x"};
    for (int child = 0; child < 1024; ++child) motion.children.push_back({std::to_string(child), {child, 0}});
    ControllerHarness harness = make_tree_harness(Blend::linear, motion.children);
    expect_weights(harness, 1022.25, 0, {{"1022", 0.75}, {"1023", 0.25}});
    motion.children.push_back({"1024", {1024, 0}});
    const Result<Controller> controller = Controller::create(make_single_layer_spec({.states = {{"tree", motion}}}));
    ASSERT_FALSE(controller);
    EXPECT_EQ(controller.error().code, ErrorCode::limit_exceeded);
}

TEST(States, ApplySpeedOffsetAndTimeParameter) {
    const auto get_seconds_after_step = [](spec::State state_spec) {
        state_spec.name = "state";
        state_spec.motion.clip = "clip";
        ControllerHarness harness(make_single_layer_spec({.states = {state_spec}}, {{"clip", 4}}));
        harness.step(0.5, {{"x", 3}, {"y", 0.75}});
        return harness.animator.clips()[0].seconds;
    };
    EXPECT_EQ(get_seconds_after_step({.speed = 2, .speed_parameter = "x"}), 3);
    EXPECT_EQ(get_seconds_after_step({.speed = -1}), 3.5);
    EXPECT_EQ(get_seconds_after_step({.motion = {.speed = -2}}), 3);
    EXPECT_EQ(get_seconds_after_step({.cycle_offset = 0.5}), 2.5);
    EXPECT_EQ(get_seconds_after_step({.time_parameter = "y"}), 3);
}

/// The events at the start, middle and end of a one-second clip, with a `|` after each step.
std::string record_events_per_step(Wrap wrap, double speed, std::initializer_list<double> steps) {
    ControllerHarness harness(make_single_layer_spec({.states = {{.name = "s", .motion = {"clip"}, .speed = speed}}},
                                                     {{"clip", 1, wrap, {{"c", 1}, {"a", 0}, {"b", 0.5}}}}));
    for (const double step : steps) {
        harness.step(step);
        harness.events += "|";
    }
    return harness.events;
}

TEST(Events, AtTimeZeroFireOncePerLoop) {
    EXPECT_EQ(record_events_per_step(Wrap::loop, 1, {0, 0, 0.5, 0.5, 0.25}), "a||b|ca||");
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("clip")}}, {{"clip", 0.7, {}, {{"a", 0}}}}));
    for (int frame = 0; frame < 42 * 1000; ++frame) harness.step(1.0 / 60);
    EXPECT_EQ(harness.events.size(), 1001);
}

TEST(Events, FireOncePerCrossingInEveryWrapMode) {
    EXPECT_EQ(record_events_per_step(Wrap::once, 1, {9, 9}), "abc||");
    EXPECT_EQ(record_events_per_step(Wrap::once, -1, {0.25, 9, 9}), "c|ba||");
    EXPECT_EQ(record_events_per_step(Wrap::loop, -1, {0, 0.25, 1.5}), "|c|bacb|");
    EXPECT_EQ(record_events_per_step(Wrap::ping_pong, 1, {1, 1, 2.5}), "abc|ba|bcbab|");
    EXPECT_EQ(record_events_per_step(Wrap::loop, 1, {0.75, -0.5, NAN, 0.5}), "ab|b||b|");
}

TEST(Events, FireInSeekOnlyWithCallback) {
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("clip")}}, {{"clip", 1, {}, {{"b", 0.5}}}}));
    harness.animator.seek(0.75);
    harness.step(0.1);
    EXPECT_EQ(harness.events, "");
    harness.animator.seek(2.6, 0, [&](const PassedEvent& passed) { harness.events += passed.event.name; });
    EXPECT_EQ(harness.events, "bb");
}

Character make_root_motion_character() {
    constexpr float half_pi = std::numbers::pi_v<float> / 2;
    source::Model model;
    model.clips = {
        {.name = "walk", .duration = 1, .events = {{"step", 0.5}}, .root_path = {{0, 0, 0, 0}, {0, 0, 1, 0}}},
        {.name = "run", .duration = 0.5, .root_path = {{5, 0, 0, half_pi}, {7, 0, 0, half_pi}}},
        {.name = "corner", .duration = 1, .root_path = {{0, 0, 0, 0}, {0, 0, 1, half_pi}}}};
    return cook_or_throw(model);
}

TEST(RootMotion, LongStepPreservesPhaseEventsAndDistance) {
    const Character character = make_root_motion_character();
    Animator animator(character);
    animator.play(character.clips[0]);
    int events = 0;
    animator.advance(3.25, [&](const PassedEvent&) { ++events; });
    EXPECT_EQ(animator.clips()[0].seconds, 0.25);
    EXPECT_EQ(events, 3);
    EXPECT_TRUE(is_near(animator.root_motion().translation, {0, 0, 3.25}));
    animator.advance(-2);
    EXPECT_TRUE(is_near(animator.root_motion().translation, {0, 0, -2}));
}

TEST(RootMotion, AccumulatesYawAcrossLoopsForAnyStepSize) {
    const Character character = make_root_motion_character();
    for (const int steps : {1, 13, 700}) {
        Animator animator(character);
        animator.play(character.clips[2]);
        RootMotion transform;
        for (int step = 0; step < steps; ++step) {
            animator.advance(7.0 / steps);
            transform = transform.then(animator.root_motion());
        }
        // Seven sides of a square, turning left.
        EXPECT_TRUE(is_near(transform.translation, {1, 0, 0}));
        EXPECT_NEAR(transform.yaw, 3.5 * std::numbers::pi, 1e-5);
    }
}

TEST(RootMotion, IsBlendedByTreesAndFades) {
    const Character character = make_root_motion_character();
    const spec::Motion motion{.blend = Blend::linear, .x = "x", .children = {{"walk"}, {"run", {1, 0}}}};
    Animator animator(character, create_controller(make_single_layer_spec({.states = {{"move", motion}}}), character));
    ASSERT_TRUE(animator.set("x", 0.5));
    animator.advance(0.75);
    EXPECT_TRUE(is_near(animator.root_motion().translation, {0, 0, 1.5}));
    // From 2 m/s to 1 m/s in a second, and then a second more.
    animator.cross_fade(character.clips[0], 1);
    animator.advance(2);
    EXPECT_TRUE(is_near(animator.root_motion().translation, {0, 0, 2.5}));
}

spec::Controller make_interruptible_spec() {
    const spec::Motion motion{
        .blend = Blend::freeform_directional, .x = "x", .y = "y", .children = directional_children};
    const spec::Transition return_transition{.to = "move", .duration = 0.3, .exit_time = 0.8};
    return make_single_layer_spec(
        {.states = {{.name = "move", .motion = motion, .speed_parameter = "y"}, make_state("hit", {return_transition})},
         .any_state = {{.to = "hit", .conditions = {{"a"}}, .duration = 0.4, .to_self = true}}},
        {{"east", 0.7, Wrap::ping_pong, {{"e", 0.2}}}});
}

void play_random_steps(ControllerHarness& harness, uint32_t seed) {
    Rng rng(seed);
    for (int step = 0; step < 100; ++step) {
        harness.step(rng.next_uniform(0, 0.2),
                     {{"x", rng.next_uniform(-1, 1)}, {"y", rng.next_uniform(-1, 1)}, {"a", rng.next_index(9) / 8}});
    }
}

TEST(SavedState, ReplaysBitIdenticallyInAnotherAnimator) {
    for (uint32_t seed = 0; seed < 20; ++seed) {
        ControllerHarness first(make_interruptible_spec());
        play_random_steps(first, seed);
        ControllerHarness second(make_interruptible_spec());
        ASSERT_TRUE(second.animator.restore(save_state(first.animator)));
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(first.animator.clips()), std::as_bytes(second.animator.clips())));
        first.events = "";
        play_random_steps(first, 99);
        play_random_steps(second, 99);
        EXPECT_EQ(save_state(first.animator), save_state(second.animator));
        EXPECT_EQ(first.events, second.events);
    }
}

TEST(SavedState, RejectsStateOfAnotherController) {
    ControllerHarness harness(make_interruptible_spec());
    EXPECT_FALSE(harness.animator.restore(
        save_state(ControllerHarness(make_single_layer_spec({.states = {make_state("other")}})).animator)));
}

TEST(States, FindStateRejectsLayerEntry) {
    const Controller controller = create_controller(make_single_layer_spec({.states = {make_state("idle")}}));
    EXPECT_TRUE(controller.find_state("/idle"));
    EXPECT_FALSE(controller.find_state("/"));
    EXPECT_FALSE(create_controller(make_single_layer_spec({})).find_state("/"));
}

TEST(SpriteEvents, UseBoundedMemoryForLargeRepeatCount) {
    const auto count_event_copies = [](const std::string& name) {
        return make_four_frame_flipbook({.repeats = 60'000}, {{name, 0}}).clips[0].make_timing().events.size();
    };
    EXPECT_EQ(count_event_copies("step"), 60'000U);
    // 64 MiB hold 63 extra copies.
    EXPECT_EQ(count_event_copies(std::string(size_t{1} << 20, 'x')), 64U);
}

TEST(Steps, KeepStateValidForExtremeValues) {
    ControllerHarness harness(make_interruptible_spec());
    for (const double step : {1e300, HUGE_VAL, -HUGE_VAL, std::nan(""), 1e-300, 0.1}) {
        harness.step(step, {{"x", step}, {"y", step}, {"a", 1}});
        EXPECT_TRUE(harness.animator.restore(save_state(harness.animator))) << step;
        EXPECT_FALSE(harness.animator.clips().empty());
    }
}

}  // namespace
}  // namespace kineo::test

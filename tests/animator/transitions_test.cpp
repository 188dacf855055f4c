#include <gmock/gmock.h>

#include <cmath>

#include "controller_harness.h"
#include "support/models.h"

namespace kineo::test {
namespace {

using enum spec::Test;
using spec::Interruption;
using testing::HasSubstr;

TEST(Transitions, FireInPriorityOrderWhenAllConditionsPass) {
    const spec::Controller spec =
        make_single_layer_spec({.states = {make_state("idle", {{"run", {{"x", greater, 0.1}, {"on", is_false}}},
                                                               {"sit", {{"n", equals, 2}}},
                                                               {"run", {{"n", not_equal, 0}, {"y", less, 0}}}}),
                                           make_state("run"), make_state("sit")}});
    EXPECT_EQ(ControllerHarness(spec).step(0.1, {{"x", 0.1}}), "idle");
    EXPECT_EQ(ControllerHarness(spec).step(0.1, {{"x", 1}, {"on", 1}, {"n", 1}}), "idle");
    EXPECT_EQ(ControllerHarness(spec).step(0.1, {{"x", 0.11}, {"n", 2}}), "run");
    EXPECT_EQ(ControllerHarness(spec).step(0.1, {{"n", 1.9}, {"y", -1}}), "sit");
    EXPECT_EQ(ControllerHarness(spec).step(0.1, {{"n", 3}, {"y", -1}}), "run");
}

TEST(Transitions, FadeLinearlyFromTheOffset) {
    const spec::Transition transition{
        .to = "run", .conditions = {{"a"}}, .duration = 0.25, .duration_is_fraction = true, .offset = 0.5};
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("idle", {transition}), make_state("run")}}, {{"idle", 4}}));
    EXPECT_EQ(harness.step(0.25, {{"a", 1}}), "idle>run");
    EXPECT_EQ(harness.get_clip_weight("run"), 0.25);
    EXPECT_EQ(harness.animator.clips()[1].seconds, 0.75);
    EXPECT_EQ(harness.step(0.75), "run");
}

TEST(Transitions, TriggerPersistsUntilConsumedOncePerLayer) {
    spec::Controller spec = make_single_layer_spec(
        {.states = {make_state("one", {{"two", {{"a"}, {"on"}}}}), make_state("two", {{"one", {{"a"}}}})}});
    spec.layers.push_back(spec.layers[0]);
    ControllerHarness harness(spec);
    EXPECT_EQ(harness.step(0.1, {{"a", 1}}), "one");
    EXPECT_EQ(harness.step(0.1, {{"on", 1}}), "two");
    EXPECT_EQ(harness.animator.status(1).state, "two");
    EXPECT_EQ(harness.step(0.1), "two");
}

TEST(Transitions, ExitTimeFiresOnCrossingAndRecursUpToOne) {
    const auto make_spec = [](double exit_time) {
        return make_single_layer_spec(
            {.states = {make_state("loop", {{.to = "end", .conditions = {{"on"}}, .exit_time = exit_time}}),
                        make_state("end")}});
    };
    ControllerHarness recurring_exit(make_spec(0.5));
    EXPECT_EQ(recurring_exit.step(0.75), "loop");
    EXPECT_EQ(recurring_exit.step(0.5, {{"on", 1}}), "loop");
    EXPECT_EQ(recurring_exit.step(0.5), "end");
    EXPECT_NEAR(recurring_exit.animator.status().cycles, 0.25, 1e-12);

    ControllerHarness missed_exit(make_spec(2.5));
    EXPECT_EQ(missed_exit.step(3), "loop");
    EXPECT_EQ(missed_exit.step(30, {{"on", 1}}), "loop");

    for (const double step : {1.0 / 60, double{1.0f / 60}}) {
        ControllerHarness frame_stepper(make_spec(1));
        for (int frame = 1; frame <= 60; ++frame)
            ASSERT_EQ(frame_stepper.step(step, {{"on", 1}}), frame < 60 ? "loop" : "end");
    }
}

TEST(Transitions, LongStepEqualsManyShortSteps) {
    const spec::Controller spec =
        make_single_layer_spec({.states = {make_state("one", {{.to = "two", .duration = 0.2, .exit_time = 0.7}}),
                                           make_state("two", {{.to = "one", .exit_time = 1}})}},
                               {{.name = "one", .events = {{"1", 0.1}}}, {"two", 0.5, {}, {{"2", 0}}}});
    ControllerHarness long_step(spec);
    ControllerHarness short_steps(spec);
    // Each round takes 0.7 + 0.5 s.
    EXPECT_EQ(long_step.step(4.4), "one>two");
    for (int step = 0; step < 440; ++step) short_steps.step(0.01);
    for (const ControllerHarness* harness : {&long_step, &short_steps}) {
        EXPECT_NEAR(harness->get_clip_weight("two"), 0.5, 1e-4);
        EXPECT_EQ(harness->events.substr(0, 2), "12");
    }
    EXPECT_EQ(long_step.events, short_steps.events);
}

TEST(Transitions, ExitTimePassedDuringFadeInStillFires) {
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("idle", {{"hit", {{"a"}}, 0.5}}),
                                           make_state("hit", {{.to = "idle", .exit_time = 0.9}})}},
                               {{"hit", 0.4, Wrap::once}}));
    EXPECT_EQ(harness.step(0.45, {{"a", 1}}), "idle>hit");
    EXPECT_EQ(harness.step(0.1), "idle");
}

TEST(Transitions, MutualTransitionsFireOncePerStep) {
    ControllerHarness harness(make_single_layer_spec(
        {.states = {make_state("one", {{"two", {{"on"}}}}), make_state("two", {{"one", {{"on"}}}})}}));
    EXPECT_EQ(harness.step(9, {{"on", 1}}), "two");
    EXPECT_EQ(harness.step(9), "one");
}

TEST(AnyState, HasPriorityAndRestartsOnlyWithToSelf) {
    const auto make_spec = [](bool to_self) {
        return make_single_layer_spec(
            {.states = {make_state("idle", {{"run", {{"on"}}}}), make_state("run"), make_state("hit")},
             .any_state = {{.to = "hit", .conditions = {{"on"}}, .to_self = to_self}}});
    };
    for (const bool to_self : {false, true}) {
        ControllerHarness harness(make_spec(to_self));
        EXPECT_EQ(harness.step(0.25, {{"on", 1}}), "hit");
        harness.step(0.25);
        EXPECT_EQ(harness.animator.status().cycles, to_self ? 0.25 : 0.5);
    }
}

TEST(SubMachines, RouteEntriesAndExitsByCondition) {
    const spec::Machine air{.name = "air",
                            .states = {make_state("jump", {{"", {{"b"}}}}), make_state("fall", {{"", {{"b"}}}})},
                            .entries = {{"fall", {{"y", less, 0}}}},
                            .exits = {{"roll", {{"x", greater, 1}}}}};
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("roll"), make_state("idle", {{"air", {{"a"}}}})},
                                .machines = {air},
                                .initial = "idle"}));
    EXPECT_EQ(harness.step(0.1, {{"a", 1}}), "air/jump");
    EXPECT_EQ(harness.step(0.1, {{"b", 1}}), "idle");
    EXPECT_EQ(harness.step(0.1, {{"a", 1}, {"y", -1}}), "air/fall");
    EXPECT_EQ(harness.step(0.1, {{"b", 1}, {"x", 2}}), "roll");
    harness.animator.cross_fade(harness.controller.find_state("fall").value(), 1);
    EXPECT_EQ(harness.step(0.1), "roll>air/fall");
}

TEST(SubMachines, EntryReadsParametersSetBeforeFirstStep) {
    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("idle"), make_state("sit")}, .entries = {{"sit", {{"on"}}}}}));
    EXPECT_EQ(harness.step(0, {{"on", 1}}), "sit");
}

/// While A fades to C, sets triggers for A to B (listed before), A to D (listed after) and C to E.
std::string run_interruption(Interruption interruption, bool ordered, const std::map<std::string, double>& triggers) {
    const spec::Transition running_transition{
        .to = "C", .conditions = {{"on"}}, .duration = 1, .interruption = interruption, .ordered = ordered};
    ControllerHarness harness(make_single_layer_spec(
        {.states = {make_state("A", {{"B", {{"a"}}, 1}, running_transition, {"D", {{"b"}}, 1}}), make_state("B"),
                    make_state("C", {{"E", {{"c"}}, 1}}), make_state("D"), make_state("E")}}));
    harness.step(0.5, {{"on", 1}});
    return harness.step(0.1, triggers);
}

TEST(Interruption, RespectsInterruptionModeAndOrder) {
    const std::map<std::string, double> all_triggers{{"a", 1}, {"b", 1}, {"c", 1}};
    EXPECT_EQ(run_interruption(Interruption::none, true, all_triggers), "A>C");
    EXPECT_EQ(run_interruption(Interruption::source, true, all_triggers), "A>B");
    EXPECT_EQ(run_interruption(Interruption::source, true, {{"b", 1}, {"c", 1}}), "A>C");
    EXPECT_EQ(run_interruption(Interruption::source, false, {{"b", 1}}), "A>D");
    EXPECT_EQ(run_interruption(Interruption::destination, true, all_triggers), "C>E");
    EXPECT_EQ(run_interruption(Interruption::source_then_destination, true, all_triggers), "A>B");
    EXPECT_EQ(run_interruption(Interruption::source_then_destination, true, {{"c", 1}}), "A>C");
    EXPECT_EQ(run_interruption(Interruption::source_then_destination, false, {{"c", 1}}), "C>E");
    EXPECT_EQ(run_interruption(Interruption::destination_then_source, true, all_triggers), "C>E");
    EXPECT_EQ(run_interruption(Interruption::destination_then_source, true, {{"a", 1}}), "A>B");
}

TEST(Interruption, KeepsWeightsContinuousWhenRepeated) {
    const std::array<std::string, 3> names{"a", "b", "c"};
    spec::Machine machine;
    for (const std::string& name : names) {
        machine.states.push_back(make_state(name));
        machine.any_state.push_back(
            {.to = name, .conditions = {{name}}, .duration = 1, .ordered = false, .to_self = true});
    }
    ControllerHarness harness(make_single_layer_spec(machine));
    Rng rng(1);
    const auto compute_weighted_times = [&] {
        std::array<glm::dvec2, 3> sums{};
        for (const auto [clip, weight, seconds] : harness.animator.clips())
            sums[clip] += glm::dvec2(1, seconds) * double{weight};
        return sums;
    };
    for (int iteration = 0; iteration < 200; ++iteration) {
        harness.step(rng.next_uniform(0.01, 0.2));
        const auto previous_times = compute_weighted_times();
        harness.step(0, {{names[rng.next_index(3)], 1}});
        for (size_t clip = 0; clip < 3; ++clip)
            ASSERT_LT(glm::distance(compute_weighted_times()[clip], previous_times[clip]), 1e-3) << iteration;
    }
}

TEST(TransitionTraces, ReportBlockingReasons) {
    ControllerHarness harness(make_single_layer_spec(
        {.states = {make_state("idle",
                               {{"run", {{"x", greater, 2}}}, {.to = "run", .exit_time = 0.5}, {"run", {{"a"}}}}),
                    make_state("run")},
         .any_state = {{"idle", {{"on", is_false}}}}}));
    std::vector<std::string> reasons;
    harness.animator.advance(
        0.1, [](const PassedEvent&) {}, [&](const TransitionTrace& trace) { reasons.push_back(trace.reason); });
    EXPECT_THAT(reasons, testing::ElementsAre(HasSubstr("already playing"), "x is 0, not greater than 2",
                                              HasSubstr("exit time of 0.5"), "a is not triggered"));
}

TEST(Controller, ErrorNamesLocationAndCause) {
    const spec::Motion coincident_tree{
        .blend = spec::Blend::freeform_cartesian, .x = "x", .y = "y", .children = {{"a"}, {"b"}}};
    const std::vector<std::pair<spec::Machine, std::string>> cases{
        {{.states = {make_state("idle", {{"rnu", {{"a"}}}}), make_state("runs"), make_state("run")}},
         R"(layer "base": state "idle": transition to "rnu": there is no state "rnu")"},
        {{.states = {make_state("idle", {{"idle", {{"onn"}}}})}}, R"(there is no parameter "onn"; did you mean "on"?)"},
        {{.states = {make_state("idle", {{"idle", {{"x"}}}})}}, R"("x" is a number; expected a comparison)"},
        {{.states = {make_state("idle", {{"idle", {{"on", less, 1}}}})}}, R"("on" is a bool)"},
        {{.states = {make_state("idle", {{"idle"}})}}, "the transition needs a condition or an exit time"},
        {{.states = {make_state("idle", {{"idle", {{"a"}}, -1}})}}, "duration is -1; expected 0 to 1e+06"},
        {{.states = {make_state("idle"), make_state("idle")}}, R"(there are two states or sub-machines "idle")"},
        {{.states = {{"move", coincident_tree}}}, R"(state "move": two children of a blend tree are at (0, 0))"},
        {{.machines = {{"p", {make_state("s")}}, {"q", {make_state("s")}}}, .initial = "s"},
         R"("s" could be "p/s" or "q/s")"},
    };
    for (const auto& [machine, message] : cases) {
        const Result<Controller> controller = Controller::create(make_single_layer_spec(machine));
        ASSERT_FALSE(controller) << message;
        EXPECT_THAT(controller.error().message, HasSubstr(message));
    }
}

}  // namespace
}  // namespace kineo::test

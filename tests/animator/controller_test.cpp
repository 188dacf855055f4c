// Listing the contents of a controller, and the codes of its errors.
#include <gmock/gmock.h>

#include "controller_harness.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using TargetKind = TransitionTarget::Kind;

/// States "idle" and "air/fall" in the first layer, and a second layer with no states.
spec::Controller make_nested_spec() {
    const spec::Machine air{.name = "air",
                            .states = {make_state("fall", {{.to = "", .exit_time = 0.75}})},
                            .entries = {{"fall", {{"on"}}}},
                            .exits = {{"idle", {{"b"}}}}};
    spec::Controller spec = make_single_layer_spec(
        {.states = {make_state("idle", {{"air", {{"y", spec::Test::less, -2}}}})},
         .machines = {air},
         .any_state = {{"fall", {{"a"}}}}},
        {{.name = "fall", .duration = 2, .events = {{"land", 1.5}}, .curves = {{"drag", {{0, 1}}}}}});
    spec.parameters[2].initial = 3;
    spec.layers.push_back({.name = "upper"});
    return spec;
}

TEST(ControllerListing, ReturnsParametersLayersStatesAndClips) {
    const Controller controller = create_controller(make_nested_spec());
    ASSERT_EQ(controller.get_parameters().size(), 7);
    EXPECT_THAT(controller.get_parameters()[2], FieldsAre("n", spec::Type::integer, 3));
    EXPECT_THAT(controller.get_curve_names(), ElementsAre("drag"));
    EXPECT_EQ(controller.get_layer_count(), 2);
    EXPECT_EQ(controller.get_layer_name(1), "upper");
    EXPECT_EQ(controller.get_state_count(0), 2);
    EXPECT_EQ(controller.get_state_count(1), 0);
    EXPECT_EQ(controller.get_state_path({0, 0}), "idle");
    EXPECT_EQ(controller.get_state_path(unwrap(controller.find_state("fall"))), "air/fall");

    ASSERT_EQ(controller.get_clip_count(), 2);
    EXPECT_EQ(controller.get_clip_name(0), "fall");
    EXPECT_EQ(controller.get_clip_timing(0)->duration, 2);
    EXPECT_THAT(controller.get_clip_timing(0)->events, ElementsAre(Event{"land", 1.5}));
}

TEST(ControllerListing, ResolvesTransitionTargets) {
    const StateGraph graph = create_controller(make_nested_spec()).make_state_graph();
    ASSERT_EQ(graph.states.size(), 2);
    ASSERT_EQ(graph.machines.size(), 2);
    EXPECT_THAT(graph.states[0].transitions.at(0).target, FieldsAre(TargetKind::entry, 1));
    EXPECT_THAT(graph.states[0].transitions.at(0).conditions, ElementsAre(FieldsAre("y", spec::Test::less, -2)));
    EXPECT_THAT(graph.states[1].transitions.at(0).target, FieldsAre(TargetKind::exit, 1));
    EXPECT_EQ(graph.states[1].transitions.at(0).exit_time, 0.75);
    EXPECT_THAT(graph.machines[0].default_target, FieldsAre(TargetKind::state, 0));
    EXPECT_EQ(graph.machines[1].path, "air");
    EXPECT_THAT(graph.machines[1].entries.at(0).target, FieldsAre(TargetKind::state, 1));
    EXPECT_THAT(graph.machines[1].exits.at(0).target, FieldsAre(TargetKind::state, 0));
    EXPECT_THAT(graph.any_state.at(0).target, FieldsAre(TargetKind::state, 1));
}

TEST(ControllerListing, ReturnsEmptyForOutOfRangeIndices) {
    const Controller controller = create_controller(make_nested_spec());
    EXPECT_EQ(controller.get_state_count(2), 0);
    EXPECT_EQ(controller.get_state_path({0, 2}), "");
    EXPECT_EQ(controller.get_state_path({2, 0}), "");
    EXPECT_EQ(controller.get_clip_timing(2), nullptr);
    EXPECT_TRUE(controller.make_state_graph(2).machines.empty());
}

TEST(ControllerErrors, KeepCodeThroughContext) {
    const auto get_transition_error = [](const spec::Transition& transition) {
        return Controller::create(make_single_layer_spec({.states = {make_state("idle", {transition})}})).error();
    };
    EXPECT_EQ(get_transition_error({"missing", {{"a"}}}).code, ErrorCode::not_found);
    EXPECT_EQ(get_transition_error({"idle", {{"missing"}}}).code, ErrorCode::not_found);
    EXPECT_THAT(get_transition_error({"idle", {{"a"}}, -1}),
                FieldsAre(R"(layer "base": state "idle": transition to "idle": duration is -1; expected 0 to 1e+06)",
                          ErrorCode::invalid_data));

    Animator animator(create_controller(make_nested_spec()));
    EXPECT_EQ(animator.set("missing").error().code, ErrorCode::not_found);
    EXPECT_EQ(animator.seek(0, 2).error().code, ErrorCode::invalid_argument);
}

TEST(ControllerTiming, MatchesPlayheadInEveryWrapModeAndDirection) {
    for (const Wrap wrap : {Wrap::once, Wrap::loop, Wrap::ping_pong}) {
        for (const double speed : {1.0, -1.0}) {
            const spec::State state{.name = "state", .motion = {"clip"}, .speed = speed};
            ControllerHarness harness(make_single_layer_spec({.states = {state}}, {{"clip", 2, wrap}}));
            Playhead playhead(2, {wrap, speed});
            for (int step = 0; step < 20; ++step) {
                harness.step(0.5);
                playhead.advance(0.5);
                ASSERT_EQ(harness.animator.clips()[0].seconds, playhead.get_seconds()) << speed << ", " << step;
            }
        }
    }
}

}  // namespace
}  // namespace kineo::test

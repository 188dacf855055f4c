#include <gmock/gmock.h>

#include "bake/sidecar.h"
#include "bake/test_models.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

/// Where the sliding triangle is in each frame.
std::vector<float> sample_planned_positions(const source::Model& model,
                                            const bake::PlanOptions& options = {.fps = 10}) {
    const Character character = cook_or_throw(model);
    const bake::PlannedClip clip = unwrap(bake::make_plan(character, options)).clips.at(0);
    std::vector<float> x_positions(clip.frame_count);
    for (uint32_t frame = 0; frame < x_positions.size(); ++frame) {
        x_positions[frame] = clip.sample_pose(character.skeleton, frame).get_joint(0).translation.x;
    }
    return x_positions;
}

TEST(BakePlan, SixFrameOneShotHasSixFramesWithItsFinalPose) {
    EXPECT_THAT(sample_planned_positions(make_sliding_triangle({0, 1, 2, 3, 4, 5})),
                Pointwise(FloatNear(1e-3f), {0, 1, 2, 3, 4, 5}));
}

TEST(BakePlan, LoopDoesNotRepeatItsFirstPose) {
    EXPECT_THAT(sample_planned_positions(make_sliding_triangle({0, 1, 2, 1, 0})),
                Pointwise(FloatNear(1e-3f), {0, 1, 2, 1}));
}

TEST(BakePlan, OneShotKeepsFinalFrameEqualToFirst) {
    EXPECT_THAT(sample_planned_positions(make_sliding_triangle({0, 1, 0}), {.fps = 10, .once = {.names = {"slide"}}}),
                Pointwise(FloatNear(1e-3f), {0, 1, 0}));
}

TEST(BakePlan, NamedWrapSelectionOverridesAll) {
    source::Model model = make_sliding_triangle({0, 1, 0});
    model.clips[0].wrap = Wrap::once;
    model.clips.push_back({.name = "still"});
    const Character character = cook_or_throw(model);
    const bake::Plan plan =
        unwrap(bake::make_plan(character, {.once = {.selects_all = true}, .loop = {.names = {"slide"}}}));
    EXPECT_EQ(plan.clips[0].timing.wrap, Wrap::loop);
    EXPECT_EQ(plan.clips[1].timing.wrap, Wrap::once);
    EXPECT_THAT(
        bake::make_plan(character, {.once = {.selects_all = true}, .loop = {.selects_all = true}}).error().message,
        HasSubstr("selected for both once and loop"));
    EXPECT_THAT(bake::make_plan(character, {.loop = {.names = {"run"}}}).error().message, HasSubstr("slide"));
}

TEST(BakePlan, ConcatenatesSelectedClipsWithIntegerStepCounts) {
    source::Model model = make_sliding_triangle({0, 1, 2, 3});
    model.clips.push_back({.name = "still"});
    const bake::Plan plan =
        unwrap(bake::make_plan(cook_or_throw(model), {.clips = {"still", "slide", "still"}, .fps = 12}));
    ASSERT_EQ(plan.clips.size(), 2);
    EXPECT_EQ(plan.clips[1].first_frame, 1);
    EXPECT_DOUBLE_EQ(plan.clips[1].fps, 4 / 0.3);
    EXPECT_EQ(plan.get_frame_count(), 6);
}

TEST(BakePlan, RejectsInvalidInput) {
    source::Model model = make_sliding_triangle({0, 1});
    const Character character = cook_or_throw(model);
    EXPECT_THAT(bake::make_plan(character, {.clips = {"run"}}).error().message, HasSubstr("slide"));
    EXPECT_THAT(bake::make_plan(character, {.sockets = {"hand"}}).error().message, HasSubstr("hand"));
    EXPECT_THAT(bake::make_plan(character, {.fps = 1e300}).error().message, HasSubstr("frames"));
    model.instances.clear();
    EXPECT_THAT(bake::make_plan(cook_or_throw(model)).error().message, HasSubstr("no mesh"));
}

TEST(BakeSidecar, KeepsNamesEventsSocketsAndRootMotion) {
    source::Model model = make_sliding_triangle({0, 1, 0});
    model.clips[0].name = "走 \"fast\"";
    model.clips[0].events = {{"step", 0.1}};
    model.clips[0].root_path = {Vec4(0), Vec4(0, 0, 3, 0.5f)};
    const Character character = cook_or_throw(model);
    const bake::Plan plan = unwrap(bake::make_plan(character, {.fps = 10, .sockets = {"root"}}));
    const bake::OutputFile file =
        bake::make_sidecar_file("a.json", bake::describe_clip(character.skeleton, plan, plan.clips[0]));

    const bake::Sidecar clip = bake::Sidecar::parse(file.bytes);
    EXPECT_EQ(clip["name"], "走 \"fast\"");
    EXPECT_EQ(clip["events"].dump(), R"([{"name":"step","time":0.1,"frame":1}])");
    EXPECT_EQ(clip["root_motion"].dump(), "[[0.0,0.0,0.0,0.0],[0.0,0.0,1.5,0.25],[0.0,0.0,3.0,0.5]]");
    EXPECT_NEAR(clip["sockets"]["root"][1][3].get<double>(), 1, 1e-3);
}

}  // namespace
}  // namespace kineo::test

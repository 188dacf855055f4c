#include <gmock/gmock.h>

#include "bake/test_models.h"
#include "bake/textures/bake_decoder.h"
#include "kineo/bake/textures.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

/// The largest distance of the decoded `textures` from the runtime, at 1,001 times in the first clip.
float measure_decoded_error(const Character& character, const bake::TextureBake& textures) {
    const auto read_file = [&](std::string_view name) {
        return std::ranges::find(textures.files, name, &bake::OutputFile::name)->bytes;
    };
    const bake::BakeDecoder decoder(textures.files.back().name, read_file);
    Pose pose(character.skeleton);
    float max_error = 0;
    for (const double phase : make_sample_times(1, 1001)) {
        sample(character.clips[0], phase * character.clips[0].get_duration(), pose);
        const std::vector<Vec3> expected = compute_deformed_positions(character, pose);
        for (size_t vertex = 0; vertex < expected.size(); ++vertex) {
            const Vec3 decoded = decoder.decode_vertex(0, static_cast<float>(phase), vertex).position;
            max_error = std::max(max_error, glm::distance(decoded, expected[vertex]));
        }
    }
    return max_error;
}

void expect_error_within(const source::Model& model, float max_error) {
    const Character character = cook_or_throw(model);
    const bake::Plan plan = unwrap(bake::make_plan(character));
    EXPECT_THAT(plan.warnings, IsEmpty());
    EXPECT_LE(measure_decoded_error(character, unwrap(bake::bake_bones(character, plan, "a"))), max_error);
    EXPECT_LE(measure_decoded_error(character, unwrap(bake::bake_vat(character, plan, "a"))), max_error);
}

// A vertex at radius r that makes a turn in n steps is r (1 - cos(pi / n)) from the middle of each chord.

TEST(BakeFrameRates, SelectsLowestRateWithinErrorBound) {
    source::Model model = make_spinning_triangle(1.5f);
    model.clips.push_back({.name = "still", .duration = 1});
    const Character character = cook_or_throw(model);
    // 1.3 mm in 75 steps, and 0.91 mm in 90.
    const bake::Plan plan = unwrap(bake::make_plan(character));
    EXPECT_EQ(plan.clips[0].step_count, 90);
    EXPECT_EQ(plan.clips[1].step_count, 30);
    EXPECT_EQ(plan.clips[1].first_frame, 90);
    // 8.2 mm in 30 steps, and 3.2 mm in 48.
    EXPECT_EQ(unwrap(bake::make_plan(character, {.max_error = 0.004f})).clips[0].step_count, 48);
    EXPECT_EQ(unwrap(bake::make_plan(character, {.fps = 10, .max_error = 0.004f})).clips[0].step_count, 10);
    expect_error_within(model, 0.001f);
}

TEST(BakeFrameRates, DefaultBoundGrowsWithALargeModel) {
    const bake::Plan plan = unwrap(bake::make_plan(cook_or_throw(make_spinning_triangle(100))));
    EXPECT_FLOAT_EQ(plan.max_error.value_or(0), 0.05f);
    // 53 mm in 96 steps, 49 mm in 100, which leaves no margin, and 34 mm in 120.
    EXPECT_EQ(plan.clips[0].step_count, 120);
}

TEST(BakeFrameRates, AlignsFramesWithKeysAt24Fps) {
    source::Model model = make_sliding_triangle({0});
    source::Curve<glm::dvec3>& curve = model.clips[0].node_tracks[0].translation;
    for (int key = 1; key <= 24; ++key) curve.add(key / 24.0, {key % 2, 0, 0});
    model.clips[0].duration = 1;
    EXPECT_EQ(unwrap(bake::make_plan(cook_or_throw(model))).clips[0].step_count, 48);
    expect_error_within(model, 0.001f);
}

TEST(BakeFrameRates, BoundHoldsAtKeysThatAreNotHalfwayBetweenFrames) {
    source::Model model = make_sliding_triangle({0});
    source::Curve<glm::dvec3>& curve = model.clips[0].node_tracks[0].translation;
    // At 30 fps, this spike is in the first half of a step.
    curve.add(1 / 120.0, {0.1, 0, 0});
    curve.add(2 / 120.0, {0, 0, 0});
    model.clips[0].duration = 1;
    expect_error_within(model, 0.001f);
}

TEST(BakeFrameRates, BoundHoldsForAMorphOnAScalingJoint) {
    // The vertex is at scale * weight, which is constant at the keys, while a bone texture interpolates each factor.
    source::Model model = make_spinning_triangle(0.01f);
    model.meshes[0].positions[2].y = 0.01f;
    model.meshes[0].morphs.push_back({.name = "spike", .vertices = {0}, .positions = {{0, 0, 1}}});
    source::Clip& clip = model.clips[0];
    clip.node_tracks = {{}};
    source::MorphTrack& track = clip.morph_tracks.emplace_back();
    for (int key = 0; key <= 240; ++key) {
        const double scale = 1.5 + 0.5 * std::cos(6 * std::numbers::pi * key / 240);
        clip.node_tracks[0].scale.add(key / 240.0, glm::dvec3(scale));
        track.weight.add(key / 240.0, 1 / scale);
    }
    expect_error_within(model, 0.001f);
}

TEST(BakeFrameRates, LoopKeepsFinalFrameWhenSeamExceedsBound) {
    expect_error_within(make_sliding_triangle({0, 1, 0.005}), 0.001f);
}

TEST(BakeFrameRates, DiscontinuityIsReportedAndDoesNotRaiseTheRate) {
    source::Model model = make_sliding_triangle({0, 0, 1, 1});
    model.clips[0].node_tracks[0].translation.interpolation = source::Interpolation::step;
    const bake::Plan plan = unwrap(bake::make_plan(cook_or_throw(model)));
    EXPECT_EQ(plan.clips[0].step_count, 9);
    EXPECT_THAT(plan.warnings, ElementsAre(AllOf(HasSubstr("clip \"slide\""), HasSubstr("discontinuous"))));
}

TEST(BakeFrameRates, MotionTooFastForTheHighestRateIsReported) {
    source::Model model = make_spinning_triangle(1);
    add_spin_clip(model, "blur", 20);
    const bake::Plan plan = unwrap(bake::make_plan(cook_or_throw(model)));
    EXPECT_EQ(plan.clips[1].step_count, 480);
    // A turn in 24 steps.
    EXPECT_THAT(plan.warnings, ElementsAre(AllOf(HasSubstr("1 of 2 clips, and is 8.6 mm in clip \"blur\""),
                                                 HasSubstr("limited to 480 fps"))));
}

TEST(BakeFrameRates, TextureHeightLimitsRates) {
    source::Model model = make_spinning_triangle(1.5f);
    for (int copy = 1; copy < 200; ++copy) add_spin_clip(model, "spin", 1);
    const Character character = cook_or_throw(model);
    const bake::Plan plan = unwrap(bake::make_plan(character));
    // 200 clips of 90 frames exceed 16,384 rows, and 75 is the next lower rate.
    EXPECT_EQ(plan.get_frame_count(), 200 * 75);
    EXPECT_THAT(plan.warnings, ElementsAre(AllOf(HasSubstr("1.3 mm"), HasSubstr("16384 frames"))));
    EXPECT_TRUE(bake::bake_vat(character, plan, "a"));
}

TEST(BakeFrameRates, InvalidBoundIsAnError) {
    for (const float max_error : {0.0f, -1.0f, NAN, INFINITY}) {
        EXPECT_THAT(bake::make_plan(cook_or_throw(make_spinning_triangle(1)), {.max_error = max_error}).error().message,
                    HasSubstr("max_error"));
        EXPECT_EQ(bake::make_plan(cook_or_throw(make_spinning_triangle(1)), {.max_error = max_error}).error().code,
                  ErrorCode::invalid_argument);
    }
}

}  // namespace
}  // namespace kineo::test

#include <cmath>
#include <numbers>

#include "kineo/runtime.h"
#include "skeletal/packed_clip.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

using source::Interpolation;

KINEO_SUITE_ON_EVERY_TARGET(CookedClip);

constexpr double default_bound = 0.0001;

/// A joint with another a metre away, and one clip of `track` on the first.
source::Model make_two_joint_model(const source::NodeTrack& track, double duration, double frame_rate = 0) {
    source::Model model;
    model.add_joint("tip", model.add_joint("pivot"), {.translation = {1, 0, 0}});
    model.clips.push_back({.duration = duration, .node_tracks = {track}, .frame_rate = frame_rate});
    return model;
}

double measure_max_error(const source::Model& model, size_t count, const CookOptions& options = {}) {
    return compute_max_clip_error(model, cook_or_throw(model, options), 0,
                                  make_sample_times(model.clips[0].duration, count));
}

Vec3 sample_pivot_position(const Character& character, double seconds) {
    Pose pose(character.skeleton);
    sample(character.clips[0], seconds, pose);
    return pose.get_joint(0).translation;
}

uint32_t get_sample_count(const Clip& clip) {
    return clip.get_packed().times.last_interval + 2;
}

glm::dquat rotate_about_y(double radians) {
    return glm::angleAxis(radians, glm::dvec3(0, 1, 0));
}

/// Eases in and out of every frame, so that straight lines between frames are centimetres off.
source::NodeTrack make_eased_track() {
    source::NodeTrack track{.translation = {Interpolation::cubic}};
    for (int frame = 0; frame <= 30; ++frame) track.translation.add(frame / 30.0, {0.1 * frame, 0, 0}, {}, {});
    return track;
}

TEST_P(CookedClip, StaysWithinTheBoundOnAndBetweenKeys) {
    for (const size_t joint_count : {1, 7, 16, 17, 45, 70}) {
        Rng rng(static_cast<uint32_t>(joint_count));
        source::Model model = make_random_rig({.joint_count = joint_count}, rng);
        add_random_mesh(model, 200, 4, joint_count % 2 == 0 ? 0 : 20, rng);
        model.clips = {make_random_clip(model, rng)};
        EXPECT_LE(measure_max_error(model, 211), default_bound) << joint_count;
    }
}

TEST_P(CookedClip, MeetsErrorBoundWithThousandJoints) {
    Rng rng(6);
    source::Model model = make_random_rig({.joint_count = 1000, .max_parent_distance = 100}, rng);
    model.clips = {make_random_clip(model, rng)};
    EXPECT_LE(measure_max_error(model, 47), default_bound);
}

TEST_P(CookedClip, MeetsFloatPrecisionOverKilometerTranslation) {
    source::NodeTrack track;
    for (int frame = 0; frame <= 3000; ++frame) {
        track.translation.add(frame / 30.0, {frame / 3.0, 0.1 * std::sin(frame / 3.0), -frame / 7.0});
    }
    const source::Model model = make_two_joint_model(track, 100);
    const Character character = cook_or_throw(model);
    EXPECT_LE(compute_max_clip_error(model, character, 0, make_sample_times(15, 1999)), default_bound);
    const double float_spacing_at_kilometer = 0x1p-14;
    EXPECT_LE(compute_max_clip_error(model, character, 0, make_sample_times(100, 1999)),
              default_bound + float_spacing_at_kilometer);
}

TEST(LargeTranslation, AddsFewBitsToOtherTracks) {
    const auto measure_clip_bytes = [](double distance) {
        Rng rng(1);
        source::Model model = make_random_rig({.joint_count = 20, .has_scale = false}, rng);
        source::Clip& clip = model.clips.emplace_back(source::Clip{.duration = 20, .frame_rate = 30});
        for (uint32_t joint = 0; joint < model.nodes.size(); ++joint) {
            source::NodeTrack& track = clip.node_tracks.emplace_back(source::NodeTrack{joint});
            for (int frame = 0; frame <= 600; ++frame) {
                track.rotation.add(frame / 30.0, rng.next_rotation(0.02));
                if (joint == 0) track.translation.add(frame / 30.0, rng.next_vector(0.1) + distance * frame / 600);
            }
        }
        return static_cast<double>(cook_or_throw(model).clips[0].size_bytes());
    };
    // A rotation takes about 12 bits a component here, and 24 at its finest step.
    const double baseline_bytes = measure_clip_bytes(10);
    for (const double distance : {600, 5000}) EXPECT_LT(measure_clip_bytes(distance), 1.3 * baseline_bytes) << distance;
}

TEST_P(CookedClip, MeetsErrorBoundForLargeRotations) {
    source::NodeTrack track;
    for (int key = 0; key <= 9; ++key) track.rotation.add(key * 0.5, rotate_about_y(key * 3.0));
    EXPECT_LE(measure_max_error(make_two_joint_model(track, 4.5), 1999), default_bound);
}

TEST_P(CookedClip, MeetsErrorBoundForCubicAndNonUniformKeys) {
    source::NodeTrack track{.translation = {Interpolation::cubic}};
    track.translation.add(0.113, {0, 0, 0}, {}, {5, 0, 0});
    track.translation.add(0.7, {0, 1, 0}, {0, -3, 0}, {0, 0, 4});
    track.translation.add(2.9, {0, 1, 0}, {0, 0, 4}, {});
    for (const double time : {0.05, 0.31, 0.3101, 1.77})
        track.scale.add(time, glm::dvec3(1 + std::fmod(time * 7919, 0.01)));
    EXPECT_LE(measure_max_error(make_two_joint_model(track, 2), 4001), default_bound);
}

TEST_P(CookedClip, PreservesStepDiscontinuities) {
    source::NodeTrack track{.translation = {Interpolation::step}};
    for (const double time : {0.0, 0.25, 0.2500001, 0.7, 1.0})
        track.translation.add(time, {track.translation.times.size(), 0, 0});
    const Character character = cook_or_throw(make_two_joint_model(track, 1));
    const std::vector<std::pair<double, double>> expected{
        {0, 0}, {0.2499999, 0}, {0.25, 1}, {0.2500001, 2}, {0.6999999, 2}, {0.7, 3}, {0.9999999, 3}, {1, 4}};
    for (const auto& [time, x] : expected)
        EXPECT_TRUE(is_near(sample_pivot_position(character, time), {x, 0, 0}, default_bound)) << time;
}

TEST_P(CookedClip, PreservesDiscontinuityAtCoincidentKeys) {
    source::NodeTrack track;
    for (const auto& [time, x] : {std::pair(0.0, 0.0), {1.0, 1.0}, {1.0, 5.0}, {2.0, 7.0}})
        track.translation.add(time, {x, 0, 0});
    const Character character = cook_or_throw(make_two_joint_model(track, 2));
    EXPECT_TRUE(is_near(sample_pivot_position(character, 0.999), {0.999, 0, 0}, default_bound));
    EXPECT_TRUE(is_near(sample_pivot_position(character, 1), {5, 0, 0}, default_bound));
    EXPECT_TRUE(is_near(sample_pivot_position(character, 1.5), {6, 0, 0}, default_bound));
}

TEST_P(CookedClip, ClampsTime) {
    const Character character = cook_or_throw(make_two_joint_model(make_eased_track(), 1));
    for (const double time : {-1.0, -HUGE_VAL, std::nan("")})
        EXPECT_TRUE(is_near(sample_pivot_position(character, time), {0, 0, 0}, default_bound));
    for (const double time : {1.0, 1e300, HUGE_VAL})
        EXPECT_TRUE(is_near(sample_pivot_position(character, time), {3, 0, 0}, default_bound));
}

TEST_P(CookedClip, SamplesClipWithZeroDurationOrNoTracks) {
    source::NodeTrack track;
    track.translation.add(0, {1, 2, 3});
    track.translation.add(1, {4, 5, 6});
    EXPECT_TRUE(is_near(sample_pivot_position(cook_or_throw(make_two_joint_model(track, 0)), 0.5), {1, 2, 3}));
    EXPECT_TRUE(is_near(sample_pivot_position(cook_or_throw(make_two_joint_model({}, 1)), 0.5), {0, 0, 0}));
}

TEST(ClipBounds, ApplySeparatelyOnAndBetweenFrames) {
    const source::Model model = make_two_joint_model(make_eased_track(), 1, 30);
    EXPECT_LE(measure_max_error(model, 31), default_bound);
    EXPECT_LE(measure_max_error(model, 1999), 0.0005);
    EXPECT_LE(measure_max_error(model, 1999, {.max_error_between_frames = 0}), default_bound);

    const CookOptions frames_only_options{.max_error_between_frames = INFINITY};
    EXPECT_LE(measure_max_error(model, 31, frames_only_options), default_bound);
    // A smoothstep is at most sqrt(3) / 18 from its chord.
    EXPECT_NEAR(measure_max_error(model, 1999, frames_only_options), 0.1 * std::numbers::sqrt3 / 18, default_bound);
}

TEST(ClipBounds, ScaleWithModelSize) {
    source::NodeTrack track;
    for (int key = 0; key <= 30; ++key) track.rotation.add(key / 30.0, rotate_about_y(std::sin(key / 5.0)));
    source::Model model = make_two_joint_model(track, 1);
    model.nodes[1].rest.translation = {0.01, 0, 0};
    EXPECT_LE(measure_max_error(model, 499), 0.0002 * 0.01);
}

TEST(ClipBounds, LargerBoundReducesSize) {
    Rng rng(7);
    source::Model model = make_random_rig({}, rng);
    model.clips = {make_random_clip(model, rng)};
    size_t previous_size = SIZE_MAX;
    for (const double bound : {1e-5, 1e-4, 1e-3, 1e-2}) {
        const Character character = cook_or_throw(model, {.max_error = bound});
        EXPECT_LE(compute_max_clip_error(model, character, 0, make_sample_times(1, 211)), bound);
        EXPECT_LT(character.clips[0].size_bytes(), previous_size);
        previous_size = character.clips[0].size_bytes();
    }
    const Result<Character> result = cook(model, {.max_error = 0});
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().message, "max_error is 0; expected a finite number above 0");
    EXPECT_EQ(result.error().code, ErrorCode::invalid_argument);
}

/// Joints 10 cm apart, each swaying about every axis for two seconds.
source::Model make_oscillating_chain(uint32_t joint_count) {
    source::Model model;
    source::Clip& clip = model.clips.emplace_back(source::Clip{.duration = 2, .frame_rate = 30});
    for (uint32_t joint = 0; joint < joint_count; ++joint) {
        model.add_joint(std::to_string(joint), joint > 0 ? std::optional(joint - 1) : std::nullopt,
                        {.translation = {0, 0.1, 0}});
        source::NodeTrack& track = clip.node_tracks.emplace_back(source::NodeTrack{joint});
        for (int frame = 0; frame <= 60; ++frame) {
            track.rotation.add(frame / 30.0, glm::dquat(0.1 * glm::sin(glm::dvec3(1, 2, 3) * (joint + frame / 20.0))));
        }
    }
    return model;
}

TEST(ClipSize, CompensatesAncestorError) {
    // Without correction, the errors of a chain four times as long need steps finer by 4 for the length and by 2 for
    // the number of joints: 3 bits.
    const auto measure_bits_per_component = [](uint32_t joint_count) {
        const source::Model model = make_oscillating_chain(joint_count);
        const Character character = cook_or_throw(model, {.max_error_between_frames = INFINITY});
        EXPECT_LE(compute_max_clip_error(model, character, 0, make_sample_times(2, 241)), default_bound);
        return 8.0 * static_cast<double>(character.clips[0].size_bytes()) / (joint_count * 3 * 61);
    };
    EXPECT_LT(measure_bits_per_component(32) - measure_bits_per_component(8), 1.5);
}

TEST(ClipBounds, PreserveRotationUnderZeroScaleParent) {
    source::Model model = make_oscillating_chain(4);
    source::Curve<glm::dvec3>& scale = model.clips[0].node_tracks[1].scale;
    for (const auto& [time, size] : {std::pair(0.0, 1.0), {0.5, 1e-6}, {1.0, 1e-6}, {1.5, 0.0}, {2.0, 1.0}})
        scale.add(time, glm::dvec3(size));
    const Character character = cook_or_throw(model, {.max_error_between_frames = 0});
    EXPECT_LE(compute_max_clip_error(model, character, 0, make_sample_times(2, 241)), default_bound);

    Pose pose(character.skeleton);
    for (const double time : make_sample_times(2, 61)) {
        sample(character.clips[0], time, pose);
        const glm::dquat exact = model.clips[0].node_tracks[2].rotation.evaluate(time);
        EXPECT_GT(std::abs(glm::dot(glm::dquat(pose.get_joint(2).rotation), exact)), std::cos(glm::radians(1.0)))
            << time;
    }
}

TEST(ClipSamples, CountIsNearOptimalForParabola) {
    // A chord of `h` seconds is `gravity * h^2 / 8` from a fall.
    constexpr double gravity = 9.8;
    source::NodeTrack track{.translation = {Interpolation::cubic}};
    track.translation.add(0, {0, 0, 0}, {}, {});
    track.translation.add(1, {0, -gravity / 2, 0}, {0, -gravity, 0}, {});
    const CookOptions options{.max_error = 1e-5, .max_error_between_frames = 1e-3};
    const source::Model model = make_two_joint_model(track, 1, 1);
    EXPECT_LE(measure_max_error(model, 1999, options), 1e-3);
    EXPECT_LE(get_sample_count(cook_or_throw(model, options).clips[0]), 1.2 * std::sqrt(gravity / 8 / 1e-3));
}

TEST(ClipSamples, CountIsReducedForLowFrequencyClip) {
    // A centimetre's sway at one radian a second is 0.013 mm from a chord of a tenth of a second.
    source::NodeTrack track;
    for (int frame = 0; frame <= 600; ++frame)
        track.rotation.add(frame / 60.0, rotate_about_y(0.01 * std::sin(frame / 60.0)));
    const source::Model model = make_two_joint_model(track, 10, 60);
    EXPECT_LE(get_sample_count(cook_or_throw(model).clips[0]), 101);
    EXPECT_LE(measure_max_error(model, 4001), default_bound);
}

TEST(ClipSamples, CoincideWithLinearKeys) {
    source::NodeTrack track;
    for (const double time : {0.0, 0.013, 0.4, 0.47, 2.9, 3.0})
        track.translation.add(time, {track.translation.times.size() % 2, 0, 0});
    EXPECT_EQ(get_sample_count(cook_or_throw(make_two_joint_model(track, 3)).clips[0]), 6);
}

TEST(ClipSize, IsUnchangedForRotationsNear180Degrees) {
    const auto measure_bytes_around_angle = [](double radians) {
        source::NodeTrack track;
        for (int key = 0; key <= 300; ++key)
            track.rotation.add(key / 30.0, rotate_about_y(radians + 0.01 * std::sin(key)));
        return cook_or_throw(make_two_joint_model(track, 10)).clips[0].size_bytes();
    };
    const size_t one_byte_per_frame = 301;
    EXPECT_LE(measure_bytes_around_angle(std::numbers::pi), measure_bytes_around_angle(0) + one_byte_per_frame);
}

}  // namespace
}  // namespace kineo::test

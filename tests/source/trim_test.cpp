#include "source/trim.h"

#include <gtest/gtest.h>

#include "source/geometry.h"

namespace kineo::source {
namespace {

/// Three seconds, with keys from 0.5 to 2.5 s and a jump at 2 s.
Clip make_clip(Interpolation interpolation) {
    NodeTrack track{.translation = {interpolation}, .rotation = {interpolation}};
    double value = 0;
    for (const double time : {0.5, 1.0, 2.0, 2.0, 2.5}) {
        value = 1 - 0.7 * value;
        const glm::dquat rotation = glm::angleAxis(value, up_axis);
        if (interpolation == Interpolation::cubic) {
            track.translation.add(time, glm::dvec3(value), glm::dvec3(time), glm::dvec3(-value));
            track.rotation.add(time, rotation, glm::dquat(0, 1, 0, 0), glm::dquat(0, 0, 0, value));
        } else {
            track.translation.add(time, glm::dvec3(value));
            track.rotation.add(time, rotation);
        }
    }
    return {.duration = 3, .node_tracks = {track}, .events = {{"early", 0.25}, {"late", 1.5}}};
}

void expect_same_pose(const Clip& actual, double actual_seconds, const Clip& expected, double expected_seconds) {
    const NodeTrack& first = actual.node_tracks.at(0);
    const NodeTrack& second = expected.node_tracks.at(0);
    EXPECT_NEAR(first.translation.evaluate(actual_seconds).x, second.translation.evaluate(expected_seconds).x, 1e-12)
        << actual_seconds;
    EXPECT_LT(
        compute_angle_between(first.rotation.evaluate(actual_seconds), second.rotation.evaluate(expected_seconds)),
        1e-7)
        << actual_seconds;
}

using TrimClip = testing::TestWithParam<Interpolation>;
INSTANTIATE_TEST_SUITE_P(Curves, TrimClip,
                         testing::Values(Interpolation::step, Interpolation::linear, Interpolation::cubic));

TEST_P(TrimClip, PreservesCurveValues) {
    const Clip clip = make_clip(GetParam());
    for (const auto& [start, end] : {std::pair(0.75, 2.25), {1.0, 2.0}, {-1.0, 4.0}, {1.25, 1.25}, {3.5, 4.0}}) {
        const Clip trimmed = trim_clip(clip, start, end);
        EXPECT_EQ(trimmed.duration, end - start);
        for (int step = 0; step <= 64; ++step) {
            const double seconds = trimmed.duration * step / 64;
            expect_same_pose(trimmed, seconds, clip, start + seconds);
        }
    }
    EXPECT_EQ(trim_clip(clip, 1, 2).events, (std::vector<Event>{{"late", 0.5}}));
}

TEST_P(TrimClip, OffsetsCyclePhase) {
    const Clip clip = make_clip(GetParam());
    const Clip rotated = rotate_clip(clip, 0.75);
    for (int step = 0; step <= 48; ++step)
        expect_same_pose(rotated, step / 16.0, clip, std::fmod(step / 16.0 + 0.75, 3));
    EXPECT_EQ(rotated.events, (std::vector<Event>{{"early", 2.5}, {"late", 0.75}}));
}

}  // namespace
}  // namespace kineo::source

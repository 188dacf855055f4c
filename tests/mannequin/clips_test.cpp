#include <gmock/gmock.h>

#include <cmath>

#include "kineo/source/evaluate.h"
#include "mannequin_model.h"

namespace kineo::test {
namespace {

struct ClipCase {
    const char* name;
    size_t index;
    double speed = 0;
};

constexpr ClipCase walk{"walk", 1, mannequin::walk_speed};
constexpr ClipCase run{"run", 2, mannequin::run_speed};

int get_frame_count(const ClipCase& clip) {
    return static_cast<int>(std::lround(get_mannequin().clips.at(clip.index).duration * 30));
}

source::Pose evaluate_frame(const ClipCase& clip, double frame) {
    return source::evaluate_pose(get_mannequin(), get_mannequin().clips.at(clip.index), frame / 30);
}

/// The vertices of the left shoe (1) or the right (-1), with the figure carried along at the clip's speed.
std::vector<glm::dvec3> compute_shoe_vertices(const ClipCase& clip, double frame, float side) {
    const source::Pose pose = evaluate_frame(clip, frame);
    const auto posed_vertices = source::compute_deformed_positions(
        get_mannequin(), 0, pose, source::compute_world_matrices(get_mannequin(), pose));
    std::vector<glm::dvec3> points;
    for (size_t vertex = 0; vertex < posed_vertices.size(); ++vertex) {
        const Vec3 rest = get_mannequin().meshes[0].positions[vertex];
        if (rest.y > 0.1f || rest.x * side < 0) continue;
        points.push_back(posed_vertices[vertex] + glm::dvec3(0, 0, clip.speed * frame / 30));
    }
    return points;
}

double compute_clearance(const ClipCase& clip, double frame, float side) {
    return std::ranges::min(compute_shoe_vertices(clip, frame, side), {}, [](glm::dvec3 point) { return point.y; }).y;
}

double compute_clearance(const ClipCase& clip, double frame) {
    return std::min(compute_clearance(clip, frame, 1), compute_clearance(clip, frame, -1));
}

constexpr double contact_tolerance = 1e-5;

class MannequinClip : public testing::TestWithParam<ClipCase> {};

INSTANTIATE_TEST_SUITE_P(All, MannequinClip,
                         testing::Values(ClipCase{"idle", 0}, walk, run, ClipCase{"wave", 3}, ClipCase{"dance", 4}),
                         [](const auto& test) { return test.param.name; });

template <class T>
void expect_closed_loop(const source::Curve<T>& curve, int frame_count) {
    if (curve.empty()) return;
    EXPECT_EQ(curve.interpolation, source::Interpolation::linear);
    ASSERT_EQ(curve.times.size(), frame_count + 1);
    for (int frame = 0; frame <= frame_count; ++frame) EXPECT_DOUBLE_EQ(curve.times[frame], frame / 30.0);
    EXPECT_TRUE(curve.values.front() == curve.values.back());
}

TEST_P(MannequinClip, IsAClosedLoopOfLinearKeys) {
    const source::Clip& clip = get_mannequin().clips.at(GetParam().index);
    EXPECT_EQ(clip.name, GetParam().name);
    EXPECT_GE(clip.node_tracks.size(), 50);
    for (const source::NodeTrack& track : clip.node_tracks) {
        expect_closed_loop(track.translation, get_frame_count(GetParam()));
        expect_closed_loop(track.rotation, get_frame_count(GetParam()));
    }
    for (const source::MorphTrack& track : clip.morph_tracks)
        expect_closed_loop(track.weight, get_frame_count(GetParam()));
}

TEST_P(MannequinClip, AngularVelocityIsBounded) {
    ASSERT_FALSE(get_mannequin().clips.at(GetParam().index).node_tracks.empty());
    for (const source::NodeTrack& track : get_mannequin().clips.at(GetParam().index).node_tracks) {
        const std::vector<glm::dquat>& keys = track.rotation.values;
        for (size_t key = 1; key < keys.size(); ++key) {
            // A sprinter's knee turns about 1,000 degrees a second.
            const double degrees = glm::degrees(2 * std::acos(std::min(glm::dot(keys[key - 1], keys[key]), 1.0)));
            EXPECT_LT(degrees * 30, 1000) << get_mannequin().nodes[track.node].name << ", key " << key;
        }
    }
}

TEST_P(MannequinClip, FeetDoNotPenetrateGround) {
    for (int frame = 0; frame < get_frame_count(GetParam()); ++frame) {
        EXPECT_GT(compute_clearance(GetParam(), frame), -contact_tolerance) << frame;
        // Between keys, a leg's joints turn evenly and so the foot swings on a slight arc.
        EXPECT_GT(compute_clearance(GetParam(), frame + 0.5), -0.005) << frame;
    }
}

TEST_P(MannequinClip, ContactVerticesDoNotSlide) {
    int contact_count = 0;
    for (const float side : {1.0f, -1.0f}) {
        std::vector<glm::dvec3> previous_vertices = compute_shoe_vertices(GetParam(), 0, side);
        for (int frame = 1; frame <= get_frame_count(GetParam()); ++frame) {
            const std::vector<glm::dvec3> current_vertices = compute_shoe_vertices(GetParam(), frame, side);
            for (size_t index = 0; index < current_vertices.size(); ++index) {
                if (std::max(previous_vertices[index].y, current_vertices[index].y) > contact_tolerance) continue;
                ++contact_count;
                EXPECT_LT(glm::distance(previous_vertices[index], current_vertices[index]), 0.001) << frame;
            }
            previous_vertices = current_vertices;
        }
    }
    EXPECT_GT(contact_count, get_frame_count(GetParam()));
}

TEST_P(MannequinClip, OnlyRunHasAirborneFrames) {
    int airborne_frame_count = 0;
    for (int frame = 0; frame < get_frame_count(GetParam()); ++frame) {
        airborne_frame_count += compute_clearance(GetParam(), frame) > contact_tolerance ? 1 : 0;
    }
    if (GetParam().index == run.index) {
        EXPECT_GE(airborne_frame_count, 4);
    } else {
        EXPECT_EQ(airborne_frame_count, 0);
    }
}

TEST(MannequinGaits, HeelStrikesAtPhaseZeroAndHalf) {
    for (const ClipCase& gait : {walk, run}) {
        for (const auto& [side, frame] : {std::pair{1.0f, 0}, {-1.0f, get_frame_count(gait) / 2}}) {
            SCOPED_TRACE(testing::Message() << gait.name << ", frame " << frame);
            EXPECT_GT(compute_clearance(gait, (frame + get_frame_count(gait) - 1) % get_frame_count(gait), side),
                      0.001);
            const std::vector<glm::dvec3> points = compute_shoe_vertices(gait, frame, side);
            const glm::dvec3 lowest_vertex = std::ranges::min(points, {}, [](glm::dvec3 point) { return point.y; });
            const glm::dvec3 tip = std::ranges::max(points, {}, [](glm::dvec3 point) { return point.z; });
            EXPECT_NEAR(lowest_vertex.y, 0, contact_tolerance);
            EXPECT_GT(tip.z - lowest_vertex.z, 0.25);
        }
    }
}

TEST(MannequinGaits, ChestCounterRotatesPelvisWithStableHead) {
    for (const ClipCase& gait : {walk, run}) {
        const auto get_forward_axis = [&](const char* joint, int frame) {
            return glm::dvec3(
                source::compute_world_matrices(get_mannequin(), evaluate_frame(gait, frame))[find_joint(joint)][2]);
        };
        EXPECT_LT(get_forward_axis("Hips", 0).x, -0.05);
        EXPECT_GT(get_forward_axis("Spine2", 0).x, 0.05);
        for (int frame = 0; frame < get_frame_count(gait); ++frame) {
            EXPECT_GT(get_forward_axis("Head", frame).z, std::cos(glm::radians(5.0)));
        }
    }
}

TEST(MannequinFace, WaveClipAnimatesBothMorphs) {
    const source::Clip& wave = get_mannequin().clips.at(3);
    ASSERT_EQ(wave.morph_tracks.size(), 2);
    for (const source::MorphTrack& track : wave.morph_tracks)
        EXPECT_NEAR(std::ranges::max(track.weight.values), 1, 0.01);
}

}  // namespace
}  // namespace kineo::test

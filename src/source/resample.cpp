#include "source/resample.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "kineo/core/limits.h"
#include "source/geometry.h"
#include "support/checks.h"

namespace kineo::source {
namespace {

constexpr int max_subdivision_depth = 3;
/// Keys that are closer than this many seconds count as one.
constexpr double time_epsilon = 1e-4;

bool are_different(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::distance(a, b) > 1e-7 + 1e-6 * glm::length(a);
}
bool are_different(const glm::dquat& a, const glm::dquat& b) {
    return compute_angle_between(a, b) > 1e-6;
}

template <class T>
bool has_other_values(const Curve<T>& curve) {
    return std::ranges::any_of(curve.values,
                               [&](const T& value) { return are_different(value, curve.values.front()); });
}

/// The times at which a clip is sampled.
struct SampleTimeSet {
    std::set<double> times;
    std::set<double> jumps;

    explicit SampleTimeSet(const Clip& clip) {
        for (const NodeTrack& track : clip.node_tracks) {
            add_keys(track.translation, clip);
            add_keys(track.rotation, clip);
            add_keys(track.scale, clip);
        }
        times.insert(jumps.begin(), jumps.end());
        for (const double time : compute_frame_times(clip)) add(time);
        times.insert({0, clip.duration});
    }

    void add(double time) {
        const auto next = times.lower_bound(time - time_epsilon);
        if (next == times.end() || *next > time + time_epsilon) times.insert(time);
    }

    template <class T>
    void add_keys(const Curve<T>& curve, const Clip& clip) {
        for (size_t key = 1; key < curve.times.size(); ++key) {
            const double time = curve.times[key];
            if (time <= 0 || time > clip.duration) continue;
            const bool is_discontinuous = curve.interpolation == Interpolation::step || time == curve.times[key - 1];
            if (is_discontinuous && are_different(curve.values[key], curve.values[key - 1])) jumps.insert(time);
            if (clip.frame_rate == 0 && time < clip.duration - time_epsilon) add(time);
        }
    }
};

template <class T>
void collapse_constant_curve(Curve<T>& curve, const T& rest) {
    if (is_animated(curve)) return;
    const T value = curve.values.front();
    curve = {};
    if (are_different(value, rest)) curve.add(0, value);
}

class TrackResampler {
public:
    TrackResampler(const Model& model, const std::vector<bool>& node_mask, double tolerance,
                   std::function<Pose(double, Side)> sample_pose)
        : model_(model), tolerance_(tolerance), sample_pose_(std::move(sample_pose)) {
        const std::vector<glm::dmat4> world = compute_world_matrices(model, make_rest_pose(model));
        for (uint32_t node = 0; node < node_mask.size(); ++node) {
            if (!node_mask[node]) continue;
            tracks_.push_back({.node = node});
            meters_per_unit_.push_back(glm::length(get_parent_world_matrix(model, world, node)[0]));
        }
    }

    std::vector<NodeTrack> make_tracks(const SampleTimeSet& sample_times) && {
        check_key_count(sample_times.times.size());
        if (tracks_.empty()) return {};
        for (const double time : sample_times.times) {
            const bool jumps = sample_times.jumps.contains(time);
            subdivide_interval(time, sample_pose_(time, jumps ? Side::before : Side::after),
                               time > 0 ? max_subdivision_depth : 0);
            if (jumps) add(time, sample_pose_(time, Side::after));
        }
        for (NodeTrack& track : tracks_) {
            const Transform& rest = model_.nodes[track.node].rest;
            collapse_constant_curve(track.translation, rest.translation);
            collapse_constant_curve(track.rotation, rest.rotation);
            collapse_constant_curve(track.scale, rest.scale);
        }
        std::erase_if(tracks_, [](const NodeTrack& track) { return track.empty(); });
        return std::move(tracks_);
    }

private:
    void check_key_count(size_t sample_count) const {
        check_limit(sample_count * tracks_.size() * 3, limits::max_key_count, "resampled keys");
    }

    void subdivide_interval(double time, const Pose& pose, int remaining_depth) {
        if (remaining_depth > 0) {
            const double middle_time = (tracks_.front().rotation.times.back() + time) / 2;
            const Pose middle_pose = sample_pose_(middle_time, Side::after);
            if (exceeds_tolerance(middle_pose, pose)) {
                subdivide_interval(middle_time, middle_pose, remaining_depth - 1);
                subdivide_interval(time, pose, remaining_depth - 1);
                return;
            }
        }
        add(time, pose);
    }

    bool exceeds_tolerance(const Pose& middle_pose, const Pose& end) const {
        for (size_t index = 0; index < tracks_.size(); ++index) {
            const NodeTrack& track = tracks_[index];
            const Transform& end_transform = end.local[track.node];
            const Transform& expected = middle_pose.local[track.node];
            const glm::dquat rotation = glm::slerp(track.rotation.values.back(), end_transform.rotation, 0.5);
            const glm::dvec3 translation = (track.translation.values.back() + end_transform.translation) / 2.0;
            const double distance = glm::distance(translation, expected.translation) * meters_per_unit_[index];
            if (std::max(distance, compute_angle_between(rotation, expected.rotation)) > tolerance_) return true;
        }
        return false;
    }

    void add(double time, const Pose& pose) {
        check_key_count(tracks_.front().rotation.times.size() + 1);
        for (NodeTrack& track : tracks_) {
            const Transform& local = pose.local[track.node];
            const bool is_flipped =
                !track.rotation.empty() && glm::dot(track.rotation.values.back(), local.rotation) < 0;
            track.translation.add(time, local.translation);
            track.rotation.add(time, is_flipped ? -local.rotation : local.rotation);
            track.scale.add(time, local.scale);
        }
    }

    const Model& model_;
    double tolerance_;
    std::function<Pose(double, Side)> sample_pose_;
    std::vector<NodeTrack> tracks_;
    std::vector<double> meters_per_unit_;
};

}  // namespace

std::vector<double> compute_frame_times(const Clip& clip) {
    constexpr double max_frame_count = 1 << 18;
    const double rate = clip.frame_rate > 0 ? std::clamp(clip.frame_rate, 12.0, 240.0) : 30;
    const double frame_count = std::max(1.0, std::round(clip.duration * rate));
    if (frame_count > max_frame_count) {
        throw_error(ErrorCode::limit_exceeded, "{} frames exceed the limit of {} for editing", frame_count,
                    max_frame_count);
    }
    std::vector<double> times(static_cast<size_t>(frame_count) + 1);
    for (size_t index = 0; index < times.size(); ++index) {
        times[index] = clip.duration * (static_cast<double>(index) / frame_count);
    }
    return times;
}

bool is_animated(const Curve<glm::dvec3>& curve) {
    return has_other_values(curve);
}
bool is_animated(const Curve<glm::dquat>& curve) {
    return has_other_values(curve);
}

std::vector<bool> mark_animated_nodes(const Model& model, const Clip& clip) {
    std::vector<bool> is_node_animated(model.nodes.size());
    for (const NodeTrack& track : clip.node_tracks) {
        is_node_animated[track.node] =
            is_animated(track.translation) || is_animated(track.rotation) || is_animated(track.scale);
    }
    return is_node_animated;
}

Pose override_world_matrices(const Model& model, Pose pose,
                             const std::function<std::optional<glm::dmat4>(uint32_t)>& get_world_matrix) {
    std::vector<glm::dmat4> world;
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        const glm::dmat4 parent = get_parent_world_matrix(model, world, node);
        Transform& local = pose.local[node];
        if (const auto matrix = get_world_matrix(node)) local = decompose_matrix(glm::inverse(parent) * *matrix, local);
        world.push_back(parent * local.to_matrix());
    }
    return pose;
}

std::vector<NodeTrack> resample_tracks(const Model& source_model, const Clip& clip, const Model& target_model,
                                       const std::vector<bool>& node_mask, double tolerance,
                                       const PoseMapping& map_pose) {
    const Pose rest = make_rest_pose(source_model);
    const auto sample_mapped_pose = [&](double seconds, Side side) {
        Pose pose = rest;
        apply_clip(clip, seconds, pose, side);
        return map_pose(std::move(pose), seconds);
    };
    return TrackResampler(target_model, node_mask, tolerance, sample_mapped_pose).make_tracks(SampleTimeSet(clip));
}

}  // namespace kineo::source

#include "cook/root_motion/extractor.h"

#include <algorithm>

#include "cook/root_motion/end_poses.h"
#include "cook/root_motion/foot_path.h"
#include "cook/root_motion/trajectory.h"
#include "source/geometry.h"
#include "source/resample.h"
#include "source/root_motion_baking.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// Extraction resamples every frame. A long clip with few keys, such as an orbit, would cost far more than its size.
bool is_too_sparse(const source::Clip& clip) {
    constexpr double max_sparse_seconds = 120;
    constexpr double max_seconds = 1000;
    constexpr double min_keys_per_second = 10;
    size_t key_count = 0;
    for (const source::NodeTrack& track : clip.node_tracks) {
        key_count += track.translation.times.size() + track.rotation.times.size();
    }
    return clip.duration >
           std::clamp(static_cast<double>(key_count) / min_keys_per_second, max_sparse_seconds, max_seconds);
}

/// Finds the root motion that one clip's tracks contain.
class RootPathExtractor {
public:
    RootPathExtractor(const RigMetrics& rig, const source::Clip& clip, uint32_t trunk)
        : rig_(rig),
          clip_(clip),
          trunk_(trunk),
          sway_distance_(sway_fraction * rig.size),
          end_poses_(rig, clip, trunk) {}

    /// Whether the clip ends somewhere else, or with another heading, and is ready for another clip to follow there.
    bool is_locomotion() const {
        const std::optional<HeightChange> height = end_poses_.find_height_change(false);
        // A climb may well end in another posture.
        const bool is_climb = height && height->end > height->start;
        if (end_poses_.is_fall() && !is_climb) return false;
        if (height && is_rigid_vertical_motion()) return false;
        if (height || (is_displaced() && !end_poses_.is_anchored())) return !end_poses_.is_mostly_stationary();
        // Anything but a humanoid that rotates on the spot may be a machine on its base.
        return end_poses_.rotates_with_feet() && make_trajectory(trunk_).changes_heading();
    }

    /// Whether the trunk ends where it starts and keeps its orientation throughout, as in an in-place gait.
    bool is_steady_in_place() const {
        constexpr double max_yaw = glm::radians(60.0);
        if (is_displaced() || end_poses_.find_height_change(true) || is_locomotion()) return false;
        const Trajectory trunk = make_trajectory(trunk_);
        return trunk.is_upright && std::ranges::all_of(trunk.yaws, [](double yaw) { return std::abs(yaw) < max_yaw; });
    }

    std::vector<Vec4> make_path(bool include_drops) const {
        const Trajectory trunk = make_trajectory(trunk_);
        const OptionalNodeIndex root = find_root_joint();
        Trajectory trajectory = root ? make_trajectory(*root) : remove_trunk_sway(trunk);
        const std::optional<HeightChange> height = end_poses_.find_height_change(include_drops);
        const bool has_height = std::abs(trajectory.get_displacement().y) > sway_distance_;

        // The pose keeps the node where its trajectory starts, unless that is far from where it rests.
        glm::dvec3 anchor = trajectory.positions.front();
        const glm::dvec3 offset =
            source::project_to_ground(anchor - source::get_translation(rig_.rest_matrices[root.value_or(trunk_)]));
        if (glm::length(offset) > 4 * sway_distance_) anchor -= offset;
        if (height && !has_height) add_height(trunk, *height, trajectory);

        std::vector<Vec4> path;
        for (const double yaw : trajectory.yaws) {
            const glm::dvec3 position =
                trajectory.positions[path.size()] - glm::angleAxis(yaw, source::up_axis) * anchor;
            path.emplace_back(glm::dvec4(position, yaw));
        }
        return path;
    }

private:
    Trajectory make_trajectory(uint32_t node) const {
        return {rig_.model, clip_, node, source::compute_frame_times(clip_)};
    }

    bool is_displaced() const {
        // A long dance may drift by a step without going anywhere.
        const double max_drift = sway_distance_ * std::clamp(clip_.duration / 2, 1.0, 4.0);
        return glm::length(source::project_to_ground(end_poses_.get_displacement())) > max_drift;
    }

    /// Whether a rig that is not a humanoid moves only vertically, and as one rigid body.
    bool is_rigid_vertical_motion() const {
        const std::vector<bool> is_node_animated = source::mark_animated_nodes(rig_.model, clip_);
        return !rig_.humanoid && !is_displaced() && std::ranges::count(is_node_animated, true) == 1;
    }

    /// The trunk or an ancestor that rests on the ground, and that the clip moves or rotates.
    OptionalNodeIndex find_root_joint() const {
        const std::vector<bool> is_node_animated = source::mark_animated_nodes(rig_.model, clip_);
        for (OptionalNodeIndex node = trunk_; node; node = rig_.model.nodes[*node].parent) {
            if (!is_node_animated[*node] ||
                rig_.rest_matrices[*node][3].y > end_poses_.get_ground_height() + sway_distance_)
                continue;
            const Trajectory root = make_trajectory(*node);
            if (root.is_upright && (glm::length(root.get_displacement()) > sway_distance_ || root.changes_heading())) {
                return node;
            }
        }
        return std::nullopt;
    }

    Trajectory remove_trunk_sway(Trajectory trunk) const {
        trunk.yaws = trunk.changes_heading() ? remove_sway(trunk.yaws, sway_angle, clip_.duration)
                                             : std::vector<double>(trunk.yaws.size());
        trunk.positions = remove_horizontal_sway(trunk.positions, sway_distance_, clip_.duration);
        return trunk;
    }

    /// Spreads `change` over the clip as the trunk's own rise is spread.
    void add_height(const Trajectory& trunk, const HeightChange& change, Trajectory& trajectory) const {
        std::vector<double> heights;
        for (const glm::dvec3& position : trunk.positions) heights.push_back(position.y - trunk.positions.front().y);
        heights = remove_sway(heights, sway_distance_, clip_.duration);
        for (size_t frame = 0; frame < heights.size(); ++frame) {
            trajectory.positions[frame].y += std::lerp(change.start, change.end, heights[frame] / heights.back());
        }
    }

    const RigMetrics& rig_;
    const source::Clip& clip_;
    uint32_t trunk_;
    double sway_distance_;
    EndPoses end_poses_;
};

/// Sets the clip's root path, and removes that motion from its tracks.
void move_to_root_path(const RigMetrics& rig, std::vector<Vec4> root_path, source::Clip& clip) {
    if (root_path.empty()) return;
    clip.root_path = std::move(root_path);
    const RootMotionTrack path(clip.root_path);
    source::bake_root_motion(
        rig.model, clip, [&](double phase) { return path.sample(phase).get_inverse(); }, rig.find_trunk(clip));
}

void extract_root_path(const RigMetrics& rig, RootMotionMode mode, source::Clip& clip) {
    if (mode == RootMotionMode::automatic) return move_to_root_path(rig, find_automatic_root_path(rig, clip), clip);
    std::optional<RootPathExtractor> extractor;
    if (const OptionalNodeIndex trunk = rig.find_trunk(clip)) extractor.emplace(rig, clip, *trunk);
    if (mode == RootMotionMode::root_motion && (!extractor || extractor->is_steady_in_place())) {
        clip.root_path = derive_path_from_feet(rig, clip);
    }
    if (extractor && clip.root_path.empty()) move_to_root_path(rig, extractor->make_path(true), clip);
}

}  // namespace

std::vector<Vec4> find_automatic_root_path(const RigMetrics& rig, const source::Clip& clip) {
    const OptionalNodeIndex trunk = rig.find_trunk(clip);
    if (!trunk || is_too_sparse(clip)) return {};
    const RootPathExtractor extractor(rig, clip, *trunk);
    return extractor.is_locomotion() ? extractor.make_path(false) : std::vector<Vec4>();
}

void apply_root_motion_mode(const RigMetrics& rig, RootMotionMode mode, source::Clip& clip) {
    const auto apply_mode = [&] {
        if (mode == RootMotionMode::keep) {
            clip = source::bake_root_path_into_tracks(rig.model, std::move(clip));
        } else if (clip.root_path.empty()) {
            extract_root_path(rig, mode, clip);
        }
    };
    with_context(apply_mode, "clip \"{}\"", std::string(clip.name));
    if (mode == RootMotionMode::in_place) clip.root_path.clear();
}

}  // namespace kineo::cooking

namespace kineo {

Result<source::Clip> with_travel(const source::Model& model, source::Clip clip, RootMotionMode mode,
                                 const JointMap& joint_map) {
    return catch_to_result([&] {
        cooking::apply_root_motion_mode({model, joint_map}, mode, clip);
        return std::move(clip);
    });
}

Result<RootMotionTrack> find_root_path(const source::Model& model, const source::Clip& clip,
                                       const JointMap& joint_map) {
    return catch_to_result([&] {
        return RootMotionTrack(clip.root_path.empty() ? cooking::find_automatic_root_path({model, joint_map}, clip)
                                                      : clip.root_path);
    });
}

}  // namespace kineo

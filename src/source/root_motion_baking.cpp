#include "source/root_motion_baking.h"

#include <algorithm>
#include <utility>

#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::source {
namespace {

constexpr double bake_tolerance = 1e-4;

/// Marks the highest nodes that affect the pose. Moving them moves the entire pose.
std::vector<bool> mark_pose_roots(const Model& model, const Clip& clip, std::optional<uint32_t> trunk) {
    const std::vector<bool> is_node_animated = mark_animated_nodes(model, clip);
    std::vector<bool> affects_pose = is_node_animated;
    for (const MeshInstance& instance : model.instances) {
        for (const Binding& binding : instance.bindings) affects_pose[binding.node] = true;
    }
    for (size_t node = 0; node < affects_pose.size(); ++node) {
        if (model.nodes[node].kind == NodeKind::joint) affects_pose[node] = true;
    }
    for (auto node = trunk ? model.nodes[*trunk].parent : trunk; node; node = model.nodes[*node].parent) {
        affects_pose[*node] = is_node_animated[*node];
    }

    std::vector<bool> is_pose_root(affects_pose.size());
    std::vector<bool> is_under_pose_root(affects_pose.size());
    for (size_t index = 0; index < affects_pose.size(); ++index) {
        const Node& node = model.nodes[index];
        // Below a non-uniform scale, a rotation would need shear.
        const glm::dvec3 scale = glm::abs(node.rest.scale);
        const bool has_non_uniform_scale = glm::distance(scale, glm::dvec3(scale.x)) > 1e-4 * scale.x;
        const bool is_parent_moved = node.parent && is_under_pose_root[*node.parent];
        is_pose_root[index] = !is_parent_moved && (affects_pose[index] || has_non_uniform_scale);
        is_under_pose_root[index] = is_parent_moved || is_pose_root[index];
    }
    return is_pose_root;
}

}  // namespace

void bake_root_motion(const Model& model, Clip& clip, const std::function<RootMotion(double)>& get_motion,
                      std::optional<uint32_t> trunk) {
    const std::vector<bool> is_pose_root = mark_pose_roots(model, clip, trunk);
    const auto move_pose = [&](Pose pose, double seconds) {
        const glm::dmat4 motion_matrix = to_matrix(get_motion(clip.duration > 0 ? seconds / clip.duration : 0));
        const std::vector<glm::dmat4> world = compute_world_matrices(model, pose);
        return override_world_matrices(model, std::move(pose), [&](uint32_t node) {
            return is_pose_root[node] ? std::optional(motion_matrix * world[node]) : std::nullopt;
        });
    };
    std::vector<NodeTrack> tracks = resample_tracks(model, clip, model, is_pose_root, bake_tolerance, move_pose);
    std::erase_if(clip.node_tracks, [&](const NodeTrack& track) { return is_pose_root[track.node]; });
    std::ranges::move(tracks, std::back_inserter(clip.node_tracks));
}

Clip bake_root_path_into_tracks(const Model& model, Clip clip) {
    if (clip.root_path.empty()) return clip;
    const RootMotionTrack path(std::exchange(clip.root_path, {}));
    bake_root_motion(model, clip, [&](double phase) { return path.sample(phase); });
    return clip;
}

}  // namespace kineo::source

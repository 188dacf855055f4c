#include "cook/root_motion/rig_metrics.h"

#include <algorithm>

#include "cook/retarget/bind_pose.h"
#include "source/resample.h"

namespace kineo::cooking {

RigMetrics::RigMetrics(const source::Model& source_model, const JointMap& joint_map)
    : model(source_model),
      rest_matrices(compute_world_matrices(model, make_rest_pose(model))),
      size(compute_skeleton_size(model, rest_matrices)),
      is_bound(model.nodes.size()) {
    if (Result<Humanoid> detected = find_humanoid(model, joint_map)) humanoid = std::move(*detected);
    for (const source::MeshInstance& instance : model.instances) {
        if (instance.hidden) continue;
        for (const source::Binding& binding : instance.bindings) is_bound[binding.node] = true;
    }
}

OptionalNodeIndex RigMetrics::find_trunk(const source::Clip& clip) const {
    if (humanoid) return humanoid->hips;
    std::vector<size_t> subtree_joint_counts(model.nodes.size());
    size_t joint_count = 0;
    for (size_t node = model.nodes.size(); node-- > 0;) {
        const size_t self_count = model.nodes[node].kind == source::NodeKind::joint ? 1 : 0;
        joint_count += self_count;
        subtree_joint_counts[node] += self_count;
        if (const OptionalNodeIndex parent = model.nodes[node].parent) {
            subtree_joint_counts[*parent] += subtree_joint_counts[node];
        }
    }
    OptionalNodeIndex trunk;
    for (const source::NodeTrack& track : clip.node_tracks) {
        if (2 * subtree_joint_counts[track.node] <= joint_count || !source::is_animated(track.translation)) continue;
        trunk = std::min(trunk.value_or(track.node), track.node);
    }
    return trunk;
}

std::vector<uint32_t> RigMetrics::get_foot_joints() const {
    std::vector<uint32_t> joints;
    if (!humanoid) return joints;
    for (const Humanoid::BodySide& body_side : humanoid->sides) {
        joints.push_back(body_side.foot);
        if (body_side.toes) joints.push_back(*body_side.toes);
    }
    return joints;
}

}  // namespace kineo::cooking

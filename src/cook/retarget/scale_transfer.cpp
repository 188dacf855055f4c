#include "cook/retarget/scale_transfer.h"

#include <algorithm>

#include "source/geometry.h"

namespace kineo::cooking {
namespace {

std::vector<bool> mark_scaled_nodes(const HumanoidRig& humanoid_rig, const source::Clip& clip) {
    const auto is_changed = [&](size_t node, const glm::dvec3& scale) {
        const glm::dvec3& reference_scale = humanoid_rig.pose.local[node].scale;
        return glm::distance(scale, reference_scale) > 1e-4 * glm::length(reference_scale);
    };
    std::vector<bool> is_scaled(humanoid_rig.model.nodes.size());
    for (size_t node = 0; node < is_scaled.size(); ++node) {
        is_scaled[node] = is_changed(node, humanoid_rig.model.nodes[node].rest.scale);
    }
    for (const source::NodeTrack& track : clip.node_tracks) {
        if (track.scale.empty()) continue;
        is_scaled[track.node] = std::ranges::any_of(
            track.scale.values, [&](const glm::dvec3& scale) { return is_changed(track.node, scale); });
    }
    return is_scaled;
}

/// Divides by component. A divisor of 0 gives 1.
glm::dvec3 divide_scales(const glm::dvec3& dividend, const glm::dvec3& divisor) {
    glm::dvec3 quotient(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(divisor[axis]) > 1e-9) quotient[axis] = dividend[axis] / divisor[axis];
    }
    return quotient;
}

}  // namespace

ScaleTransfer::ScaleTransfer(const HumanoidRig& source_rig, const HumanoidRig& target_rig,
                             const Counterparts& counterparts, const source::Clip& clip)
    : source_rig_(source_rig), is_scaled_(mark_scaled_nodes(source_rig, clip)), nearest_scaled_(is_scaled_.size()) {
    const std::vector<source::Node>& nodes = source_rig.model.nodes;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent) nearest_scaled_[node] = nearest_scaled_[*nodes[node].parent];
        if (is_scaled_[node]) nearest_scaled_[node] = node;
    }

    std::vector<bool> is_matched(nodes.size());
    std::vector<OptionalNodeIndex> inherited_counterparts(counterparts.size());
    for (const uint32_t node : target_rig.hierarchy.order) {
        if (const OptionalNodeIndex parent = target_rig.hierarchy.parents[node]) {
            inherited_counterparts[node] = inherited_counterparts[*parent];
        }
        if (!counterparts[node]) continue;
        add_factors(target_rig, node, *counterparts[node], inherited_counterparts[node]);
        inherited_counterparts[node] = counterparts[node]->source_node;
        is_matched[counterparts[node]->source_node] = true;
    }
    for (OptionalNodeIndex node = nodes[source_rig.body.hips].parent; node; node = nodes[*node].parent) {
        if (is_scaled_[*node] && !is_matched[*node]) unmatched_ancestors_.push_back(*node);
    }
}

/// The node's local scale is what its counterpart accumulates, divided by what its parent's counterpart does.
void ScaleTransfer::add_factors(const HumanoidRig& target_rig, uint32_t node, const Counterpart& counterpart,
                                OptionalNodeIndex parent_counterpart) {
    const glm::dquat to_target_axes = glm::conjugate(
        counterpart.alignment * source::extract_rotation(glm::dmat3(target_rig.reference_matrices[node])));
    OptionalNodeIndex multiplier = nearest_scaled_[counterpart.source_node];
    OptionalNodeIndex divisor = parent_counterpart ? nearest_scaled_[*parent_counterpart] : OptionalNodeIndex();
    while (multiplier != divisor) {
        const bool is_divisor = divisor > multiplier;
        OptionalNodeIndex& descendant = is_divisor ? divisor : multiplier;
        const glm::dmat3 axes = glm::mat3_cast(
            to_target_axes * source::extract_rotation(glm::dmat3(source_rig_.reference_matrices[*descendant])));
        factors_.push_back({*descendant, node, glm::matrixCompMult(axes, axes), is_divisor});
        const OptionalNodeIndex parent = source_rig_.model.nodes[*descendant].parent;
        descendant = parent ? nearest_scaled_[*parent] : OptionalNodeIndex();
    }
}

source::Pose ScaleTransfer::remove_scales(source::Pose pose) const {
    for (size_t node = 0; node < is_scaled_.size(); ++node) {
        if (is_scaled_[node]) pose.local[node].scale = source_rig_.pose.local[node].scale;
    }
    return pose;
}

glm::dvec3 ScaleTransfer::get_hips_displacement(const source::Pose& pose) const {
    if (unmatched_ancestors_.empty()) return glm::dvec3(0);
    source::Pose partial_pose = remove_scales(pose);
    const glm::dvec4 unscaled_position =
        compute_world_matrices(source_rig_.model, partial_pose)[source_rig_.body.hips][3];
    for (const uint32_t node : unmatched_ancestors_) partial_pose.local[node].scale = pose.local[node].scale;
    return compute_world_matrices(source_rig_.model, partial_pose)[source_rig_.body.hips][3] - unscaled_position;
}

void ScaleTransfer::apply_to_locals(const source::Pose& pose, AnatomicalHierarchy::Transforms& locals) const {
    for (const Factor& factor : factors_) {
        const glm::dvec3 ratio = factor.axis_weights * divide_scales(pose.local[factor.source_node].scale,
                                                                     source_rig_.pose.local[factor.source_node].scale);
        glm::dvec3& scale = locals[factor.target_node].scale;
        scale *= factor.is_divisor ? divide_scales(glm::dvec3(1), ratio) : ratio;
    }
}

}  // namespace kineo::cooking

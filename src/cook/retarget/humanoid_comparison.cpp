#include "cook/retarget/humanoid_comparison.h"

#include <algorithm>

#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::cooking {
namespace {

using LimbJoint = uint32_t Humanoid::BodySide::*;
constexpr std::array<LimbJoint, 4> limb_joints{&Humanoid::BodySide::upper_arm, &Humanoid::BodySide::forearm,
                                               &Humanoid::BodySide::thigh, &Humanoid::BodySide::shin};

glm::dquat get_world_rotation(const glm::dmat4& matrix) {
    return source::extract_rotation(glm::dmat3(matrix));
}

double compute_cosine(const glm::dvec3& first, const glm::dvec3& second) {
    return glm::dot(source::normalize_or_zero(first), source::normalize_or_zero(second));
}

/// Whether the node is a part of the body although its parent in the file is not, as in a flat hierarchy.
bool has_parent_outside_body(const HumanoidRig& humanoid_rig, uint32_t node) {
    const OptionalNodeIndex parent = humanoid_rig.model.nodes[node].parent;
    return humanoid_rig.hierarchy.is_in_body[node] && !(parent && humanoid_rig.hierarchy.is_in_body[*parent]);
}

/// Whether the reference pose is a frame of some motion: a modelled pose is symmetric.
bool is_asymmetric(const HumanoidRig& humanoid_rig) {
    const auto& [left_side, right_side] = humanoid_rig.body.sides;
    const auto is_pair_asymmetric = [&](uint32_t first, uint32_t second) {
        const auto get_offset = [&](uint32_t node) {
            return glm::conjugate(humanoid_rig.facing) *
                   (source::get_translation(humanoid_rig.reference_matrices[node]) -
                    humanoid_rig.compute_hip_center(humanoid_rig.reference_matrices));
        };
        return glm::distance(get_offset(first) * glm::dvec3(-1, 1, 1), get_offset(second)) >
               0.03 * humanoid_rig.leg_length;
    };
    return !humanoid_rig.is_standing || is_pair_asymmetric(left_side.forearm, right_side.forearm) ||
           is_pair_asymmetric(left_side.shin, right_side.shin) ||
           (left_side.hand && right_side.hand && is_pair_asymmetric(*left_side.hand, *right_side.hand));
}

}  // namespace

HumanoidComparison::HumanoidComparison(const RigComparison& rigs, const HumanoidRig& source_rig,
                                       const HumanoidRig& target_rig)
    : rigs_(rigs),
      source_rig_(source_rig),
      target_rig_(target_rig),
      links_(link_joints(source_rig, target_rig, rigs.name_mapping.get_source_nodes())) {}

bool HumanoidComparison::are_names_consistent() const {
    for (const size_t side : {left, right}) {
        for (const LimbJoint joint : limb_joints) {
            const OptionalNodeIndex target = rigs_.name_mapping.get_target_nodes()[source_rig_.body.sides[side].*joint];
            // `LeftLeg` is the shin in some rigs and the thigh in others, but a name with a side is no serial name.
            const bool is_serial = target && !JointName(target_rig_.model.nodes[*target].name).side;
            if (is_serial && target != target_rig_.body.sides[side].*joint) return false;
        }
    }
    return true;
}

bool HumanoidComparison::has_matching_body_joints() const {
    for (size_t node = 0; node < links_.size(); ++node) {
        const bool is_detached = target_rig_.hierarchy.parents[node] != target_rig_.model.nodes[node].parent;
        if ((links_[node] || is_detached) && !rigs_.name_mapping.get_source_nodes()[node]) return false;
        if (links_[node] && !rigs_.name_mapping.get_target_nodes()[links_[node]->source_node]) return false;
    }
    return are_names_consistent();
}

/// A rest pose that is a frame of the clip may face any way, and is no evidence of another front.
bool HumanoidComparison::has_same_front(const source::Clip& clip) const {
    if (source_rig_.facing == target_rig_.facing) return true;
    const std::vector<bool> is_moving = source::mark_animated_nodes(source_rig_.model, clip);
    const OptionalNodeIndex parent = source_rig_.model.nodes[source_rig_.body.hips].parent;
    for (OptionalNodeIndex node = parent; node; node = source_rig_.model.nodes[*node].parent) {
        if (is_moving[*node] && source_rig_.model.nodes[*node].kind == source::NodeKind::joint) return true;
    }
    const auto get_parent_rotation = [](const HumanoidRig& humanoid_rig, const BindPose& bind) {
        return get_world_rotation(
            source::get_parent_world_matrix(humanoid_rig.model, bind.world, humanoid_rig.body.hips));
    };
    const bool is_parent_moving = parent && is_moving[*parent];
    const double parent_angle = source::compute_angle_between(get_parent_rotation(source_rig_, rigs_.source_bind),
                                                              get_parent_rotation(target_rig_, rigs_.target_bind));
    return is_parent_moving || (parent_angle < 0.01 && is_moving[source_rig_.body.hips]);
}

bool HumanoidComparison::has_same_anatomical_length(uint32_t node) const {
    const OptionalNodeIndex parent = target_rig_.hierarchy.parents[node];
    if (!parent || !links_[*parent]) return true;
    const std::vector<OptionalNodeIndex>& sources = rigs_.name_mapping.get_source_nodes();
    const double difference = glm::length(target_rig_.get_reference_offset(*parent, node)) -
                              glm::length(source_rig_.get_reference_offset(*sources[*parent], *sources[node]));
    return std::abs(difference) <= 0.01 * target_rig_.leg_length;
}

bool HumanoidComparison::has_same_body(const source::Clip& clip) const {
    if (!has_matching_body_joints() || !has_same_front(clip)) return false;
    // The translations of detached joints are all animated, so only their distances show the proportions.
    for (uint32_t node = 0; node < links_.size(); ++node) {
        if (links_[node] && has_parent_outside_body(target_rig_, node) && !has_same_anatomical_length(node))
            return false;
    }
    return true;
}

bool HumanoidComparison::has_other_proportions(const BoneDifferences& differences) const {
    const auto is_linked = [&](uint32_t node) {
        return links_[*rigs_.name_mapping.get_target_nodes()[node]].has_value();
    };
    const auto is_body_bone = [&](uint32_t node) {
        if (!is_linked(node) || node == source_rig_.body.hips) return false;
        // A Biped's thighs are offset from the spine by an amount that depends on the pose.
        const bool is_reparented = source_rig_.hierarchy.parents[node] != source_rig_.model.nodes[node].parent;
        return !is_reparented || !has_same_anatomical_length(*rigs_.name_mapping.get_target_nodes()[node]);
    };
    const auto scales_body = [&](uint32_t node) {
        return is_linked(node) || source::is_in_subtree(source_rig_.model, source_rig_.body.hips, node);
    };
    return std::ranges::any_of(differences.displaced, is_body_bone) ||
           std::ranges::any_of(differences.rescaled, scales_body);
}

bool HumanoidComparison::has_rolled_limbs(bool are_joints_coincident) const {
    const glm::dquat to_source_hips =
        get_world_rotation(source_rig_.reference_matrices[source_rig_.body.hips]) *
        glm::conjugate(get_world_rotation(target_rig_.reference_matrices[target_rig_.body.hips]));
    size_t rolled_count = 0;
    for (const size_t side : {left, right}) {
        for (const LimbJoint joint : limb_joints) {
            const uint32_t node = target_rig_.body.sides[side].*joint;
            const JointLink& link = *links_[node];
            if (!link.source_end) continue;
            const glm::dquat difference =
                get_world_rotation(source_rig_.reference_matrices[link.source_node]) *
                glm::conjugate(to_source_hips * get_world_rotation(target_rig_.reference_matrices[node]));
            const glm::dvec3 bone = source_rig_.get_reference_offset(link.source_node, *link.source_end);
            const double min_angle = are_joints_coincident ? 0.01 : glm::radians(30.0);
            const bool keeps_direction = compute_cosine(difference * bone, bone) > std::cos(glm::radians(3.0));
            if (keeps_direction && source::compute_angle_between(difference, source::identity_rotation) > min_angle)
                ++rolled_count;
        }
    }
    return rolled_count >= 2;
}

/// Joints with several children, such as the hips and the hands, reveal a different convention for axes.
bool HumanoidComparison::has_same_bone_directions() const {
    for (uint32_t node = 0; node < links_.size(); ++node) {
        const OptionalNodeIndex parent = target_rig_.model.nodes[node].parent;
        if (!links_[node] || node == target_rig_.body.hips || !parent) continue;
        const uint32_t source_node = *rigs_.name_mapping.get_source_nodes()[node];
        if (source_rig_.model.nodes[source_node].parent != rigs_.name_mapping.get_source_nodes()[*parent]) return false;
        if (glm::length(target_rig_.get_reference_offset(*parent, node)) < 0.05 * target_rig_.leg_length) continue;
        const double cosine =
            compute_cosine(source_rig_.pose.local[source_node].translation, target_rig_.pose.local[node].translation);
        if (cosine < std::cos(glm::radians(35.0))) return false;
    }
    return true;
}

std::optional<BindPose> HumanoidComparison::derive_bind_pose() const {
    if (rigs_.source_bind.has_skin() || !is_asymmetric(source_rig_) || is_asymmetric(target_rig_)) return {};
    if (!has_matching_body_joints() || !has_same_bone_directions() || has_rolled_limbs(false)) return {};
    BindPose bind = rigs_.source_bind;
    for (uint32_t node = 0; node < bind.pose.local.size(); ++node) {
        const OptionalNodeIndex target = rigs_.name_mapping.get_target_nodes()[node];
        if (!target || !source_rig_.hierarchy.is_in_body[node] || node == source_rig_.body.hips) continue;
        bind.pose.local[node].rotation = target_rig_.pose.local[*target].rotation;
    }
    bind.world = source::compute_world_matrices(source_rig_.model, bind.pose);

    // The source's floor is as far below its ankle as the target's, in proportion.
    const glm::dquat upright =
        get_world_rotation(bind.world[source_rig_.body.hips]) *
        glm::conjugate(get_world_rotation(target_rig_.reference_matrices[target_rig_.body.hips]));
    const double ankle_height = target_rig_.ankle_height * source_rig_.leg_length / target_rig_.leg_length;
    const glm::dvec3 ankle = source::get_translation(bind.world[source_rig_.body.sides[left].foot]);
    bind.mesh_to_pose = source::Transform{ankle - upright * source::up_axis * ankle_height, upright}.to_matrix();
    return bind;
}

bool is_quadruped(const HumanoidRig& humanoid_rig, const BindPose& bind) {
    const Humanoid::BodySide& body_side = humanoid_rig.body.sides[left];
    const glm::dvec3 leg = humanoid_rig.get_reference_offset(body_side.thigh, body_side.foot);
    const glm::dvec3 arm =
        humanoid_rig.get_reference_offset(body_side.upper_arm, body_side.hand.value_or(body_side.forearm));
    return bind.has_skin() &&
           std::abs(compute_cosine(leg, humanoid_rig.get_reference_offset(body_side.thigh, body_side.upper_arm))) <
               0.5 &&
           compute_cosine(leg, arm) > 0.8;
}

}  // namespace kineo::cooking

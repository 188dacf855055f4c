#include "cook/retarget/extra_joints.h"

#include <algorithm>

#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::cooking {
namespace {

/// In leg lengths. A hand's covers the offset of a grip.
constexpr double hand_radius = 0.12;
constexpr double foot_radius = 0.04;
/// In leg lengths: a joint that stays this near to a hand or foot is its IK target.
constexpr double ik_target_distance = 0.03;

/// Returns the rotation of `node` from the reference pose. Without a node, it is that of the model space.
glm::dquat get_anchor_rotation(const HumanoidRig& humanoid_rig, std::span<const glm::dmat4> world,
                               OptionalNodeIndex node) {
    return node ? humanoid_rig.compute_rotation_from_reference(world, *node)
                : glm::conjugate(humanoid_rig.reference_rotation);
}

glm::dvec3 get_anchor_position(std::span<const glm::dmat4> world, OptionalNodeIndex node) {
    return node ? source::get_translation(world[*node]) : glm::dvec3(0);
}

std::vector<bool> mark_ancestors_of_hips(const HumanoidRig& humanoid_rig) {
    std::vector<bool> is_ancestor(humanoid_rig.reference_matrices.size());
    const std::vector<OptionalNodeIndex>& parents = humanoid_rig.hierarchy.parents;
    for (OptionalNodeIndex node = parents[humanoid_rig.body.hips]; node; node = parents[*node])
        is_ancestor[*node] = true;
    return is_ancestor;
}

/// For each node, its nearest anatomical ancestor that is marked, and whether any node up to there is moving.
struct MarkedAncestors {
    std::vector<OptionalNodeIndex> nodes;
    std::vector<bool> has_motion;

    MarkedAncestors(const HumanoidRig& humanoid_rig, const std::vector<bool>& is_marked, std::vector<bool> is_moving)
        : nodes(is_marked.size()), has_motion(std::move(is_moving)) {
        for (const uint32_t node : humanoid_rig.hierarchy.order) {
            const OptionalNodeIndex parent = humanoid_rig.hierarchy.parents[node];
            if (!parent) continue;
            nodes[node] = is_marked[*parent] ? parent : nodes[*parent];
            if (!is_marked[*parent] && has_motion[*parent]) has_motion[node] = true;
        }
    }
};

bool is_trunk_joint(const Humanoid& body, OptionalNodeIndex node) {
    return node && (node == body.hips || node == body.pelvis || std::ranges::contains(body.spine, *node) ||
                    std::ranges::contains(body.neck, *node));
}

}  // namespace

ExtraJoints::ExtraJoints(const HumanoidRig& source_rig, const HumanoidRig& target_rig, const JointLinks& links,
                         std::span<const OptionalNodeIndex> matching_nodes, const source::Clip& clip)
    : source_rig_(source_rig),
      target_rig_(target_rig),
      facing_rotation_(target_rig.facing * glm::conjugate(source_rig.facing)),
      scale_(target_rig.leg_length / source_rig.leg_length),
      extras_(links.size()) {
    for (const std::optional<JointLink>& link : links) is_humanoid_.push_back(link.has_value());
    find_effectors(links);
    find_extras(links, matching_nodes, clip);

    std::vector<std::vector<glm::dmat4>> samples;
    for (const double phase : {0.0, 0.3, 0.7, 1.0}) {
        samples.push_back(
            compute_world_matrices(source_rig.model, evaluate_pose(source_rig.model, clip, phase * clip.duration)));
    }
    const std::vector<bool> is_above_hips = mark_ancestors_of_hips(target_rig);
    for (uint32_t node = 0; node < extras_.size(); ++node) {
        std::optional<ExtraJoint>& extra = extras_[node];
        if (!extra) continue;
        const bool is_ik_target = std::ranges::all_of(
            samples, [&](const auto& sample) { return is_at_effector(extra->source_node, sample); });
        extra->follows_effectors = !target_rig.hierarchy.is_in_body[node] && !is_above_hips[node] &&
                                   (extra->follows_effectors || is_ik_target);
    }
}

void ExtraJoints::find_effectors(const JointLinks& links) {
    const auto add_effector = [&](OptionalNodeIndex node, double radius) {
        if (node && links[*node]) effectors_.push_back({get_anchor(links, node, {}), radius * source_rig_.leg_length});
    };
    for (const Humanoid::BodySide& body_side : target_rig_.body.sides) {
        add_effector(body_side.hand, hand_radius);
        add_effector(body_side.foot, foot_radius);
    }
}

void ExtraJoints::find_extras(const JointLinks& links, std::span<const OptionalNodeIndex> matching_nodes,
                              const source::Clip& clip) {
    std::vector<bool> is_source_mapped(source_rig_.reference_matrices.size());
    for (const std::optional<JointLink>& link : links) {
        if (link) is_source_mapped[link->source_node] = true;
    }
    const std::vector<bool> is_moving = source::mark_animated_nodes(source_rig_.model, clip);
    const std::vector<bool> is_above_hips = mark_ancestors_of_hips(target_rig_);
    std::vector<uint32_t> candidates;
    for (const uint32_t node : target_rig_.hierarchy.order) {
        const OptionalNodeIndex source_node = matching_nodes[node];
        if (links[node] || !source_node || is_source_mapped[*source_node]) continue;
        const bool is_bone = target_rig_.model.nodes[node].kind == source::NodeKind::joint && !is_above_hips[node];
        if (!is_bone && !is_moving[*source_node]) continue;
        is_source_mapped[*source_node] = true;
        candidates.push_back(node);
    }

    std::vector<bool> is_target_mapped = is_humanoid_;
    for (const uint32_t node : candidates) is_target_mapped[node] = true;
    const MarkedAncestors source_ancestors(source_rig_, is_source_mapped, is_moving);
    const MarkedAncestors target_ancestors(target_rig_, is_target_mapped, std::vector<bool>(links.size()));
    for (const uint32_t node : candidates) {
        const uint32_t source_node = *matching_nodes[node];
        const OptionalNodeIndex source_ancestor = source_ancestors.nodes[source_node];
        const bool is_carried_by_body =
            source_rig_.hierarchy.is_in_body[source_node] && !target_rig_.hierarchy.is_in_body[node];
        extras_[node] = ExtraJoint{.source_node = source_node,
                                   .anchor = get_anchor(links, target_ancestors.nodes[node], source_ancestor),
                                   .follows_effectors = source_ancestors.has_motion[source_node] ||
                                                        (is_carried_by_body && !is_above_hips[node]),
                                   .is_root = is_above_hips[node]};
    }
}

/// `target_node` is linked, an extra joint or empty. Trunks differ in their joint counts, so for a joint of the trunk
/// the anchor is `source_node` if that is in the source's trunk.
ExtraJoints::Anchor ExtraJoints::get_anchor(const JointLinks& links, OptionalNodeIndex target_node,
                                            OptionalNodeIndex source_node) const {
    if (!target_node)
        return {.alignment =
                    source_rig_.reference_rotation * glm::conjugate(target_rig_.reference_rotation * facing_rotation_)};
    if (const std::optional<ExtraJoint>& extra = extras_[*target_node]) {
        return {extra->source_node, target_node, extra->anchor.alignment};
    }
    const JointLink& link = *links[*target_node];
    const bool are_in_trunk =
        is_trunk_joint(target_rig_.body, target_node) && is_trunk_joint(source_rig_.body, source_node);
    return {are_in_trunk ? source_node : link.source_node, target_node, link.alignment};
}

bool ExtraJoints::is_at_effector(uint32_t source_node, std::span<const glm::dmat4> source_world) const {
    return std::ranges::any_of(effectors_, [&](const Effector& effector) {
        return glm::distance(source_world[source_node][3], source_world[*effector.anchor.source_node][3]) <
               ik_target_distance * source_rig_.leg_length;
    });
}

void ExtraJoints::add_counterparts(Counterparts& counterparts) const {
    for (size_t node = 0; node < extras_.size(); ++node) {
        if (extras_[node])
            counterparts[node] = Counterpart{extras_[node]->source_node, extras_[node]->anchor.alignment};
    }
}

ExtraJoints::Placement ExtraJoints::compute_anchored_placement(uint32_t node, const Anchor& anchor,
                                                               std::span<const glm::dmat4> source_world,
                                                               std::span<const glm::dmat4> world) const {
    const uint32_t source_node = extras_[node]->source_node;
    const auto get_offset = [](std::span<const glm::dmat4> matrices, OptionalNodeIndex start, uint32_t end) {
        return source::get_translation(matrices[end]) - get_anchor_position(matrices, start);
    };
    const glm::dquat to_reference = glm::conjugate(get_anchor_rotation(source_rig_, source_world, anchor.source_node));
    const glm::dvec3 displacement = to_reference * get_offset(source_world, anchor.source_node, source_node) -
                                    get_offset(source_rig_.reference_matrices, anchor.source_node, source_node);
    const glm::dquat anchor_rotation = get_anchor_rotation(target_rig_, world, anchor.target_node);
    const glm::dquat from_reference = anchor_rotation * glm::conjugate(anchor.alignment);
    return {get_anchor_position(world, anchor.target_node) +
                anchor_rotation * get_offset(target_rig_.reference_matrices, anchor.target_node, node) +
                from_reference * displacement * scale_,
            from_reference * to_reference * source_rig_.compute_rotation_from_reference(source_world, source_node) *
                anchor.alignment};
}

ExtraJoints::Placement ExtraJoints::blend_with_effectors(uint32_t node, Placement placement,
                                                         std::span<const glm::dmat4> source_world,
                                                         std::span<const glm::dmat4> body_world) const {
    const auto blend_placements = [](const Placement& first, const Placement& second, double weight) {
        return Placement{glm::mix(first.position, second.position, weight),
                         glm::slerp(first.rotation, second.rotation, weight)};
    };
    // Inverse-square weights give a joint that is exactly at one hand to that hand, however near the other is.
    Placement attached = placement;
    double weight_sum = 0;
    double max_influence = 0;
    for (const auto& [anchor, radius] : effectors_) {
        const glm::dvec3 offset = source_world[extras_[node]->source_node][3] - source_world[*anchor.source_node][3];
        const double influence = 1 - glm::smoothstep(radius, 3 * radius, glm::length(offset));
        if (!(influence > 0)) continue;
        const double weight = influence / (glm::dot(offset, offset) + 1e-8 * radius * radius);
        const Placement candidate{
            source::get_translation(body_world[*anchor.target_node]) + facing_rotation_ * offset * scale_,
            compute_anchored_placement(node, anchor, source_world, body_world).rotation};
        weight_sum += weight;
        attached = blend_placements(attached, candidate, weight / weight_sum);
        max_influence = std::max(max_influence, influence);
    }
    return blend_placements(placement, attached, max_influence);
}

void ExtraJoints::apply_to_locals(std::span<const glm::dmat4> source_world,
                                  AnatomicalHierarchy::Transforms& locals) const {
    const AnatomicalHierarchy& hierarchy = target_rig_.hierarchy;
    const std::vector<glm::dmat4> body_world = hierarchy.compute_world_matrices(locals);
    std::vector<glm::dmat4> world = body_world;
    std::vector<bool> is_displaced(world.size());
    for (const uint32_t node : hierarchy.order) {
        const bool is_parent_displaced = hierarchy.parents[node] && is_displaced[*hierarchy.parents[node]];
        if (!extras_[node] && !is_parent_displaced) continue;
        const glm::dmat4 parent = hierarchy.get_parent_matrix(world, node);
        if (const std::optional<ExtraJoint>& extra = extras_[node]) {
            Placement placement = compute_anchored_placement(node, extra->anchor, source_world, world);
            if (extra->is_root) {
                const glm::dvec3 root_displacement =
                    facing_rotation_ * (source::get_translation(source_world[extra->source_node]) - source_rig_.origin);
                placement.position +=
                    source::project_to_ground(target_rig_.origin + root_displacement * scale_ - placement.position);
            }
            if (extra->follows_effectors) placement = blend_with_effectors(node, placement, source_world, body_world);
            world[node] = glm::mat4_cast(placement.rotation) * target_rig_.reference_matrices[node];
            world[node][3] = glm::dvec4(placement.position, 1);
        }
        if (extras_[node] || is_humanoid_[node]) {
            const source::Transform local = source::decompose_matrix(glm::inverse(parent) * world[node], locals[node]);
            locals[node].translation = local.translation;
            locals[node].rotation = local.rotation;
        }
        world[node] = parent * locals[node].to_matrix();
        is_displaced[node] = !is_humanoid_[node];
    }
}

}  // namespace kineo::cooking

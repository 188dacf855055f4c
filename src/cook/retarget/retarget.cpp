#include "cook/retarget/retarget.h"

#include <algorithm>

#include "cook/retarget/extra_joints.h"
#include "cook/retarget/foot_contacts.h"
#include "cook/retarget/scale_transfer.h"
#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::cooking {
namespace {

using namespace source;
using Matrices = std::vector<glm::dmat4>;
using Transforms = AnatomicalHierarchy::Transforms;
/// For each node of the target, its rotation from the reference pose, if it is driven.
using OptionalRotations = std::vector<std::optional<glm::dquat>>;

constexpr double retarget_tolerance = 0.004;

Counterparts find_counterparts(const HumanoidRig& source_rig, const HumanoidRig& target_rig, const JointLinks& links,
                               const ExtraJoints& extras) {
    Counterparts counterparts(links.size());
    for (size_t node = 0; node < links.size(); ++node) {
        const std::optional<JointLink>& link = links[node];
        if (!link) continue;
        const bool is_nearer_to_next = link->next && !link->source_end && link->blend > 0.5;
        counterparts[node] = Counterpart{is_nearer_to_next ? *link->next : link->source_node, link->alignment};
    }
    counterparts[target_rig.body.hips]->source_node = source_rig.body.hips;
    extras.add_counterparts(counterparts);
    return counterparts;
}

class Retargeter {
public:
    Retargeter(const HumanoidRig& source_rig, const Clip& clip, const HumanoidRig& target_rig,
               std::span<const OptionalNodeIndex> matching_nodes)
        : source_rig_(source_rig),
          target_rig_(target_rig),
          clip_(clip),
          links_(link_joints(source_rig, target_rig, matching_nodes)),
          extras_(source_rig, target_rig, links_, matching_nodes, clip),
          counterparts_(find_counterparts(source_rig, target_rig, links_, extras_)),
          scales_(source_rig, target_rig, counterparts_, clip),
          reference_locals_(
              target_rig.hierarchy.convert_from_pose(target_rig.model, target_rig.pose, target_rig.reference_matrices)),
          facing_rotation_(target_rig.facing * glm::conjugate(source_rig.facing)),
          scale_(target_rig.leg_length / source_rig.leg_length) {}

    std::vector<NodeTrack> make_tracks() {
        const std::vector<double> times = compute_frame_times(clip_);
        std::array<std::vector<LegState>, 2> legs;
        for (const double time : times) {
            const UnconstrainedPose unconstrained =
                copy_directions(compute_unscaled_matrices(evaluate_pose(source_rig_.model, clip_, time)));
            for (const size_t side : {left, right}) legs[side].push_back(unconstrained.legs[side]);
        }
        for (const size_t side : {left, right})
            allowed_ankle_errors_[side] = compute_allowed_ankle_error(times, legs[side]);
        return resample_tracks(source_rig_.model, clip_, target_rig_.model, std::vector<bool>(links_.size(), true),
                               retarget_tolerance,
                               [&](const Pose& pose, double seconds) { return retarget_pose(pose, seconds); });
    }

    /// Joints are read in model space, so the motion of their ancestors is included. A collar is the exception: without
    /// a counterpart, it no longer moves the shoulder.
    std::vector<bool> mark_used_nodes() const {
        std::vector<bool> is_used(source_rig_.reference_matrices.size());
        for (const std::optional<Counterpart>& counterpart : counterparts_) {
            if (counterpart) is_used[counterpart->source_node] = true;
        }
        for (size_t node = is_used.size(); node-- > 0;) {
            const OptionalNodeIndex parent = source_rig_.model.nodes[node].parent;
            if (parent && is_used[node]) is_used[*parent] = true;
        }
        for (const size_t side : {left, right}) {
            const OptionalNodeIndex collar = source_rig_.body.sides[side].collar;
            if (collar && !target_rig_.body.sides[side].collar) is_used[*collar] = false;
        }
        for (const std::optional<JointLink>& link : links_) {
            if (link) is_used[link->source_node] = is_used[link->next.value_or(link->source_node)] = true;
        }
        return is_used;
    }

private:
    struct UnconstrainedPose {
        OptionalRotations rotations;
        PelvisState pelvis;
        std::array<LegState, 2> legs;
    };

    Matrices compute_unscaled_matrices(const Pose& pose) const {
        return compute_world_matrices(source_rig_.model, scales_.remove_scales(pose));
    }

    Pose retarget_pose(const Pose& source_pose, double seconds) const {
        const Matrices source = compute_unscaled_matrices(source_pose);
        Transforms locals = constrain_feet(copy_directions(source), seconds);
        extras_.apply_to_locals(source, locals);
        if (const glm::dvec3 displacement = scales_.get_hips_displacement(source_pose); displacement != glm::dvec3(0)) {
            move_hips(target_rig_.hierarchy.compute_world_matrices(locals), facing_rotation_ * displacement * scale_,
                      locals);
        }
        scales_.apply_to_locals(source_pose, locals);
        Pose pose = target_rig_.pose;
        target_rig_.hierarchy.convert_to_pose(target_rig_.model, locals, pose);
        return pose;
    }

    void move_hips(const Matrices& world, const glm::dvec3& displacement, Transforms& locals) const {
        const glm::dmat3 parent(target_rig_.hierarchy.get_parent_matrix(world, target_rig_.body.hips));
        locals[target_rig_.body.hips].translation += glm::inverse(parent) * displacement;
    }

    glm::dvec3 map_to_target(const glm::dvec3& point) const {
        return target_rig_.origin + facing_rotation_ * (point - source_rig_.origin) * scale_;
    }

    /// Hips that are much wider than the source's swing the legs too far, so they may rotate less than the source's.
    double compute_max_pelvis_angle() const {
        const auto compute_hip_width = [](const HumanoidRig& humanoid_rig) {
            return glm::length(humanoid_rig.get_reference_offset(humanoid_rig.body.sides[left].thigh,
                                                                 humanoid_rig.body.sides[right].thigh)) /
                   humanoid_rig.leg_length;
        };
        const double excess = 0.75 * compute_hip_width(target_rig_) - compute_hip_width(source_rig_);
        return excess > 0 ? glm::radians(25.0) * excess / compute_hip_width(target_rig_) : 0;
    }

    glm::dquat compute_link_rotation(const JointLink& link, const Matrices& source) const {
        glm::dquat rotation = source_rig_.compute_rotation_from_reference(source, link.source_node);
        if (link.next)
            rotation =
                glm::slerp(rotation, source_rig_.compute_rotation_from_reference(source, *link.next), link.blend);
        if (link.source_end) {
            // The source may also move the far joint, or bend a joint on the way to it.
            const glm::dvec3 bone = source[*link.source_end][3] - source[link.source_node][3];
            rotation = compute_shortest_arc(
                           rotation * source_rig_.get_reference_offset(link.source_node, *link.source_end), bone) *
                       rotation;
        }
        return facing_rotation_ * rotation * link.alignment;
    }

    UnconstrainedPose copy_directions(const Matrices& source) const {
        UnconstrainedPose unconstrained{.rotations = OptionalRotations(links_.size())};
        for (size_t node = 0; node < links_.size(); ++node) {
            if (links_[node]) unconstrained.rotations[node] = compute_link_rotation(*links_[node], source);
        }
        Matrices world;
        apply_rotations(unconstrained.rotations, world);
        unconstrained.pelvis = {.hip_center = map_to_target(source_rig_.compute_hip_center(source)) +
                                              up_axis * (target_rig_.ankle_height - source_rig_.ankle_height * scale_),
                                .hip_offset = get_translation(world[target_rig_.body.sides[left].thigh]) -
                                              target_rig_.compute_hip_center(world),
                                .max_angle = compute_max_pelvis_angle()};
        std::array<double, 2> heights{};
        for (const size_t side : {left, right}) {
            const Humanoid::BodySide& body_side = target_rig_.body.sides[side];
            LegState& leg = unconstrained.legs[side];
            leg.thigh = *unconstrained.rotations[body_side.thigh] *
                        target_rig_.get_reference_offset(body_side.thigh, body_side.shin);
            leg.shin = *unconstrained.rotations[body_side.shin] *
                       target_rig_.get_reference_offset(body_side.shin, body_side.foot);
            const glm::dvec3 hip = unconstrained.pelvis.hip_center + get_translation(world[body_side.thigh]) -
                                   target_rig_.compute_hip_center(world);

            const uint32_t source_foot = source_rig_.body.sides[side].foot;
            const glm::dvec3 contact_point =
                get_translation(source[source_foot]) +
                compute_contact_offset(source_rig_, side,
                                       source_rig_.compute_rotation_from_reference(source, source_foot));
            leg.ankle_error = map_to_target(contact_point) -
                              (hip + leg.thigh + leg.shin +
                               compute_contact_offset(target_rig_, side, *unconstrained.rotations[body_side.foot]));
            heights[side] = (contact_point.y - source_rig_.origin.y) / source_rig_.leg_length;
            leg.clearance = std::max(heights[side], 0.0) * target_rig_.leg_length;
        }
        for (const size_t side : {left, right})
            unconstrained.legs[side].contact_weight = compute_contact_weight(heights[side], heights[1 - side]);
        return unconstrained;
    }

    /// From the ankle to the ball of the foot, but at the height of the heel if that is lower.
    glm::dvec3 compute_contact_offset(const HumanoidRig& humanoid_rig, size_t side, const glm::dquat& rotation) const {
        const Humanoid::BodySide& body_side = humanoid_rig.body.sides[side];
        const glm::dvec3 to_heel = up_axis * -humanoid_rig.ankle_height;
        if (!source_rig_.is_standing || !target_rig_.is_standing) return to_heel;
        const glm::dvec3 to_toes =
            body_side.toes ? humanoid_rig.get_reference_offset(body_side.foot, *body_side.toes)
                           : to_heel + humanoid_rig.facing * glm::dvec3(0, 0, 0.15 * humanoid_rig.leg_length);
        // The toes stay flat as the foot rolls over their joint.
        const glm::dvec3 ball = rotation * to_toes + up_axis * (to_heel.y - to_toes.y);
        return {ball.x, std::min(ball.y, (rotation * to_heel).y), ball.z};
    }

    Transforms apply_rotations(const OptionalRotations& rotations, Matrices& world) const {
        Transforms locals = reference_locals_;
        world.resize(locals.size());
        for (const uint32_t node : target_rig_.hierarchy.order) {
            const glm::dmat4 parent = target_rig_.hierarchy.get_parent_matrix(world, node);
            source::Transform& local = locals[node];
            if (rotations[node]) {
                const glm::dmat4 target_matrix =
                    glm::mat4_cast(*rotations[node]) * target_rig_.reference_matrices[node];
                local.rotation = decompose_matrix(glm::inverse(parent) * target_matrix, local).rotation;
            }
            world[node] = parent * local.to_matrix();
        }
        return locals;
    }

    Transforms constrain_feet(UnconstrainedPose unconstrained, double seconds) const {
        std::array<LegState, 2> legs = unconstrained.legs;
        for (const size_t side : {left, right}) legs[side].ankle_error -= allowed_ankle_errors_[side].evaluate(seconds);
        PelvisState pelvis = unconstrained.pelvis;
        solve_foot_contacts(legs, pelvis);
        glm::dquat& hips = *unconstrained.rotations[target_rig_.body.pelvis.value_or(target_rig_.body.hips)];
        hips = compute_shortest_arc(unconstrained.pelvis.hip_offset, pelvis.hip_offset) * hips;
        for (const size_t side : {left, right}) {
            glm::dquat& thigh = *unconstrained.rotations[target_rig_.body.sides[side].thigh];
            glm::dquat& shin = *unconstrained.rotations[target_rig_.body.sides[side].shin];
            thigh = compute_shortest_arc(unconstrained.legs[side].thigh, legs[side].thigh) * thigh;
            shin = compute_shortest_arc(unconstrained.legs[side].shin, legs[side].shin) * shin;
        }

        Matrices world;
        Transforms locals = apply_rotations(unconstrained.rotations, world);
        move_hips(world, pelvis.hip_center - target_rig_.compute_hip_center(world), locals);
        return locals;
    }

    const HumanoidRig& source_rig_;
    const HumanoidRig& target_rig_;
    const Clip& clip_;
    JointLinks links_;
    ExtraJoints extras_;
    Counterparts counterparts_;
    ScaleTransfer scales_;
    Transforms reference_locals_;
    glm::dquat facing_rotation_;
    double scale_;
    std::array<Curve<glm::dvec3>, 2> allowed_ankle_errors_;
};

}  // namespace

RetargetedTracks retarget_clip(const HumanoidRig& source_rig, const Clip& clip, const HumanoidRig& target_rig,
                               std::span<const OptionalNodeIndex> matching_nodes) {
    // A rest pose far from the origin is a later frame of the clip, if the clip itself starts at the origin.
    HumanoidRig adjusted_source_rig = source_rig;
    const glm::dvec3 start = source_rig.compute_hip_center(
        compute_world_matrices(source_rig.model, evaluate_pose(source_rig.model, clip, 0)));
    if (glm::length(project_to_ground(start)) <= source_rig.leg_length)
        adjusted_source_rig.origin -= project_to_ground(source_rig.origin);
    Retargeter retargeter(adjusted_source_rig, clip, target_rig, matching_nodes);
    return {retargeter.make_tracks(), retargeter.mark_used_nodes()};
}

}  // namespace kineo::cooking

#include "cook/retarget/joint_links.h"

#include <algorithm>

#include "source/geometry.h"

namespace kineo::cooking {
namespace {

using namespace source;
using BodySide = Humanoid::BodySide;

/// Returns each joint's distance along `chain`, as a fraction from 0 to 1.
std::vector<double> compute_chain_fractions(const HumanoidRig& humanoid_rig, std::span<const uint32_t> chain) {
    std::vector<double> fractions{0};
    for (size_t index = 1; index < chain.size(); ++index) {
        fractions.push_back(fractions.back() +
                            glm::length(humanoid_rig.get_reference_offset(chain[index - 1], chain[index])) + 1e-9);
    }
    for (double& fraction : fractions) fraction = chain.size() > 1 ? fraction / fractions.back() : 1;
    return fractions;
}

std::vector<uint32_t> concatenate_chain(uint32_t first, std::vector<uint32_t> chain, OptionalNodeIndex last = {}) {
    chain.insert(chain.begin(), first);
    if (last) chain.push_back(*last);
    return chain;
}

/// The joint that shows which way a hand points.
OptionalNodeIndex get_knuckle(const BodySide& body_side) {
    return body_side.fingers[2].empty() ? OptionalNodeIndex() : body_side.fingers[2].front();
}

class JointLinker {
public:
    JointLinker(const HumanoidRig& from, const HumanoidRig& to, std::span<const OptionalNodeIndex> matching_nodes)
        : source_rig_(from),
          target_rig_(to),
          matching_nodes_(matching_nodes),
          facing_alignment_(from.facing * glm::conjugate(to.facing)),
          links_(to.model.nodes.size()) {}

    JointLinks make_links() && {
        const std::vector<uint32_t> source_spine = concatenate_chain(source_rig_.body.hips, source_rig_.body.spine);
        const std::vector<uint32_t> target_spine = concatenate_chain(target_rig_.body.hips, target_rig_.body.spine);
        link_chain(source_spine, target_spine);
        // The joint that carries the thighs follows the source's, which may be a pelvis below the hips.
        set_link(source_rig_.body.hips, target_rig_.body.hips, facing_alignment_);
        set_link(source_rig_.body.pelvis.value_or(source_rig_.body.hips),
                 target_rig_.body.pelvis.value_or(target_rig_.body.hips), facing_alignment_);
        if (source_rig_.body.head && target_rig_.body.head) {
            link_chain(concatenate_chain(source_spine.back(), source_rig_.body.neck, source_rig_.body.head),
                       concatenate_chain(target_spine.back(), target_rig_.body.neck, target_rig_.body.head));
        }
        for (const size_t side : {left, right}) {
            link_leg(source_rig_.body.sides[side], target_rig_.body.sides[side]);
            link_arm(source_rig_.body.sides[side], target_rig_.body.sides[side]);
        }
        return std::move(links_);
    }

private:
    void set_link(OptionalNodeIndex from, OptionalNodeIndex to, const glm::dquat& alignment) {
        if (from && to) links_[*to] = JointLink{.source_node = *from, .alignment = alignment};
    }

    /// Links a bone so that it points as the source's does, and returns its alignment.
    glm::dquat link_aimed_bone(uint32_t from, OptionalNodeIndex source_end, uint32_t to, OptionalNodeIndex target_end,
                               const glm::dquat& parent) {
        set_link(from, to, parent);
        JointLink& link = *links_[to];
        if (source_end && target_end) {
            link.alignment = compute_shortest_arc(parent * target_rig_.get_reference_offset(to, *target_end),
                                                  source_rig_.get_reference_offset(from, *source_end)) *
                             parent;
            link.source_end = source_end;
        }
        return link.alignment;
    }

    /// Daz rigs roll the upper arm and the thigh on a twist joint inside the bone. If the target lacks that joint, its
    /// whole bone takes the roll, so that the elbow or knee still bends about its hinge.
    void transfer_twist_roll(uint32_t to) {
        JointLink& link = *links_[to];
        const std::vector<OptionalNodeIndex>& parents = source_rig_.hierarchy.parents;
        OptionalNodeIndex twist = parents[*link.source_end];
        while (twist && source_rig_.model.nodes[*twist].kind == NodeKind::helper) twist = parents[*twist];
        if (!twist || twist == link.source_node || std::ranges::contains(matching_nodes_, twist)) return;
        link.next = twist;
        link.blend = 1;
    }

    /// Links all joints but the first. The curvature of a spine depends on the character, so only changes to it are
    /// transferred.
    void link_chain(std::span<const uint32_t> from, std::span<const uint32_t> to) {
        const std::vector<double> source_fractions = compute_chain_fractions(source_rig_, from);
        const std::vector<double> target_fractions =
            from.size() == to.size() ? source_fractions : compute_chain_fractions(target_rig_, to);
        for (size_t index = 1; index < to.size(); ++index) {
            const auto upper_index =
                std::ranges::upper_bound(source_fractions, target_fractions[index]) - source_fractions.begin();
            const size_t lower_index = std::max<size_t>(static_cast<size_t>(upper_index), 1) - 1;
            set_link(from[lower_index], to[index], facing_alignment_);
            if (lower_index + 1 == from.size()) continue;
            JointLink& link = *links_[to[index]];
            link.next = from[lower_index + 1];
            link.blend = (target_fractions[index] - source_fractions[lower_index]) /
                         (source_fractions[lower_index + 1] - source_fractions[lower_index]);
        }
    }

    void link_leg(const BodySide& from, const BodySide& to) {
        const glm::dquat thigh = link_aimed_bone(from.thigh, from.shin, to.thigh, to.shin, facing_alignment_);
        transfer_twist_roll(to.thigh);
        glm::dquat foot = link_aimed_bone(from.shin, from.foot, to.shin, to.foot, thigh);
        if (source_rig_.is_standing && target_rig_.is_standing) {
            // The slope from ankle to toes also depends on the character: a flat foot must stay flat.
            foot = facing_alignment_;
            if (from.toes && to.toes) {
                foot =
                    compute_shortest_arc(project_to_ground(foot * target_rig_.get_reference_offset(to.foot, *to.toes)),
                                         project_to_ground(source_rig_.get_reference_offset(from.foot, *from.toes))) *
                    foot;
            }
            set_link(from.foot, to.foot, foot);
        } else {
            foot = link_aimed_bone(from.foot, from.toes, to.foot, to.toes, foot);
        }
        set_link(from.toes, to.toes, foot);
    }

    void link_arm(const BodySide& from, const BodySide& to) {
        set_link(from.collar, to.collar, facing_alignment_);
        const glm::dquat upper =
            link_aimed_bone(from.upper_arm, from.forearm, to.upper_arm, to.forearm, facing_alignment_);
        transfer_twist_roll(to.upper_arm);
        glm::dquat hand = link_aimed_bone(from.forearm, from.hand ? from.hand : get_knuckle(from), to.forearm,
                                          to.hand ? to.hand : get_knuckle(to), upper);
        if (from.hand && to.hand) {
            hand = link_aimed_bone(*from.hand, get_knuckle(from), *to.hand, get_knuckle(to), hand);
            const std::optional<glm::dquat> source_palm = compute_palm_rotation(source_rig_, from);
            const std::optional<glm::dquat> target_palm = compute_palm_rotation(target_rig_, to);
            if (source_palm && target_palm)
                hand = links_[*to.hand]->alignment = *source_palm * glm::conjugate(*target_palm);
        }
        for (size_t finger = 0; finger < to.fingers.size(); ++finger) {
            link_finger(from.fingers[finger], to.fingers[finger], hand);
        }
    }

    static std::optional<glm::dquat> compute_palm_rotation(const HumanoidRig& humanoid_rig, const BodySide& body_side) {
        if (body_side.fingers[1].empty() || body_side.fingers[2].empty() || body_side.fingers[4].empty()) return {};
        return make_basis_rotation(
            humanoid_rig.get_reference_offset(body_side.fingers[1].front(), body_side.fingers[4].front()),
            humanoid_rig.get_reference_offset(*body_side.hand, *get_knuckle(body_side)));
    }

    void link_finger(std::span<const uint32_t> from, std::span<const uint32_t> to, glm::dquat alignment) {
        const auto get_next_joint = [](std::span<const uint32_t> finger, size_t index) {
            return index + 1 < finger.size() ? OptionalNodeIndex(finger[index + 1]) : OptionalNodeIndex();
        };
        for (size_t index = 0; index < std::min({from.size(), to.size(), size_t{3}}); ++index) {
            alignment = link_aimed_bone(from[index], get_next_joint(from, index), to[index], get_next_joint(to, index),
                                        alignment);
        }
    }

    const HumanoidRig& source_rig_;
    const HumanoidRig& target_rig_;
    std::span<const OptionalNodeIndex> matching_nodes_;
    glm::dquat facing_alignment_;
    JointLinks links_;
};

}  // namespace

JointLinks link_joints(const HumanoidRig& from, const HumanoidRig& to,
                       std::span<const OptionalNodeIndex> matching_nodes) {
    return JointLinker(from, to, matching_nodes).make_links();
}

}  // namespace kineo::cooking

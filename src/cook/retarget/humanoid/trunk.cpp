#include <algorithm>

#include "cook/retarget/humanoid/detection_stages.h"
#include "source/geometry.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// Heights are 0 between the hip sockets and 1 between the shoulders.
constexpr double min_chest_height = 0.15;
constexpr double max_chest_height = 0.97;
constexpr double max_hips_height = 0.5;

/// Finds the trunk from the limbs' common ancestors. Where those are a root or a control, as in a flat hierarchy, it
/// uses the order of the joints along the body's axis.
class TrunkFinder {
public:
    TrunkFinder(const LabeledRig& rig, const BodySides& sides)
        : rig_(rig),
          left_(sides[left]),
          right_(sides[right]),
          hip_center_((rig.positions[left_.thigh] + rig.positions[right_.thigh]) / 2.0),
          axis_((rig.positions[left_.upper_arm] + rig.positions[right_.upper_arm]) / 2.0 - hip_center_),
          length_(rig.has_extent ? glm::length(axis_) : 1),
          is_in_limb_(rig.positions.size()) {
        if (!std::isnormal(length_)) throw_error("the shoulders are at the position of the hips");
        for (const Humanoid::BodySide& body_side : sides) {
            for (const uint32_t joint : body_side.list_joints()) is_in_limb_[joint] = true;
        }
        for (size_t node = 0; node < is_in_limb_.size(); ++node) {
            if (rig.parent_bones[node] && is_in_limb_[*rig.parent_bones[node]]) is_in_limb_[node] = true;
        }
        axial_joints_ = list_axial_joints();
    }

    void find(Humanoid& body) const {
        const uint32_t chest = find_chest();
        const OptionalNodeIndex pelvis = rig_.find_common_ancestor(left_.thigh, right_.thigh);
        body.hips = find_hips(chest, pelvis);
        if (chest != body.hips) body.spine = list_joints_between(body.hips, chest);
        if (pelvis && rig_.is_descendant(*pelvis, body.hips) && !std::ranges::contains(body.spine, *pelvis)) {
            body.pelvis = pelvis;
        }
        body.head = find_head(chest);
        if (body.head) {
            body.neck = list_joints_between(chest, *body.head);
            body.neck.pop_back();
        }
        for (const size_t side : {left, right}) body.sides[side].collar = find_collar(side, chest);
    }

private:
    /// In a rig without extent, every joint is at a height that suits both the hips and the chest.
    double get_height(uint32_t node) const {
        if (!rig_.has_extent) return (min_chest_height + max_hips_height) / 2;
        return glm::dot(rig_.positions[node] - hip_center_, axis_) / length_ / length_;
    }

    /// As a fraction of the trunk's length.
    double get_axis_distance(uint32_t node) const {
        return glm::distance(rig_.positions[node], hip_center_ + axis_ * get_height(node)) / length_;
    }

    bool is_in_trunk(OptionalNodeIndex node) const {
        if (!node || rig_.labels[*node].is_excluded || is_in_limb_[*node]) return false;
        return get_height(*node) * length_ > -rig_.get_distance(left_.thigh, left_.shin) &&
               get_axis_distance(*node) < 0.7;
    }

    bool has_label(uint32_t node, BodyPart part) const {
        return !rig_.labels[node].side && rig_.labels[node].implies_part(part);
    }

    bool has_body_prefix(uint32_t node) const {
        const JointLabel& label = rig_.labels[node];
        return label.is_explicit || label.prefix.starts_with(rig_.labels[left_.thigh].prefix);
    }

    bool is_on_symmetry_plane(uint32_t node) const {
        const glm::dvec3 lateral = source::normalize_or_zero(rig_.get_offset(right_.upper_arm, left_.upper_arm));
        const glm::dvec3 offset = rig_.positions[node] - (hip_center_ + axis_ * get_height(node));
        return std::abs(glm::dot(offset, lateral)) < 0.06 * length_;
    }

    /// Returns the joints that are named as parts of the trunk, or else those that lie on its axis, from the lowest.
    std::vector<uint32_t> list_axial_joints() const {
        std::vector<uint32_t> named_joints;
        std::vector<uint32_t> central_joints;
        for (uint32_t node = 0; node < rig_.is_bone.size(); ++node) {
            if (!rig_.is_bone[node] || !is_in_trunk(node) || rig_.labels[node].side) continue;
            const bool is_named = std::ranges::any_of(std::array{BodyPart::hips, BodyPart::spine, BodyPart::neck},
                                                      [&](BodyPart part) { return has_label(node, part); });
            if (is_named && has_body_prefix(node)) named_joints.push_back(node);
            const bool is_in_chain = !rig_.child_bones[node].empty() || is_in_trunk(rig_.parent_bones[node]);
            if (is_in_chain && is_on_symmetry_plane(node) && get_axis_distance(node) < 0.25)
                central_joints.push_back(node);
        }
        std::vector<uint32_t> joints = named_joints.empty() ? std::move(central_joints) : std::move(named_joints);
        std::ranges::stable_sort(joints, {}, [&](uint32_t node) { return get_height(node); });
        return joints;
    }

    /// For a joint whose parent is in the trunk. Without a label, a joint above the shoulders is the neck.
    bool is_neck(uint32_t node) const {
        if (!rig_.labels[node].term.empty()) return has_label(node, BodyPart::neck);
        return get_height(node) > 1.02 && get_height(*rig_.parent_bones[node]) > max_hips_height;
    }

    uint32_t find_chest() const {
        OptionalNodeIndex chest = rig_.find_common_ancestor(left_.upper_arm, right_.upper_arm);
        // A Biped's collars are children of its neck.
        while (chest && is_in_trunk(rig_.parent_bones[*chest]) && is_neck(*chest)) {
            chest = rig_.parent_bones[*chest];
        }
        if (is_in_trunk(chest) && get_height(*chest) > min_chest_height) return *chest;
        for (const uint32_t node : axial_joints_) {
            const double height = get_height(node);
            if (height > min_chest_height && height < max_chest_height && !has_label(node, BodyPart::neck))
                chest = node;
        }
        if (!chest || is_in_limb_[*chest]) throw_detached_joint(left_.upper_arm);
        return *chest;
    }

    uint32_t find_hips(uint32_t chest, OptionalNodeIndex pelvis) const {
        const OptionalNodeIndex common_ancestor =
            pelvis ? rig_.find_common_ancestor(chest, *pelvis) : OptionalNodeIndex();
        const auto is_plausible = [&](OptionalNodeIndex node) {
            return is_in_trunk(node) && get_height(*node) < max_hips_height;
        };
        OptionalNodeIndex hips = common_ancestor;
        if (!is_plausible(hips) && !(hips && has_label(*hips, BodyPart::hips))) {
            // In a full Rigify export the thighs are below the control `torso`, which lacks their prefix.
            if (is_plausible(pelvis) && (has_body_prefix(*pelvis) || axial_joints_.empty())) {
                hips = pelvis;
            } else if (!axial_joints_.empty()) {
                hips = std::ranges::min(axial_joints_, {}, [&](uint32_t node) {
                    return std::pair(!has_label(node, BodyPart::hips), std::abs(get_height(node)));
                });
            }
        }
        if (!hips || is_in_limb_[*hips]) throw_detached_joint(left_.thigh);
        // A Biped's thighs are children of its first spine joint.
        for (const uint32_t node : rig_.list_chain({}, *hips)) {
            if (has_label(node, BodyPart::hips) && is_in_trunk(node)) return node;
        }
        const OptionalNodeIndex parent = rig_.parent_bones[*hips];
        const bool is_above_parent =
            rig_.labels[*hips].term.empty() && get_height(*hips) > min_chest_height && is_in_trunk(parent);
        return is_above_parent && std::abs(get_height(*parent)) < min_chest_height ? *parent : *hips;
    }

    [[noreturn]] void throw_detached_joint(uint32_t node) const {
        throw_error("\"{}\" is not joined to the rest of the body", rig_.model.nodes[node].name);
    }

    /// Returns the joints above `lower`, up to and including `upper`.
    std::vector<uint32_t> list_joints_between(uint32_t lower, uint32_t upper) const {
        if (rig_.is_descendant(upper, lower)) return rig_.list_chain(lower, upper);
        std::vector<uint32_t> joints;
        for (const uint32_t node : axial_joints_) {
            const double height = get_height(node);
            const bool is_between = height >= get_height(lower) && height < get_height(upper);
            if (is_between && node != lower && !has_label(node, BodyPart::hips)) joints.push_back(node);
        }
        joints.push_back(upper);
        return joints;
    }

    bool is_above_chest(uint32_t node, uint32_t chest) const {
        if (is_in_limb_[node]) return false;
        return rig_.is_descendant(node, chest) ||
               (has_body_prefix(node) && get_height(node) > get_height(chest) && !rig_.is_descendant(chest, node));
    }

    /// Follows the central chain upwards from `chest` until it branches into the face or reaches the top of the skull.
    OptionalNodeIndex find_unnamed_head(uint32_t chest) const {
        OptionalNodeIndex head;
        for (uint32_t node = chest;;) {
            OptionalNodeIndex next;
            for (const uint32_t child : rig_.child_bones[node]) {
                const bool is_rising =
                    glm::dot(source::normalize_or_zero(rig_.get_offset(node, child)), axis_) > 0.5 * length_;
                if (!is_rising || !is_in_trunk(child) || !is_on_symmetry_plane(child)) continue;
                if (!next || get_axis_distance(child) < get_axis_distance(*next)) next = child;
            }
            if (!next) return head;
            const bool is_tip = rig_.child_bones[*next].empty() && rig_.get_distance(node, *next) > 0.3 * length_;
            // The neck branches too where it carries the collars.
            const bool has_face = rig_.child_bones[node].size() > 1 && !rig_.is_descendant(left_.upper_arm, node);
            if (head && get_height(node) > 1 && (is_tip || has_face)) return head;
            head = node = *next;
        }
    }

    OptionalNodeIndex find_head(uint32_t chest) const {
        std::vector<uint32_t> heads = rig_.list_bones(BodyPart::head, {});
        std::erase_if(heads, [&](uint32_t node) { return !is_above_chest(node, chest); });
        if (!heads.empty()) {
            return std::ranges::min(heads, {}, [&](uint32_t node) {
                return std::pair(!rig_.is_descendant(node, chest), !has_body_prefix(node));
            });
        }
        // Rigify's neck and head are the last joints of its spine.
        OptionalNodeIndex highest;
        for (const uint32_t node : axial_joints_) {
            if (!rig_.labels[node].term.empty() && is_above_chest(node, chest)) highest = node;
        }
        if (highest && has_label(*highest, BodyPart::spine)) return highest;
        const OptionalNodeIndex unnamed_head = find_unnamed_head(chest);
        return unnamed_head ? unnamed_head : highest;
    }

    OptionalNodeIndex find_collar(size_t side, uint32_t chest) const {
        const uint32_t upper_arm = (side == left ? left_ : right_).upper_arm;
        std::vector<uint32_t> candidates;
        if (rig_.is_descendant(upper_arm, chest)) {
            candidates = rig_.list_chain(rig_.find_common_ancestor(left_.upper_arm, right_.upper_arm), upper_arm);
        } else {
            candidates = rig_.list_bones(BodyPart::collar, side);
            std::erase_if(candidates, [&](uint32_t node) { return !has_body_prefix(node); });
        }
        std::erase_if(candidates, [&](uint32_t node) {
            const JointLabel& label = rig_.labels[node];
            const bool is_pivot = !label.implies_part(BodyPart::collar) && rig_.get_distance(node, upper_arm) == 0;
            return is_in_limb_[node] || label.is_excluded || is_pivot;
        });
        if (candidates.empty()) return {};
        return std::ranges::max(candidates, {},
                                [&](uint32_t node) { return rig_.labels[node].get_weight(BodyPart::collar); });
    }

    const LabeledRig& rig_;
    const Humanoid::BodySide& left_;
    const Humanoid::BodySide& right_;
    glm::dvec3 hip_center_;
    /// From the hip centre to the point between the shoulders.
    glm::dvec3 axis_;
    double length_;
    /// For each node, whether it is a limb joint or a descendant of one.
    std::vector<bool> is_in_limb_;
    std::vector<uint32_t> axial_joints_;
};

}  // namespace

void find_trunk(const LabeledRig& rig, Humanoid& body) {
    TrunkFinder(rig, body.sides).find(body);
}

}  // namespace kineo::cooking

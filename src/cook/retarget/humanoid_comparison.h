#pragma once

#include "cook/retarget/joint_links.h"
#include "cook/retarget/rig_comparison.h"

namespace kineo::cooking {

/// Tells whether two humanoids are files of one character. It borrows its arguments.
class HumanoidComparison {
public:
    HumanoidComparison(const RigComparison& rigs, const HumanoidRig& source_rig, const HumanoidRig& target_rig);

    /// False if a name belongs to different limb joints in the two rigs, as serial names such as `bone_7` may.
    bool are_names_consistent() const;
    /// Whether every joint of the body has a matching node, with the limbs' lengths and the front of the model
    /// unchanged, so that `clip` needs no retargeting if the bones agree too.
    bool has_same_body(const source::Clip& clip) const;
    /// Whether `differences` include a joint of the body. The hips may be anywhere.
    bool has_other_proportions(const BoneDifferences& differences) const;
    /// Whether limb bones point the same way in both reference poses but are rolled about their lengths, which a pose
    /// seldom does. Smaller evidence suffices if `are_joints_coincident`.
    bool has_rolled_limbs(bool are_joints_coincident) const;
    /// If the source has no skin, rests in a frame of some motion and has the target's joint axes, returns the source
    /// with the target's bind rotations: the reference pose that its file lacks.
    std::optional<BindPose> derive_bind_pose() const;

private:
    bool has_matching_body_joints() const;
    bool has_same_front(const source::Clip& clip) const;
    bool has_same_bone_directions() const;
    /// For a linked node of the target: whether both reference poses have it at one distance from its anatomical
    /// parent.
    bool has_same_anatomical_length(uint32_t node) const;

    const RigComparison& rigs_;
    const HumanoidRig& source_rig_;
    const HumanoidRig& target_rig_;
    JointLinks links_;
};

/// Whether the rig is skinned with its trunk level and all four limbs pointing to the floor.
bool is_quadruped(const HumanoidRig& humanoid_rig, const BindPose& bind);

}  // namespace kineo::cooking

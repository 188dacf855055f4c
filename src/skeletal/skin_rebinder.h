#pragma once

#include "kineo/skeletal/character.h"

namespace kineo::detail {

/// Binds the meshes of an attachment to the joints of a base character, by name. It borrows both.
class SkinRebinder {
public:
    SkinRebinder(const Character& base_character, const Character& attachment);

    /// Returns the entry on the base skeleton that replaces the attachment's skinning matrix `matrix_index`.
    Result<SkinEntry> rebind_entry(size_t matrix_index) const;

private:
    /// Returns `joint`, or its nearest ancestor, that matches a base joint. Fails rather than skip a bone.
    Result<uint32_t> find_anchor_joint(uint32_t joint) const;
    /// Returns the parent of `joint`, if the bone between them is usable for comparing the two rigs.
    std::optional<uint32_t> find_comparable_parent(uint32_t joint) const;
    /// Returns whether the offset of `joint` from its parent, in the parent's space, is about that of its base joint.
    bool has_matching_local_offset(uint32_t joint) const;
    /// Returns whether the offset of `joint` from its parent, in model space, is close to that of its base joint.
    bool has_matching_model_offset(uint32_t joint) const;
    /// Returns the rest matrix that `joint` would have in the attachment with the axes and units of its base joint.
    Mat3x4 compute_rest_in_base_axes(uint32_t joint) const;

    const Character* base_;
    const Character* attachment_;
    ModelPose base_rest_;
    ModelPose attachment_rest_;
    /// For each joint of the attachment, the base joint with the same name.
    std::vector<std::optional<uint32_t>> base_joints_;
    /// The diagonal of the attachment's skeleton, in metres.
    float skeleton_size_ = 0;
    /// What all matched bones have in common at rest. With `positions` or `pose`, their axes make no difference.
    enum class RestPoseMatch { positions, pose, axes } rest_match_ = RestPoseMatch::axes;
};

}  // namespace kineo::detail

#include "skeletal/skin_rebinder.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.h"

namespace kineo::detail {
namespace {

/// Fractions of a skeleton's size: within which two joints coincide, and below which a bone has no direction.
constexpr float position_tolerance = 1e-3f;
constexpr float min_bone_length = 0.02f;
/// Fractions of a bone's length by which it may differ from the base bone. A difference in model space remains in the
/// mesh as a bend, so less is allowed there.
constexpr float local_offset_tolerance = 0.5f;
constexpr float model_offset_tolerance = 0.25f;

ModelPose compute_rest_model_pose(const Skeleton& skeleton) {
    ModelPose model(skeleton);
    to_model_space(skeleton, skeleton.get_rest_pose(), model);
    return model;
}

/// Returns whether `a` and `b` differ by at most `tolerance` times the longer.
bool are_offsets_close(Vec3 a, Vec3 b, float tolerance) {
    return glm::distance(a, b) <= tolerance * std::max(glm::length(a), glm::length(b));
}

/// Returns, for each joint, whether it has no child and moves no vertex. Exporters position such joints arbitrarily.
std::vector<bool> find_unused_leaves(const Character& character) {
    std::vector<bool> is_unused_leaf(character.skeleton.get_joint_count(), true);
    for (const Joint& joint : character.skeleton.get_joints()) {
        if (joint.parent) is_unused_leaf[*joint.parent] = false;
    }
    for (const MeshInstance& instance : character.instances) {
        for (const uint32_t binding : character.meshes[instance.mesh].blocks.bindings)
            is_unused_leaf[character.skin.entry(instance.matrices[binding]).joint] = false;
    }
    return is_unused_leaf;
}

/// A full name takes precedence over one without its prefix, and then a bone over an object.
std::vector<std::optional<uint32_t>> match_joints_by_name(const Skeleton& base_character, const Skeleton& attachment) {
    std::map<std::string_view, uint32_t> by_full_name;
    std::map<std::string_view, uint32_t> by_short_name;
    for (const JointKind kind : {JointKind::bone, JointKind::object}) {
        for (uint32_t index = 0; index < base_character.get_joint_count(); ++index) {
            const Joint& joint = base_character.get_joints()[index];
            if (joint.kind != kind || joint.name.empty()) continue;
            by_full_name.emplace(joint.name, index);
            by_short_name.emplace(strip_joint_prefix(joint.name), index);
        }
    }
    std::vector<std::optional<uint32_t>> base_joints;
    for (const Joint& joint : attachment.get_joints()) {
        std::optional<uint32_t>& base_joint = base_joints.emplace_back();
        if (joint.kind == JointKind::helper) continue;
        if (const auto match = by_short_name.find(strip_joint_prefix(joint.name)); match != by_short_name.end())
            base_joint = match->second;
        if (const auto match = by_full_name.find(joint.name); match != by_full_name.end()) base_joint = match->second;
    }
    return base_joints;
}

}  // namespace

SkinRebinder::SkinRebinder(const Character& base_character, const Character& attachment)
    : base_(&base_character),
      attachment_(&attachment),
      base_rest_(compute_rest_model_pose(base_character.skeleton)),
      attachment_rest_(compute_rest_model_pose(attachment.skeleton)),
      base_joints_(match_joints_by_name(base_character.skeleton, attachment.skeleton)) {
    Bounds box;
    float max_distance = 0;
    const std::vector<bool> is_unused_leaf = find_unused_leaves(attachment);
    std::vector<uint32_t> bones;
    for (uint32_t joint = 0; joint < base_joints_.size(); ++joint) {
        box.add(attachment_rest_.get_position(joint));
        const std::optional<uint32_t> base_joint = base_joints_[joint];
        if (!base_joint || attachment.skeleton.get_joints()[joint].kind != JointKind::bone) continue;
        if (!is_unused_leaf[joint]) bones.push_back(joint);
        max_distance = std::max(
            max_distance, glm::distance(attachment_rest_.get_position(joint), base_rest_.get_position(*base_joint)));
    }
    skeleton_size_ = box.size();
    if (max_distance <= position_tolerance * skeleton_size_) {
        rest_match_ = RestPoseMatch::positions;
    } else if (!std::ranges::all_of(bones, [&](uint32_t bone) { return has_matching_local_offset(bone); }) &&
               std::ranges::all_of(bones, [&](uint32_t bone) { return has_matching_model_offset(bone); })) {
        rest_match_ = RestPoseMatch::pose;
    }
}

Result<uint32_t> SkinRebinder::find_anchor_joint(uint32_t joint) const {
    const std::span<const Joint> joints = attachment_->skeleton.get_joints();
    std::optional<uint32_t> ancestor = joint;
    while (ancestor && !base_joints_[*ancestor] && joints[*ancestor].kind != JointKind::bone)
        ancestor = joints[*ancestor].parent;
    if (ancestor && base_joints_[*ancestor]) return *ancestor;
    return format_error(ErrorCode::not_found, "skinned to joint \"{}\", which the base skeleton lacks",
                        joints[ancestor.value_or(joint)].name);
}

std::optional<uint32_t> SkinRebinder::find_comparable_parent(uint32_t joint) const {
    const std::span<const Joint> joints = attachment_->skeleton.get_joints();
    const std::optional<uint32_t> parent = joints[joint].parent;
    // The offset of the hips from the root depends on the pose.
    if (!parent || joints[*parent].kind != JointKind::bone || !joints[*parent].parent) return std::nullopt;
    const std::optional<uint32_t> base_parent = base_->skeleton.get_joints()[base_joints_[joint].value_or(0)].parent;
    if (!base_parent || base_joints_[*parent] != base_parent) return std::nullopt;
    const float length = glm::distance(attachment_rest_.get_position(joint), attachment_rest_.get_position(*parent));
    return length < min_bone_length * skeleton_size_ ? std::nullopt : parent;
}

bool SkinRebinder::has_matching_local_offset(uint32_t joint) const {
    return !find_comparable_parent(joint) ||
           are_offsets_close(attachment_->skeleton.get_rest_pose().get_joint(joint).translation,
                             base_->skeleton.get_rest_pose().get_joint(base_joints_[joint].value_or(0)).translation,
                             local_offset_tolerance);
}

bool SkinRebinder::has_matching_model_offset(uint32_t joint) const {
    const std::optional<uint32_t> parent = find_comparable_parent(joint);
    if (!parent) return true;
    const auto get_base_position = [&](uint32_t index) {
        return base_rest_.get_position(base_joints_[index].value_or(0));
    };
    return are_offsets_close(attachment_rest_.get_position(joint) - attachment_rest_.get_position(*parent),
                             get_base_position(joint) - get_base_position(*parent), model_offset_tolerance);
}

Mat3x4 SkinRebinder::compute_rest_in_base_axes(uint32_t joint) const {
    if (rest_match_ == RestPoseMatch::axes) return attachment_rest_.matrix(joint);
    glm::mat4 rest = base_rest_.matrix(base_joints_[joint].value_or(0)).to_mat4();
    if (rest_match_ == RestPoseMatch::pose) rest[3] = Vec4(attachment_rest_.get_position(joint), 1);
    return Mat3x4::from(rest);
}

Result<SkinEntry> SkinRebinder::rebind_entry(size_t matrix_index) const {
    const SkinEntry entry = attachment_->skin.entry(matrix_index);
    return find_anchor_joint(entry.joint).and_then([&](uint32_t anchor) -> Result<SkinEntry> {
        const std::string& name = attachment_->skeleton.get_joints()[anchor].name;
        if (rest_match_ == RestPoseMatch::axes && !has_matching_local_offset(anchor)) {
            return format_error(
                ErrorCode::invalid_argument,
                "joint \"{}\" differs from that of the base skeleton in direction or distance from its parent; "
                "expected the same rest pose, or the same axes and units",
                name);
        }
        const uint32_t base_joint = base_joints_[anchor].value_or(0);
        const Mat3x4 anchor_rest = compute_rest_in_base_axes(anchor);
        const Mat3x4 joint_rest = attachment_rest_.matrix(entry.joint);
        if (anchor_rest == joint_rest) return SkinEntry{base_joint, entry.inverse_bind};

        const glm::dmat4 to_anchor = glm::inverse(glm::dmat4(anchor_rest.to_mat4())) * glm::dmat4(joint_rest.to_mat4());
        if (!std::isfinite(glm::determinant(to_anchor)))
            return format_error("joint \"{}\" has a rest scale of 0; expected an invertible transform", name);
        return SkinEntry{base_joint, Mat3x4::from(to_anchor * glm::dmat4(entry.inverse_bind.to_mat4()))};
    });
}

}  // namespace kineo::detail

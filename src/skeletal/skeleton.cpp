#include "kineo/skeletal/skeleton.h"

#include <mutex>

#include "core/error.h"
#include "core/hasher.h"
#include "core/precondition.h"
#include "kineo/core/name_suggestion.h"
#include "skeletal/forward_axis.h"
#include "skeletal/hierarchy_plan.h"

namespace kineo {
namespace {

/// Never 0, which marks a pose of no particular skeleton.
uint64_t compute_skeleton_id(std::span<const Joint> joints, const Pose& rest) {
    detail::Hasher hasher;
    for (const Joint& joint : joints) {
        hasher.add_array(joint.name);
        hasher.add_value(joint.parent.value_or(UINT32_MAX));
    }
    hasher.add_array(rest.get_blocks());
    return hasher.get_hash() | 1;
}

}  // namespace

/// Filled on first use, so that opening a file does not pay for it.
struct detail::ForwardAxisCache {
    std::once_flag once;
    std::optional<Vec3> forward;
};

Skeleton::Skeleton(std::vector<Joint> joints, Pose rest)
    : joints_(std::move(joints)), forward_cache_(std::make_shared<detail::ForwardAxisCache>()) {
    detail::check_joint_count("Skeleton: rest", rest.get_joint_count(), joints_.size());
    for (size_t index = 0; index < joints_.size(); ++index) {
        detail::check_precondition(joints_[index].parent < index,
                                   "Skeleton: joints[{}].parent is {}; expected an earlier joint", index,
                                   joints_[index].parent.value_or(0));
    }
    rest.skeleton_id_ = compute_skeleton_id(joints_, rest);
    rest_ = std::make_shared<const Pose>(std::move(rest));
    plans_ = std::make_shared<const detail::HierarchyPlans>(joints_);
}

std::optional<Vec3> Skeleton::get_forward_axis() const {
    std::call_once(forward_cache_->once, [this] { forward_cache_->forward = detail::infer_forward_axis(*this); });
    return forward_cache_->forward;
}

Result<uint32_t> Skeleton::joint(std::string_view name) const {
    for (const bool is_exact : {true, false}) {
        for (const JointKind kind : {JointKind::bone, JointKind::object}) {
            for (uint32_t index = 0; index < joints_.size(); ++index) {
                const std::string_view joint_name = joints_[index].name;
                if (joints_[index].kind == kind && (is_exact ? joint_name : strip_joint_prefix(joint_name)) == name)
                    return index;
            }
        }
    }
    std::vector<std::string_view> names;
    for (const Joint& candidate : joints_) {
        if (candidate.kind != JointKind::helper) names.push_back(strip_joint_prefix(candidate.name));
    }
    return format_error(ErrorCode::not_found, "there is no joint \"{}\"; {}", name,
                        format_name_suggestion(strip_joint_prefix(name), names));
}

}  // namespace kineo

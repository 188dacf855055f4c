#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/result.h"
#include "kineo/core/shared_array.h"
#include "kineo/skeletal/pose.h"

namespace kineo {

namespace detail {
struct HierarchyPlans;
struct ForwardAxisCache;
}  // namespace detail

/// The role that a joint had in its source file.
enum class JointKind : uint8_t {
    bone,    ///< Part of a skin, or marked in the file as a skeleton node.
    object,  ///< Any other node of the file, such as a group or the parent of a prop.
    helper,  ///< Added by an importer, and not meant to be displayed.
};

/// The name and hierarchy of one joint of a `Skeleton`.
struct Joint {
    /// The name in the source file, which may be empty or repeated.
    std::string name;
    /// The index of the parent, which is less than the joint's own. Empty for a root.
    std::optional<uint32_t> parent;
    JointKind kind = JointKind::bone;
    /// The joint's index among the nodes of the source file.
    std::optional<uint32_t> source_index;
};

/// Returns `name` without its rig prefix, such as "mixamorig:".
inline std::string_view strip_joint_prefix(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// One or more trees of joints, with their rest pose. Immutable; copies share their data.
class Skeleton {
public:
    /// Parents must precede their children in `joints`, and breadth-first order is fastest. `rest` must have a
    /// transform for each joint.
    Skeleton(std::vector<Joint> joints, Pose rest);

    std::span<const Joint> get_joints() const { return joints_; }
    size_t get_joint_count() const { return joints_.size(); }
    /// Returns the pose that applies to tracks that no clip animates.
    const Pose& get_rest_pose() const { return *rest_; }

    /// Returns the index of the joint named `name`, with or without its rig prefix. A bone takes precedence over an
    /// object of the same name. Fails with `ErrorCode::not_found`.
    Result<uint32_t> joint(std::string_view name) const;

    /// Returns the horizontal model-space unit vector along which the rig faces at rest. It is inferred from joints
    /// whose names pair up as left and right, or else from the toes; empty if neither exists. Does not allocate.
    std::optional<Vec3> get_forward_axis() const;

    /// Returns the rest pose with shared ownership, as clips hold it.
    const std::shared_ptr<const Pose>& get_shared_rest_pose() const { return rest_; }
    /// Returns the internal schedule of `to_model_space`, which is not part of the API.
    const detail::HierarchyPlans& get_hierarchy_plans() const { return *plans_; }

private:
    SharedArray<Joint> joints_;
    std::shared_ptr<const Pose> rest_;
    std::shared_ptr<const detail::HierarchyPlans> plans_;
    std::shared_ptr<detail::ForwardAxisCache> forward_cache_;
};

/// Concatenates each joint's transform in `pose` with those of its ancestors, and writes the matrices to `out`. Both
/// must have the joint count of `skeleton`. Does not allocate.
void to_model_space(const Skeleton& skeleton, const Pose& pose, ModelPose& out) noexcept;

}  // namespace kineo

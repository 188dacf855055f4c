#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kineo/core/shared_array.h"
#include "kineo/skeletal/pose.h"

namespace kineo {

namespace detail {
struct HierarchyPlans;
}

/// Defines one skinning matrix: the model-space matrix of `joint` times `inverse_bind`.
struct SkinEntry {
    uint32_t joint = 0;
    Mat3x4 inverse_bind;
};

/// Defines a character's skinning matrices (its palette). Matrix `j` belongs to joint `j`. Where meshes bind one joint
/// with different inverse bind matrices, extra entries follow those of the joints. Immutable; copies share their data.
class Skin {
public:
    /// `inverse_binds` has one matrix for each joint, and each of `extra_entries` must refer to one of those joints.
    explicit Skin(std::span<const Mat3x4> inverse_binds, std::span<const SkinEntry> extra_entries = {});

    /// Returns the number of skinning matrices.
    size_t size() const { return joint_count_ + extra_joints_.size(); }
    /// Returns the joint and inverse bind matrix of skinning matrix `index`, which is less than `size()`.
    SkinEntry entry(size_t index) const;
    /// Returns the bind pose of skinning matrix `index`: the inverse of its inverse bind matrix.
    Mat3x4 bind_pose(size_t index) const;

    size_t get_joint_count() const { return joint_count_; }
    /// Returns the joints' inverse bind matrices and then, starting in a new block, those of the extra entries.
    std::span<const MatrixBlock> get_inverse_bind_blocks() const { return inverse_binds_; }
    /// Returns the joint index of each extra entry.
    std::span<const uint32_t> get_extra_joints() const { return extra_joints_; }
    /// Returns the internal schedule for the extra entries, which is not part of the API.
    const detail::HierarchyPlans& get_extra_plans() const { return *extra_plans_; }

private:
    SharedArray<MatrixBlock> inverse_binds_;
    SharedArray<uint32_t> extra_joints_;
    std::shared_ptr<const detail::HierarchyPlans> extra_plans_;
    size_t joint_count_ = 0;
};

/// Writes `skin.size()` matrices to `out`, which transform vertices from the bind pose to the model-space pose `model`.
/// Does not allocate.
void to_skinning(const Skin& skin, const ModelPose& model, std::span<Mat3x4> out) noexcept;

}  // namespace kineo

#pragma once

#include <span>
#include <vector>

#include "kineo/skeletal/character.h"

namespace kineo::render {

/// Returns the kind of joint that a drawing of `skeleton` shows: `bone` if it has any bones, otherwise `object`.
JointKind get_displayed_joint_kind(const Skeleton& skeleton);

/// Geometry that shows a skeleton: a sphere at each joint of the kind that `get_displayed_joint_kind` returns, and an
/// octahedron from its parent to it.
class SkeletonDebugMesh {
public:
    /// Builds the geometry, sized for the rest pose of `skeleton`.
    explicit SkeletonDebugMesh(const Skeleton& skeleton);

    /// Returns the character to pass to `Renderer::add`. Its `Object::matrices` come from `compute_matrices`, not from
    /// `to_skinning`.
    const Character& get_character() const { return character_; }
    /// Returns the number of matrices that `compute_matrices` writes.
    size_t get_matrix_count() const { return markers_.size() + segments_.size(); }
    /// Writes the matrices for `pose` to `out`, which must have `get_matrix_count()` entries.
    void compute_matrices(const ModelPose& pose, std::span<Mat3x4> out) const;

private:
    struct JointMarker {
        uint32_t joint = 0;
        float radius = 0;
    };
    struct BoneSegment {
        uint32_t parent_joint = 0;
        uint32_t child_joint = 0;
        /// The local axis of `parent_joint` that is most perpendicular to the bone. It makes the bone roll with the
        /// joint.
        Vec3 reference_axis{0};
    };

    void collect_joints(const Skeleton& skeleton);
    float compute_half_width(float length) const;

    std::vector<JointMarker> markers_;
    std::vector<BoneSegment> segments_;
    /// The diagonal of the skeleton's rest pose, in metres.
    float rest_size_ = 1;
    Character character_;
};

}  // namespace kineo::render

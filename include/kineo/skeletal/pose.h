#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/ext/matrix_transform.hpp>
#include <span>
#include <vector>

#include "kineo/core/math.h"
#include "kineo/core/simd_block.h"

namespace kineo {

class Skeleton;

/// Returns the matrix that applies the scale, then the rotation, then the translation of `transform`.
inline glm::mat4 to_matrix(const Transform& transform) {
    return glm::scale(glm::translate(glm::mat4(1), transform.translation) * glm::mat4_cast(transform.rotation),
                      transform.scale);
}

/// The parent-relative transforms of 16 joints, as a structure of arrays.
struct PoseBlock {
    std::array<SimdBlock, 4> rotation;  ///< x, y, z, w, of unit length.
    std::array<SimdBlock, 3> translation;
    std::array<SimdBlock, 3> scale;

    /// Returns the transform in `lane`, from 0 to 15.
    Transform get_transform(size_t lane) const;
    /// Stores `transform` in `lane`, from 0 to 15.
    void set_transform(size_t lane, const Transform& transform);
};

/// A local pose: each joint's transform relative to its parent, and each morph's weight. Allocates only when it is
/// constructed or copied.
class Pose {
public:
    Pose() = default;
    /// Creates a pose with identity transforms and zero weights, which belongs to no particular skeleton.
    Pose(size_t joint_count, size_t morph_count);
    /// Creates a copy of the rest pose of `skeleton`.
    explicit Pose(const Skeleton& skeleton);

    size_t get_joint_count() const { return joint_count_; }
    /// Returns a hash of the joint names, hierarchy and rest transforms of the pose's skeleton, or 0 if the pose was
    /// created from counts. Two loads of one file have the same ID.
    uint64_t get_skeleton_id() const { return skeleton_id_; }
    /// Returns the parent-relative transform of joint `index`.
    Transform get_joint(size_t index) const { return blocks_[index / block_size].get_transform(index % block_size); }
    /// Sets the parent-relative transform of joint `index`. The rotation must have unit length.
    void set_joint(size_t index, const Transform& transform) {
        blocks_[index / block_size].set_transform(index % block_size, transform);
    }

    /// Returns the morph weights of all mesh instances; see `MeshInstance::first_morph`.
    std::span<float> morph_weights() { return {reinterpret_cast<float*>(weights_.data()), morph_count_}; }
    std::span<const float> morph_weights() const {
        return {reinterpret_cast<const float*>(weights_.data()), morph_count_};
    }

    /// Returns the transforms in SIMD layout. Lanes past the last joint hold the identity.
    std::span<PoseBlock> get_blocks() { return blocks_; }
    std::span<const PoseBlock> get_blocks() const { return blocks_; }
    /// Returns the morph weights in blocks of 16.
    std::span<SimdBlock> get_weight_blocks() { return weights_; }
    std::span<const SimdBlock> get_weight_blocks() const { return weights_; }

private:
    friend class Skeleton;

    /// Returns the matrix that applies the scale, then the rotation, then the translation of `transform`.
    inline glm::mat4 to_matrix(const Transform& transform) {
        return glm::scale(glm::translate(glm::mat4(1), transform.translation) * glm::mat4_cast(transform.rotation),
                          transform.scale);
    }

    std::vector<PoseBlock> blocks_;
    std::vector<SimdBlock> weights_;
    size_t joint_count_ = 0;
    size_t morph_count_ = 0;
    uint64_t skeleton_id_ = 0;
};

/// 16 affine matrices as a structure of arrays, indexed by `4 * row + column`.
struct MatrixBlock {
    std::array<SimdBlock, 12> elements;

    /// Returns the matrix in `lane`, from 0 to 15.
    Mat3x4 get_matrix(size_t lane) const;
    /// Stores `matrix` in `lane`, from 0 to 15.
    void set_matrix(size_t lane, const Mat3x4& matrix);
};

/// A model-space pose: each joint's matrix from joint space to model space. Allocates only when it is constructed or
/// copied.
class ModelPose {
public:
    ModelPose() = default;
    /// Allocates a matrix for each joint of `skeleton`, for `to_model_space` to fill.
    explicit ModelPose(const Skeleton& skeleton);

    size_t get_joint_count() const { return joint_count_; }
    /// Returns the matrix from the space of `joint` to model space.
    Mat3x4 matrix(size_t joint) const { return blocks_[joint / block_size].get_matrix(joint % block_size); }
    /// Returns the model-space position of `joint`, in metres.
    Vec3 get_position(size_t joint) const { return matrix(joint).get_translation(); }

    /// Returns the matrices in SIMD layout.
    std::span<MatrixBlock> get_blocks() { return blocks_; }
    std::span<const MatrixBlock> get_blocks() const { return blocks_; }

private:
    std::vector<MatrixBlock> blocks_;
    size_t joint_count_ = 0;
};

}  // namespace kineo

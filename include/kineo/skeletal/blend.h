#pragma once

#include <vector>

#include "kineo/skeletal/skeleton.h"

// Blending of local poses. Rotations take the shorter arc.
namespace kineo {

/// A weight from 0 to 1 for each joint and each morph, which scales the weight of a blend.
class Mask {
public:
    /// Creates a mask for `skeleton` in which every weight is 0.
    explicit Mask(const Skeleton& skeleton);

    /// Sets the weight, from 0 to 1, of the joint with index `joint`.
    void set_joint(size_t joint, float weight) { joints_[joint / block_size][joint % block_size] = weight; }
    /// Sets the weight, from 0 to 1, of the morph with index `morph` in a pose.
    void set_morph(size_t morph, float weight) { morphs_[morph / block_size][morph % block_size] = weight; }

    /// Returns the joint weights in blocks of 16.
    std::span<const SimdBlock> get_joint_blocks() const { return joints_; }
    /// Returns the morph weights in blocks of 16.
    std::span<const SimdBlock> get_morph_blocks() const { return morphs_; }

private:
    std::vector<SimdBlock> joints_;
    std::vector<SimdBlock> morphs_;
};

/// Interpolates from `from` at a `weight` of 0 to `to` at 1, and writes the result to `out`, which may be either input.
/// `weight` is clamped to that range, NaN is 0, and `mask` scales it for each joint and morph. All poses must belong to
/// one skeleton. Does not allocate.
void blend(const Pose& from, const Pose& to, float weight, Pose& out, const Mask* mask = nullptr) noexcept;

/// Adds `weight` times the difference from `reference` to `target` to `base`, and writes the result to `out`, which may
/// be any input. Rotations compose in each joint's local space, translations and morph weights add, and scales
/// multiply, so a `base` equal to `reference` gives `target` at a weight of 1. `weight` is clamped to 0 to 1024, NaN is
/// 0, and `mask` scales it for each joint and morph. All poses must belong to one skeleton, but `reference` may have
/// extra joints and morphs. Does not allocate.
void blend_additive(const Pose& base, const Pose& reference, const Pose& target, float weight, Pose& out,
                    const Mask* mask = nullptr) noexcept;

}  // namespace kineo

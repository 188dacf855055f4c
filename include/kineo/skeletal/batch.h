#pragma once

#include <span>

#include "kineo/core/function_ref.h"
#include "kineo/skeletal/character.h"

namespace kineo {

/// The scratch buffers in which one thread poses any number of instances of a character. Allocates only on
/// construction.
struct PoseWorkspace {
    /// Allocates buffers for the joints and morphs of `skeleton`.
    explicit PoseWorkspace(const Skeleton& skeleton) : pose(skeleton), model(skeleton) {}

    /// The local pose: the input of `to_skinning`.
    Pose pose;
    /// The model-space pose that `to_skinning` computes from `pose`.
    ModelPose model;
};

/// Samples many poses in sequence, prefetching their frames, which is much faster when the clips are not in the cache.
/// Each run of `clips_each` elements of `samples` is blended into `pose`, as `sample` does, and `use_pose` is then
/// called with the index of that run. `clips_each` must divide `samples.size()`. Does not allocate.
void sample_each(std::span<const ClipSample> samples, size_t clips_each, Pose& pose,
                 FunctionRef<void(size_t)> use_pose) noexcept;

/// Computes `workspace.model` from `workspace.pose`, and writes `skin.size()` skinning matrices to `out`, in one pass.
/// It also prefetches `next_out`, the buffer that the caller will write next. Does not allocate.
void to_skinning(const Skeleton& skeleton, const Skin& skin, PoseWorkspace& workspace, std::span<Mat3x4> out,
                 std::span<const Mat3x4> next_out = {}) noexcept;

/// Computes skinning matrices from clips for many instances of `character`, prefetching the frames of each.
///
/// `samples` has `clips_each` elements for each instance, which are blended as `sample` does. `out` receives
/// `character.skin.size()` matrices for each instance in order. The results equal those of posing each instance alone,
/// so threads with a `workspace` each may split a batch anywhere. Does not allocate.
void to_skinning(const Character& character, std::span<const ClipSample> samples, size_t clips_each,
                 PoseWorkspace& workspace, std::span<Mat3x4> out) noexcept;

}  // namespace kineo

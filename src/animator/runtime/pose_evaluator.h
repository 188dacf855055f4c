#pragma once

#include "animator/runtime/sample_queue.h"

namespace kineo::detail {

/// Computes a local pose from the weighted clips of a `BlendOutput`.
class PoseEvaluator {
public:
    /// `skeleton` is the character's own, or the first joints of it.
    PoseEvaluator(const Skeleton& skeleton, const Program& program);

    /// The clips of `output` must be the next ones in `queue`.
    void evaluate(const BlendOutput& output, SampleQueue& queue, Pose& out);
    /// Fills `queue` from `output` alone, then calls `evaluate`.
    void evaluate_single(const BlendOutput& output, SampleQueue& queue, Pose& out) {
        queue.fill({&output, 1});
        evaluate(output, queue, out);
    }

private:
    /// Applies layer `index`, whose clips are `samples`, over `out`.
    void apply_layer(const BlendOutput& output, size_t index, std::span<const ClipSample> samples, SampleQueue& queue,
                     Pose& out);
    /// Blends `samples` into `layer_pose_`, where each clip has the values of `base` in the tracks that it has no keys
    /// for.
    void sample_keyed_tracks(SampleQueue& queue, std::span<const ClipSample> samples, const Pose& base);

    std::shared_ptr<const Pose> rest_;
    /// Empty for a controller of one plain layer.
    Pose layer_pose_;
    /// Empty unless a layer is `animated_only`.
    Pose clip_pose_;
};

}  // namespace kineo::detail

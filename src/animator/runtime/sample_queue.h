#pragma once

#include "animator/runtime/blend_output.h"
#include "skeletal/kernels/sample.h"

namespace kineo::detail {

/// The clip samples of several `BlendOutput`s in evaluation order, so that their frames can be prefetched.
class SampleQueue {
public:
    SampleQueue() = default;
    /// Allocates capacity for `output_count` outputs of the same program as `output`.
    SampleQueue(const BlendOutput& output, size_t output_count) : samples_(output_count * output.get_clip_capacity()) {}

    /// Replaces the contents. A clip that does not affect the pose becomes a sample of weight 0.
    void fill(std::span<const BlendOutput> outputs) {
        ClipSample* out = samples_.data();
        for (const BlendOutput& output : outputs) {
            for (size_t layer = 0; layer < output.get_program().layers.size(); ++layer) {
                const BoundClip* bound_clips = output.get_program().clips.data();
                const bool is_visible = output.get_layer_weight(layer) > 0;
                for (const auto [clip, weight, seconds] : output.get_clips(layer)) {
                    const std::optional<Clip>& skeletal = bound_clips[clip].skeletal;
                    *out++ = is_visible && skeletal ? ClipSample{&*skeletal, seconds, weight} : ClipSample{.weight = 0};
                }
            }
        }
        taken_count_ = 0;
        prefetcher_ = SamplePrefetcher({samples_.data(), out});
    }

    /// Returns the samples of the next layer, which has `count` clips.
    std::span<const ClipSample> take_samples(size_t count) {
        taken_count_ += count;
        return {samples_.data() + taken_count_ - count, count};
    }
    /// Blends a range of the last result of `take_samples`. At least one of `samples` must have a nonzero weight.
    void sample(std::span<const ClipSample> samples, Pose& out) { sample_blend(samples, prefetcher_, out); }

private:
    CacheAlignedVector<ClipSample> samples_;
    size_t taken_count_ = 0;
    SamplePrefetcher prefetcher_{{}};
};

}  // namespace kineo::detail

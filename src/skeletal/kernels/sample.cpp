#include "skeletal/kernels/sample.h"

#include <cmath>

#include "core/precondition.h"
#include "kineo/skeletal/batch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skeletal/kernels/sample.cpp"
#include <hwy/foreach_target.h>

#include "skeletal/kernels/decode-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

template <class Store>
HWY_INLINE void decode_pose(const detail::PackedClip& packed, const detail::FramePair& frames, const Store& store,
                            Pose& pose) {
    const Pose& rest = *packed.rest;
    PoseDecoder decoder(packed, frames, store);
    for (size_t joint = 0; joint < pose.get_joint_count(); joint += detail::joints_per_section) {
        const size_t block = joint / block_size;
        decoder.decode_section(
            rest.get_blocks().subspan(block, std::min(rest.get_blocks().size() - block, detail::blocks_per_section)),
            std::min(pose.get_joint_count() - joint, detail::joints_per_section), &pose.get_blocks()[block]);
    }
    if (pose.get_weight_blocks().empty()) return;
    if (pose.get_joint_count() < rest.get_joint_count()) {
        decoder = PoseDecoder(packed, frames, store);
        decoder.skip_joints(rest.get_blocks().size());
    }
    const SimdBlock* rest_weights = rest.get_weight_blocks().data();
    for (SimdBlock& weights : pose.get_weight_blocks()) decoder.decode_weights(*rest_weights++, weights);
}

void sample_overwrite(const detail::PackedClip& clip, const detail::FramePair& frames, Pose& pose) {
    decode_pose(clip, frames, OverwriteStore{}, pose);
}

void sample_accumulate(const detail::PackedClip& clip, const detail::FramePair& frames, float sum_weight,
                       float term_weight, bool is_last, Pose& pose) {
    decode_pose(clip, frames, AccumulateStore{sum_weight, term_weight, is_last}, pose);
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(sample_overwrite);
HWY_EXPORT(sample_accumulate);

namespace {

/// Returns the clip's data, after checking that `out` can receive it.
HWY_INLINE const detail::PackedClip& get_checked_clip(const Clip& clip, const Pose& out) {
    const detail::PackedClip& packed = clip.get_packed();
    const Pose& rest = *packed.rest;
    if (out.get_joint_count() == rest.get_joint_count()) {
        detail::check_precondition(out.get_skeleton_id() == rest.get_skeleton_id() || out.get_skeleton_id() == 0,
                                   "sample: clip \"{}\" and out belong to different skeletons", packed.name.c_str());
    } else {
        detail::check_precondition(
            out.get_joint_count() < rest.get_joint_count() && out.get_joint_count() % block_size == 0,
            "sample: out has {} joints; expected {}, or a smaller multiple of 16", out.get_joint_count(),
            rest.get_joint_count());
    }
    const size_t morph_count = out.morph_weights().size();
    detail::check_precondition(morph_count == 0 || morph_count == rest.morph_weights().size(),
                               "sample: out has {} morphs; expected {} or 0", morph_count, rest.morph_weights().size());
    return packed;
}

}  // namespace

void detail::sample_blend(std::span<const ClipSample> samples, SamplePrefetcher& prefetcher, Pose& out) noexcept {
    check_buffer_size("sample: samples", samples.size(), 1);
    const auto has_weight = [](const ClipSample& clip_sample) {
        return clip_sample.weight > 0 && std::isfinite(clip_sample.weight);
    };
    const ClipSample* first = nullptr;
    const ClipSample* last = samples.data();
    double total_weight = 0;
    for (const ClipSample& clip_sample : samples) {
        if (!has_weight(clip_sample)) continue;
        if (first == nullptr) first = &clip_sample;
        last = &clip_sample;
        total_weight += clip_sample.weight;
    }
    if (first == nullptr) first = last;
    HWY_DYNAMIC_DISPATCH(sample_overwrite)(get_checked_clip(*first->clip, out), prefetcher.get_frames(*first), out);
    if (first == last) return;

    auto sum_weight = static_cast<float>(first->weight / total_weight);
    for (const ClipSample& clip_sample : std::span(first + 1, last + 1)) {
        if (!has_weight(clip_sample)) continue;
        const auto term_weight = static_cast<float>(clip_sample.weight / total_weight);
        HWY_DYNAMIC_DISPATCH(sample_accumulate)(get_checked_clip(*clip_sample.clip, out),
                                                prefetcher.get_frames(clip_sample), sum_weight, term_weight,
                                                &clip_sample == last, out);
        sum_weight = 1;
    }
}

void sample(const Clip& clip, double seconds, Pose& out) noexcept {
    const detail::PackedClip& packed = get_checked_clip(clip, out);
    packed.prefetch_tables(seconds);
    const detail::FramePair frames = packed.find_frames(seconds);
    packed.prefetch_frames(frames);
    HWY_DYNAMIC_DISPATCH(sample_overwrite)(packed, frames, out);
}

void sample(std::span<const ClipSample> samples, Pose& out) noexcept {
    detail::SamplePrefetcher prefetcher(samples);
    sample_blend(samples, prefetcher, out);
}

void sample_each(std::span<const ClipSample> samples, size_t clips_each, Pose& pose,
                 FunctionRef<void(size_t)> use_pose) noexcept {
    detail::check_precondition(clips_each > 0 && samples.size() % clips_each == 0,
                               "sample_each: clips_each is {}; expected a divisor of the {} samples", clips_each,
                               samples.size());
    detail::SamplePrefetcher prefetcher(samples);
    for (size_t first = 0, index = 0; first < samples.size(); first += clips_each, ++index) {
        sample_blend(samples.subspan(first, clips_each), prefetcher, pose);
        use_pose(index);
    }
}

}  // namespace kineo
#endif

#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/prefetch.h"
#include "kineo/skeletal/clip.h"
#include "skeletal/packed_clip.h"

namespace kineo::detail {

/// Locates and prefetches the frames of a list of samples before they are needed. Locating the frames of an uncached
/// clip takes three dependent loads, so the three are pipelined across different samples.
class SamplePrefetcher {
public:
    explicit SamplePrefetcher(std::span<const ClipSample> samples) : samples_(samples) {}

    /// `sample` is an element of the list, and not before the one of the previous call.
    const FramePair& get_frames(const ClipSample& sample) {
        const auto index = static_cast<size_t>(&sample - samples_.data());
        for (; resolved_count_ < std::min(index + prefetch_distance, samples_.size()); ++resolved_count_) {
            if (const PackedClip* clip = find_clip(resolved_count_ + 2 * prefetch_distance))
                prefetch_bytes(clip, PackedClip::hot_byte_count);
            if (const PackedClip* clip = find_clip(resolved_count_ + prefetch_distance))
                clip->prefetch_tables(samples_[resolved_count_ + prefetch_distance].seconds);
            if (const PackedClip* clip = find_clip(resolved_count_)) {
                frames_[resolved_count_ % prefetch_distance] = clip->find_frames(samples_[resolved_count_].seconds);
                clip->prefetch_frames(frames_[resolved_count_ % prefetch_distance]);
            }
        }
        return frames_[index % prefetch_distance];
    }

private:
    static constexpr size_t prefetch_distance = 4;

    const PackedClip* find_clip(size_t index) const {
        return index < samples_.size() && samples_[index].clip != nullptr ? &samples_[index].clip->get_packed()
                                                                          : nullptr;
    }

    std::span<const ClipSample> samples_;
    std::array<FramePair, prefetch_distance> frames_;
    size_t resolved_count_ = 0;
};

}  // namespace kineo::detail

#include "kineo/skeletal/clip.h"

#include <bit>

#include "skeletal/packed_clip.h"

namespace kineo {
namespace detail {

TrackGroup TrackGroup::from_lane_masks(uint16_t animated, uint16_t constant) {
    TrackGroup group{animated, constant};
    for (auto [lanes, rank] : {std::pair(animated, 1 << animated_bit), std::pair(constant, 1 << constant_bit)}) {
        for (; lanes != 0; lanes &= lanes - 1) group.lane_ranks[std::countr_zero(lanes)] = static_cast<uint8_t>(rank++);
    }
    return group;
}

SampleTimes::SampleTimes(double seconds, uint32_t sample_count)
    : duration(seconds),
      intervals_per_second(seconds > 1e-12 ? (sample_count - 1) / seconds : 0),
      last_interval(sample_count - 2) {}

SampleTimes::SampleTimes(std::vector<double> seconds)
    : SampleTimes(seconds.back(), static_cast<uint32_t>(seconds.size())) {
    // Slots use the arithmetic of `find`, so that rounding cannot map a time to a slot that omits its interval.
    std::vector<uint32_t> first_intervals(last_interval + 2, last_interval);
    uint32_t sample = 0;
    for (uint32_t slot = 0; slot <= last_interval; ++slot) {
        while (sample < last_interval && seconds[sample + 1] * intervals_per_second < slot) ++sample;
        first_intervals[slot] = sample;
    }
    table = std::move(seconds);
    first_in_slot = std::move(first_intervals);
}

}  // namespace detail

Clip::Clip(detail::PackedClip packed) : packed_(std::make_shared<const detail::PackedClip>(std::move(packed))) {}

const std::string& Clip::get_name() const {
    return packed_->name;
}

double Clip::get_duration() const {
    return packed_->times.duration;
}

std::optional<uint32_t> Clip::get_source_index() const {
    return packed_->source_index;
}

const ClipTiming& Clip::get_timing() const {
    return packed_->timing;
}

size_t Clip::size_bytes() const {
    const auto sum_sizes = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
    const detail::PackedClip& clip = *packed_;
    return detail::PackedClip::hot_byte_count + sum_sizes(clip.times.table, clip.times.first_in_slot, clip.groups,
                                                          clip.constants, clip.steps, clip.segments, clip.data);
}

}  // namespace kineo

#include "archive/clip_record.h"

#include <algorithm>
#include <bit>

#include "archive/checks.h"
#include "archive/scans.h"
#include "kineo/core/limits.h"

namespace kineo::archive {
namespace {

static_assert(std::has_unique_object_representations_v<detail::TrackGroup>, "padding would make files differ");

/// The number of elements that the decoder reads from each array.
struct TrackCounts {
    size_t constant_count = 0;
    size_t step_count = 0;
    size_t component_count = 0;

    size_t get_header_bytes() const { return (component_count + 1) * sizeof(uint32_t); }
};

bool is_consistent(const detail::TrackGroup& group, size_t lane_count) {
    return (group.animated & group.constant) == 0 && (group.animated | group.constant) >> lane_count == 0 &&
           group == detail::TrackGroup::from_lane_masks(group.animated, group.constant);
}

Result<TrackCounts> count_tracks(std::span<const detail::TrackGroup> groups, const Pose& rest) {
    const size_t joint_group_count = 3 * rest.get_blocks().size();
    KINEO_RETURN_IF_ERROR(
        check_array_size("groups", groups.size(), joint_group_count + rest.get_weight_blocks().size()));

    TrackCounts counts;
    for (size_t index = 0; index < groups.size(); ++index) {
        const detail::TrackGroup& group = groups[index];
        const bool is_joint_group = index < joint_group_count;
        const size_t remaining_lane_count =
            is_joint_group ? rest.get_joint_count() - index / 3 * block_size
                           : rest.morph_weights().size() - (index - joint_group_count) * block_size;
        if (!is_consistent(group, std::min(remaining_lane_count, block_size))) {
            return format_error("groups[{}] has inconsistent lane masks or ranks", index);
        }
        const size_t row_count = is_joint_group ? 3 : 1;
        const bool is_rotation = is_joint_group && index % 3 == 0;
        counts.constant_count += (is_rotation ? 4 : row_count) * std::popcount(group.constant);
        counts.step_count += (is_rotation ? 1 : row_count) * std::popcount(group.animated);
        counts.component_count += row_count * std::popcount(group.animated);
    }
    return counts;
}

Result<void> check_times(const ClipRecord& clip) {
    KINEO_RETURN_IF_ERROR(check_range("duration", clip.duration, 0, limits::max_clip_seconds));
    KINEO_RETURN_IF_ERROR(check_range("last_sample_time", clip.last_sample_time, 0, limits::max_clip_seconds));
    KINEO_RETURN_IF_ERROR(check_range("sample_count", clip.sample_count, 2, limits::max_joint_sample_count));
    if (const std::vector<double>& times = clip.sample_times; !times.empty()) {
        KINEO_RETURN_IF_ERROR(check_array_size("sample_times", times.size(), clip.sample_count));
        if (times.front() != 0 || times.back() != clip.last_sample_time || !std::ranges::is_sorted(times)) {
            return format_error("sample_times is invalid; expected ascending times from 0 to {}",
                                clip.last_sample_time);
        }
    }
    double previous_seconds = 0;
    for (const Event& event : clip.events) {
        KINEO_RETURN_IF_ERROR(check_range("an event time", event.seconds, previous_seconds, clip.duration));
        previous_seconds = event.seconds;
    }
    return check_root_motion_size(clip.root_path.size());
}

Result<void> check_padded_size(const char* field, size_t size, size_t used_count) {
    return check_min_array_size(field, size, used_count == 0 ? 0 : used_count + detail::padding_float_count);
}

Result<void> check_segments(const ClipRecord& clip, const TrackCounts& counts) {
    KINEO_RETURN_IF_ERROR(check_index("segment_shift", clip.segment_shift, 32));
    if (clip.segments.empty() || uint64_t{clip.segments.size() - 1} << clip.segment_shift >= clip.sample_count - 1) {
        return format_error("segments has {} elements; expected 1 to {} for {} samples", clip.segments.size(),
                            ((clip.sample_count - 2) >> clip.segment_shift) + 1, clip.sample_count);
    }
    const uint64_t interval_count = uint64_t{1} << clip.segment_shift;
    uint64_t offset = 0;
    for (size_t index = 0; index < clip.segments.size(); ++index) {
        const detail::Segment& segment = clip.segments[index];
        if (segment.offset != offset) {
            return format_error("segments[{}].offset is {}; expected {}", index, segment.offset, offset);
        }
        KINEO_RETURN_IF_ERROR(check_min_array_size("data", clip.data.size(), offset + counts.get_header_bytes()));
        if (compute_frame_bytes(clip.data.data() + offset, counts.component_count) != segment.frame_bytes) {
            return format_error("segments[{}] has invalid bit widths or bases for frames of {} bytes", index,
                                segment.frame_bytes);
        }
        const uint64_t frame_count =
            index + 1 < clip.segments.size() ? interval_count + 1 : clip.sample_count - index * interval_count;
        offset += counts.get_header_bytes() + frame_count * segment.frame_bytes;
    }
    KINEO_RETURN_IF_ERROR(
        check_min_array_size("data", clip.data.size(), offset + detail::padding_float_count * sizeof(float)));
    KINEO_RETURN_IF_ERROR(check_padded_size("constants", clip.constants.size(), counts.constant_count));
    return check_padded_size("steps", clip.steps.size(), counts.step_count);
}

}  // namespace

ClipRecord to_record(const Clip& clip) {
    const detail::PackedClip& packed = clip.get_packed();
    return {.name = packed.name,
            .source_index = packed.source_index,
            .duration = packed.timing.duration,
            .wrap = packed.timing.wrap,
            .events = {packed.timing.events.begin(), packed.timing.events.end()},
            .root_path = packed.timing.root.get_samples(),
            .last_sample_time = packed.times.duration,
            .sample_count = packed.times.last_interval + 2,
            .sample_times = {packed.times.table.begin(), packed.times.table.end()},
            .segment_shift = packed.segment_shift,
            .groups = packed.groups,
            .constants = packed.constants,
            .steps = packed.steps,
            .segments = packed.segments,
            .data = packed.data,
            .keyed_at_rest = packed.keyed_at_rest};
}

Result<Clip> to_clip(const ClipRecord& record, const std::shared_ptr<const Pose>& rest) {
    KINEO_RETURN_IF_ERROR(check_times(record));
    const Result<TrackCounts> counts = count_tracks(record.groups, *rest);
    if (!counts) return make_error(counts.error());
    KINEO_RETURN_IF_ERROR(check_segments(record, *counts));

    return Clip({.rest = rest,
                 .times = record.sample_times.empty()
                              ? detail::SampleTimes(record.last_sample_time, record.sample_count)
                              : detail::SampleTimes(record.sample_times),
                 .groups = record.groups,
                 .constants = record.constants,
                 .steps = record.steps,
                 .segment_shift = record.segment_shift,
                 .header_bytes = static_cast<uint32_t>(counts->get_header_bytes()),
                 .segments = record.segments,
                 .data = record.data,
                 .name = record.name,
                 .source_index = record.source_index,
                 .timing = {record.duration, record.wrap, record.events, RootMotionTrack(record.root_path)},
                 .keyed_at_rest = record.keyed_at_rest});
}

}  // namespace kineo::archive

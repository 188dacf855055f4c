#pragma once

#include "kineo/core/result.h"
#include "kineo/skeletal/clip.h"
#include "skeletal/packed_clip.h"

namespace kineo::archive {

/// A clip as it is stored, without the values that can be recomputed.
struct ClipRecord {
    std::string name;
    std::optional<uint32_t> source_index;
    double duration = 0;
    Wrap wrap = Wrap::loop;
    std::vector<Event> events;
    SharedArray<Vec4> root_path;

    double last_sample_time = 0;
    uint32_t sample_count = 0;
    std::vector<double> sample_times;

    uint32_t segment_shift = 0;
    SharedArray<detail::TrackGroup> groups;
    SharedArray<float> constants;
    SharedArray<float> steps;
    SharedArray<detail::Segment> segments;
    SharedArray<std::byte> data;
    SharedArray<uint16_t> keyed_at_rest;
};

ClipRecord to_record(const Clip& clip);

/// Validates everything in `record` that the decoder does not check.
Result<Clip> to_clip(const ClipRecord& record, const std::shared_ptr<const Pose>& rest);

}  // namespace kineo::archive

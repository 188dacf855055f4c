#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/prefetch.h"
#include "kineo/core/clip_timing.h"
#include "kineo/skeletal/pose.h"

// The layout of a clip, which is the same for every vector width. docs/architecture.md gives the reasons for it.
namespace kineo::detail {

/// The rotations, translations or scales of one block of joints, or one block of morph weights. A track that is
/// neither animated nor constant is at rest.
struct TrackGroup {
    static constexpr int animated_bit = 7;
    static constexpr int constant_bit = 6;

    /// From a bit for each lane.
    static TrackGroup from_lane_masks(uint16_t animated, uint16_t constant);
    bool operator==(const TrackGroup&) const = default;

    uint16_t animated = 0;
    uint16_t constant = 0;
    /// For each lane, `animated_bit` or `constant_bit`, and the number of earlier lanes of that kind.
    std::array<uint8_t, block_size> lane_ranks{};
};

/// Joints are decoded a section at a time, so that their animated tracks fill whole vectors however sparse they are.
/// Each block of morph weights is a section of its own.
inline constexpr size_t blocks_per_section = 8;
inline constexpr size_t joints_per_section = blocks_per_section * block_size;

/// A run of samples that share their components' bases and bit widths. At `offset` in the clip's data it has a header
/// of 0, then a header for each animated component, then its frames: one a sample, and the next segment's first again.
///
/// Components go section by section. First come a section's scalars (translations, scales or weights), group by group,
/// each as all x, all y, all z. Then come its rotations, 16 animated tracks at a time, again as all x, all y, all z. A
/// frame is their unsigned values, packed from the lowest bit up. A component is `(base + value) * step`. A rotation is
/// stored as `xyz / (1 + w)`.
struct Segment {
    uint32_t offset = 0;
    uint32_t frame_bytes = 0;
};

/// A header's low bits are where its component ends in the frame, modulo 512, so the difference from the header before
/// is its width. With those bits cleared it is the base, as a float: a whole number of any size.
inline constexpr uint32_t end_bit_mask = 511;
inline constexpr uint32_t max_component_bits = 24;

/// The decoder loads whole vectors, so each array that it reads ends with this much padding.
inline constexpr size_t padding_float_count = block_size + 1;

/// When a clip's samples are taken.
struct SampleTimes {
    /// `weight` of the way from `sample` to the next.
    struct Position {
        uint32_t sample = 0;
        float weight = 0;
    };

    SampleTimes() = default;
    /// At least two samples, evenly spread from 0 to `seconds`.
    SampleTimes(double seconds, uint32_t sample_count);
    /// At least two times, from 0 up. Two equal ones make a jump.
    explicit SampleTimes(std::vector<double> seconds);

    /// NaN means 0.
    double clamp_time(double seconds) const { return seconds > 0 ? std::min(seconds, duration) : 0; }
    uint32_t get_slot_index(double seconds) const {
        return std::min(static_cast<uint32_t>(clamp_time(seconds) * intervals_per_second), last_interval);
    }

    Position find(double seconds) const {
        const double time = clamp_time(seconds);
        const uint32_t slot = get_slot_index(seconds);
        if (table.empty()) return {slot, static_cast<float>(time * intervals_per_second - slot)};

        uint32_t sample = first_in_slot[slot];
        for (uint32_t interval_count = first_in_slot[slot + 1] - sample; interval_count > 0; interval_count /= 2) {
            const uint32_t stride = interval_count - interval_count / 2;
            sample += table[std::min(sample + stride, last_interval)] <= time ? stride : 0;
        }
        sample = std::min(sample, last_interval);
        const double length = table[sample + 1] - table[sample];
        return {sample, length > 0 ? static_cast<float>((time - table[sample]) / length) : 1};
    }

    double duration = 0;
    double intervals_per_second = 0;
    uint32_t last_interval = 0;
    /// Both are empty when the samples are evenly spaced. Otherwise the clip is divided into as many equal slots as it
    /// has intervals, and each slot stores the first interval that overlaps it.
    SharedArray<double> table;
    SharedArray<uint32_t> first_in_slot;
};

/// The two frames around a time.
struct FramePair {
    const std::byte* headers = nullptr;
    /// The second frame follows it.
    const std::byte* frame = nullptr;
    uint32_t frame_bytes = 0;
    float weight = 0;
};

struct PackedClip {
    FramePair find_frames(double seconds) const {
        const auto [sample, weight] = times.find(seconds);
        const size_t index = std::min<size_t>(sample >> segment_shift, segments.size() - 1);
        const auto [offset, frame_bytes] = segments[index];
        const std::byte* headers = data.data() + offset;
        return {headers, headers + header_bytes + (sample - (index << segment_shift)) * frame_bytes, frame_bytes,
                weight};
    }

    /// What `find_frames` and the decoder will read, apart from the frames.
    HWY_INLINE void prefetch_tables(double seconds) const {
        if (times.table.empty()) {
            prefetch_bytes(
                &segments[std::min<size_t>(times.get_slot_index(seconds) >> segment_shift, segments.size() - 1)], 1);
        } else {
            prefetch_bytes(&times.first_in_slot[times.get_slot_index(seconds)], 1);
            prefetch_bytes(&times.table[times.get_slot_index(seconds)], 1);
            prefetch_bytes(segments.data(), 1);
        }
        prefetch_bytes(groups.data(), groups.size() * sizeof(TrackGroup));
        prefetch_bytes(steps.data(), steps.size() * sizeof(float));
        prefetch_bytes(constants.data(), constants.size() * sizeof(float));
    }

    HWY_INLINE void prefetch_frames(const FramePair& frames) const {
        prefetch_bytes(frames.headers, header_bytes);
        prefetch_bytes(frames.frame, size_t{2} * frames.frame_bytes);
    }

    /// Whether it was cooked for the skeleton, and the number of morphs, of `rest_pose`.
    bool matches_skeleton(const Pose& rest_pose) const {
        return rest->get_skeleton_id() == rest_pose.get_skeleton_id() &&
               rest->morph_weights().size() == rest_pose.morph_weights().size();
    }

    /// Sampling reads only this many bytes at the start of the struct.
    static constexpr size_t hot_byte_count = 256;

    std::shared_ptr<const Pose> rest;
    SampleTimes times;

    /// Rotation, translation and scale for each block of joints, then one for each block of morph weights.
    SharedArray<TrackGroup> groups;
    /// The constant tracks' values, group by group, as all x, all y, all z and, for rotations, all w.
    SharedArray<float> constants;
    /// One for each scalar and one for each rotation, in the order of a frame.
    SharedArray<float> steps;

    /// A segment spans `1 << segment_shift` intervals; the last spans all that remain.
    uint32_t segment_shift = 0;
    uint32_t header_bytes = 0;
    SharedArray<Segment> segments;
    SharedArray<std::byte> data;

    std::string name;
    std::optional<uint32_t> source_index;
    ClipTiming timing;
    /// For each of `groups`, the lanes whose tracks have keys in the source and are nevertheless stored as at rest.
    /// Entries past its end are 0.
    SharedArray<uint16_t> keyed_at_rest;
};

}  // namespace kineo::detail

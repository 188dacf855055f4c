#include "cook/compression/clip_encoder.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

#include "kineo/core/limits.h"
#include "support/checks.h"

namespace kineo::cooking {
namespace {

/// Longer segments have fewer headers and wider values. Each clip uses the length that gives the fewest bytes.
constexpr std::array segment_shifts{3U, 4U, 5U, 6U};
static_assert((3U << segment_shifts.back()) / 2 <= max_segment_length,
              "the last segment may be 1.5 times the nominal length");

/// One animated component's value at each sample, in quantisation steps.
using ComponentValues = std::vector<int32_t>;
using TracksByLane = std::array<const Track*, block_size>;

/// Returns the index of the track's group, and its lane in that group.
std::pair<size_t, size_t> find_track_lane(const Track& track, const Rig& rig) {
    if (track.channel == Channel::weight) {
        const size_t morph = rig.first_morphs[track.target] + track.morph;
        return {3 * rig.skeleton.get_rest_pose().get_blocks().size() + morph / block_size, morph % block_size};
    }
    const size_t joint = rig.joint_indices_by_node[track.target];
    return {joint / block_size * 3 + static_cast<size_t>(track.channel), joint % block_size};
}

std::vector<TracksByLane> group_tracks(std::span<const Track> tracks, const Rig& rig) {
    const Pose& rest = rig.skeleton.get_rest_pose();
    std::vector<TracksByLane> groups(3 * rest.get_blocks().size() + rest.get_weight_blocks().size());
    for (const Track& track : tracks) {
        const auto [group, lane] = find_track_lane(track, rig);
        groups[group][lane] = &track;
    }
    return groups;
}

/// A group's tracks of one kind, and a bit for each of their lanes.
struct TrackSelection {
    TrackSelection(const TracksByLane& group, Storage storage) {
        for (size_t lane = 0; lane < block_size; ++lane) {
            if (group[lane] == nullptr || group[lane]->storage != storage) continue;
            lanes |= 1U << lane;
            tracks.push_back(group[lane]);
        }
    }

    std::vector<const Track*> tracks;
    uint16_t lanes = 0;
};

void add_constants(std::span<const Track* const> tracks, std::vector<float>& constants) {
    if (tracks.empty()) return;
    const bool is_rotation = tracks[0]->channel == Channel::rotation;
    for (int row = 0; row < (is_rotation ? 4 : tracks[0]->get_component_count()); ++row) {
        for (const Track* track : tracks) {
            const Quat rotation = to_stored_rotation(unproject_rotation(track->get_midpoint()));
            const glm::dvec4 value = is_rotation ? glm::dvec4(rotation.x, rotation.y, rotation.z, rotation.w)
                                                 : glm::dvec4(track->get_midpoint(), 0);
            constants.push_back(static_cast<float>(value[row]));
        }
    }
}

/// The animated components and their steps, in the order of a frame.
struct FrameContents {
    void add_tracks(std::span<const Track* const> tracks) {
        for (int row = 0; !tracks.empty() && row < tracks[0]->get_component_count(); ++row) {
            for (const Track* track : tracks) {
                ComponentValues& values = components.emplace_back(sample_count);
                for (size_t sample = 0; sample < sample_count; ++sample) {
                    values[sample] = static_cast<int32_t>(track->get_quantized(sample)[row]);
                }
                if (row == 0 || track->channel != Channel::rotation) steps.push_back(static_cast<float>(track->step));
            }
        }
    }

    void add_section(std::span<const TracksByLane> groups) {
        std::vector<const Track*> rotations;
        for (const TracksByLane& group : groups) {
            const std::vector<const Track*> tracks = TrackSelection(group, Storage::animated).tracks;
            if (!tracks.empty() && tracks[0]->channel == Channel::rotation) {
                rotations.insert(rotations.end(), tracks.begin(), tracks.end());
            } else {
                add_tracks(tracks);
            }
        }
        for (size_t first = 0; first < rotations.size(); first += block_size) {
            add_tracks(std::span(rotations).subspan(first, std::min(block_size, rotations.size() - first)));
        }
    }

    size_t sample_count = 0;
    std::vector<ComponentValues> components;
    std::vector<float> steps;
};

/// How one component is stored in one segment.
struct ComponentEncoding {
    explicit ComponentEncoding(std::span<const int32_t> values) {
        const auto [min_value, max_value] = std::ranges::minmax(values);
        // The header keeps 15 significant bits of the base.
        const auto dropped_bit_count =
            std::max(static_cast<int>(std::bit_width(static_cast<uint32_t>(std::abs(min_value)))) - 15, 0);
        base = min_value >> dropped_bit_count << dropped_bit_count;
        width = std::bit_width(static_cast<uint32_t>(max_value - base));
        assert(width <= detail::max_component_bits);
    }

    int32_t base;
    uint32_t width;
};

struct SegmentPlan {
    size_t first_sample = 0;
    size_t frame_count = 0;
    size_t frame_bytes = 0;
    std::vector<ComponentEncoding> encodings;

    size_t get_header_bytes() const { return (encodings.size() + 1) * sizeof(uint32_t); }
    size_t get_size_bytes() const { return get_header_bytes() + frame_count * frame_bytes; }
};

struct EncodingPlan {
    uint32_t shift = 0;
    size_t size_bytes = 0;
    std::vector<SegmentPlan> segments;
};

EncodingPlan plan_segments(std::span<const ComponentValues> components, size_t sample_count, uint32_t shift) {
    const size_t length = size_t{1} << shift;
    const size_t count = std::max<size_t>((sample_count - 1 + length / 2) / length, 1);
    EncodingPlan plan{shift};
    for (size_t index = 0; index < count; ++index) {
        SegmentPlan& segment = plan.segments.emplace_back();
        segment.first_sample = index * length;
        segment.frame_count = index + 1 < count ? length + 1 : sample_count - segment.first_sample;
        size_t bit_count = 0;
        for (const ComponentValues& values : components) {
            bit_count +=
                segment.encodings.emplace_back(std::span(values).subspan(segment.first_sample, segment.frame_count))
                    .width;
        }
        segment.frame_bytes = (bit_count + 7) / 8;
        plan.size_bytes += segment.get_size_bytes() + sizeof(detail::Segment);
    }
    return plan;
}

/// `bytes` must extend for a 32-bit word beyond `bit`.
void write_bits(uint32_t value, size_t bit, std::byte* bytes) {
    static_assert(std::endian::native == std::endian::little);
    uint32_t word = 0;
    std::memcpy(&word, bytes + bit / 8, sizeof word);
    word |= value << bit % 8;
    std::memcpy(bytes + bit / 8, &word, sizeof word);
}

void write_segment(const SegmentPlan& segment, std::span<const ComponentValues> components, std::byte* output) {
    std::byte* frames = output + segment.get_header_bytes();
    uint32_t bit = 0;
    for (size_t index = 0; index < components.size(); ++index) {
        const auto [base, width] = segment.encodings[index];
        for (size_t frame = 0; frame < segment.frame_count; ++frame) {
            write_bits(components[index][segment.first_sample + frame] - base, bit,
                       frames + frame * segment.frame_bytes);
        }
        bit += width;
        write_bits(std::bit_cast<uint32_t>(static_cast<float>(base)) | (bit & detail::end_bit_mask), 32 * (index + 1),
                   output);
    }
}

void write_frames(std::span<const ComponentValues> components, size_t sample_count, detail::PackedClip& clip) {
    EncodingPlan best_plan;
    for (const uint32_t shift : segment_shifts) {
        EncodingPlan plan = plan_segments(components, sample_count, shift);
        if (best_plan.segments.empty() || plan.size_bytes < best_plan.size_bytes) best_plan = std::move(plan);
    }
    check_limit(best_plan.size_bytes, limits::max_decoded_bytes, "bytes of frames");

    std::vector<detail::Segment> segments;
    std::vector<std::byte> data(best_plan.size_bytes - best_plan.segments.size() * sizeof(detail::Segment) +
                                detail::padding_float_count * sizeof(float));
    size_t offset = 0;
    for (const SegmentPlan& segment : best_plan.segments) {
        segments.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(segment.frame_bytes)});
        write_segment(segment, components, &data[offset]);
        offset += segment.get_size_bytes();
    }
    clip.segment_shift = best_plan.shift;
    clip.header_bytes = static_cast<uint32_t>(best_plan.segments[0].get_header_bytes());
    clip.segments = std::move(segments);
    clip.data = std::move(data);
}

detail::SampleTimes make_sample_times(const Timeline& timeline) {
    if (timeline.is_uniform) return {timeline.samples.back().seconds, static_cast<uint32_t>(timeline.samples.size())};
    std::vector<double> seconds(timeline.samples.size());
    std::ranges::transform(timeline.samples, seconds.begin(), &Sample::seconds);
    return detail::SampleTimes(std::move(seconds));
}

std::vector<float> pad_floats(std::vector<float> values) {
    if (!values.empty()) values.resize(values.size() + detail::padding_float_count);
    return values;
}

}  // namespace

detail::PackedClip encode_clip(const Timeline& timeline, std::span<const Track> tracks, const Rig& rig) {
    const std::vector<TracksByLane> tracks_by_group = group_tracks(tracks, rig);
    std::vector<detail::TrackGroup> groups;
    std::vector<float> constants;
    for (const TracksByLane& group : tracks_by_group) {
        const TrackSelection constant(group, Storage::constant);
        groups.push_back(
            detail::TrackGroup::from_lane_masks(TrackSelection(group, Storage::animated).lanes, constant.lanes));
        add_constants(constant.tracks, constants);
    }

    FrameContents frame{timeline.samples.size()};
    const size_t joint_group_count = 3 * rig.skeleton.get_rest_pose().get_blocks().size();
    for (size_t first = 0, count = 0; first < tracks_by_group.size(); first += count) {
        count = first < joint_group_count ? std::min(3 * detail::blocks_per_section, joint_group_count - first) : 1;
        frame.add_section(std::span(tracks_by_group).subspan(first, count));
    }

    detail::PackedClip clip{.rest = rig.skeleton.get_shared_rest_pose(),
                            .times = make_sample_times(timeline),
                            .groups = std::move(groups),
                            .constants = pad_floats(std::move(constants)),
                            .steps = pad_floats(std::move(frame.steps))};
    write_frames(frame.components, frame.sample_count, clip);
    return clip;
}

std::vector<uint16_t> find_tracks_keyed_at_rest(const source::Clip& clip, const detail::PackedClip& packed,
                                                const Rig& rig) {
    std::vector<uint16_t> lanes;
    const auto add_keyed_track = [&](const Track& track) {
        const auto [group, lane] = find_track_lane(track, rig);
        const auto bit = static_cast<uint16_t>(1U << lane);
        if (((packed.groups[group].animated | packed.groups[group].constant) & bit) != 0) return;
        lanes.resize(std::max(lanes.size(), group + 1));
        lanes[group] |= bit;
    };
    for (const source::NodeTrack& track : clip.node_tracks) {
        if (!track.rotation.empty()) add_keyed_track({Channel::rotation, track.node});
        if (!track.translation.empty()) add_keyed_track({Channel::translation, track.node});
        if (!track.scale.empty()) add_keyed_track({Channel::scale, track.node});
    }
    for (const source::MorphTrack& track : clip.morph_tracks) {
        if (!track.weight.empty()) add_keyed_track({Channel::weight, track.instance, track.morph});
    }
    return lanes;
}

}  // namespace kineo::cooking

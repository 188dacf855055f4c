#include "render/passes/gpu_animation_data.h"

#include <bit>
#include <cassert>
#include <cstring>
#include <ranges>

#include "skeletal/packed_clip.h"

namespace kineo::render {
namespace {

constexpr uint32_t no_index = ~0U;

// These four are as in shaders/skinning/pose_sample.glsl.
struct ClipHeader {
    float duration, intervals_per_second;
    uint32_t last_interval, first_time, first_segment, last_segment, segment_shift, animated_track_count;
};
struct SampleTime {
    float seconds;
    uint32_t first_in_slot;
};
struct FrameSegment {
    uint32_t first_field, first_word, frame_bytes, padding;
};
struct FrameField {
    uint32_t base_and_width, first_bit;
};

/// A joint's rotation, translation or scale in one clip.
struct JointTrack {
    /// The constant value or, if the track is animated, the quantisation steps.
    Vec4 value{};
    /// The positions in a frame of its x, y and z, if it is animated.
    std::optional<glm::uvec3> components;
};

/// Follows the order that src/skeletal/packed_clip.h describes, and notes where each joint's tracks are.
class TrackLocator {
public:
    explicit TrackLocator(const detail::PackedClip& clip) : tracks(clip.rest->get_joint_count()), clip_(clip) {
        for (size_t joint = 0; joint < tracks.size(); ++joint) {
            const Transform rest = clip.rest->get_joint(joint);
            tracks[joint] = {{{Vec4(rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w)},
                              {Vec4(rest.translation, 0)},
                              {Vec4(rest.scale, 0)}}};
        }
        const size_t block_count = get_block_count(tracks.size());
        for (size_t first = 0; first < block_count; first += detail::blocks_per_section) {
            read_section(first, std::min(block_count, first + detail::blocks_per_section));
        }
    }

    std::vector<std::array<JointTrack, 3>> tracks;

private:
    std::vector<JointTrack*> collect_tracks(size_t block, size_t channel, uint32_t lanes) {
        std::vector<JointTrack*> selected;
        for (; lanes != 0; lanes &= lanes - 1) {
            const size_t joint = block * block_size + std::countr_zero(lanes);
            selected.push_back(joint < tracks.size() ? &tracks[joint][channel] : &padding_track_);
        }
        return selected;
    }

    void read_section(size_t first_block, size_t end_block) {
        std::vector<JointTrack*> rotations;
        for (size_t group = 3 * first_block; group < 3 * end_block; ++group) {
            const size_t channel = group % 3;
            const auto constant = collect_tracks(group / 3, channel, clip_.groups[group].constant);
            for (int axis = 0; axis < (channel == 0 ? 4 : 3); ++axis) {
                for (JointTrack* track : constant) track->value[axis] = clip_.constants[next_constant_++];
            }
            const auto animated = collect_tracks(group / 3, channel, clip_.groups[group].animated);
            if (channel == 0) {
                rotations.insert(rotations.end(), animated.begin(), animated.end());
                continue;
            }
            assign_components(animated);
            for (int axis = 0; axis < 3; ++axis) {
                for (JointTrack* track : animated) track->value[axis] = clip_.steps[next_step_++];
            }
        }
        for (size_t first_rotation = 0; first_rotation < rotations.size(); first_rotation += block_size) {
            assign_components(
                std::span(rotations).subspan(first_rotation, std::min(block_size, rotations.size() - first_rotation)));
        }
        for (JointTrack* track : rotations) track->value = Vec4(clip_.steps[next_step_++]);
    }

    void assign_components(std::span<JointTrack* const> track_group) {
        const auto stride = static_cast<uint32_t>(track_group.size());
        for (JointTrack* track : track_group) track->components = glm::uvec3(0, stride, 2 * stride) + next_component_++;
        next_component_ += 2 * stride;
    }

    const detail::PackedClip& clip_;
    JointTrack padding_track_;
    size_t next_constant_ = 0;
    size_t next_step_ = 0;
    uint32_t next_component_ = 0;
};

std::vector<FrameField> read_fields(const detail::PackedClip& clip, const detail::Segment& segment) {
    std::vector<uint32_t> headers(clip.header_bytes / sizeof(uint32_t));
    std::memcpy(headers.data(), &clip.data[segment.offset], clip.header_bytes);
    std::vector<FrameField> fields;
    uint32_t bit = 0;
    for (size_t index = 1; index < headers.size(); ++index) {
        const uint32_t width = (headers[index] - headers[index - 1]) & detail::end_bit_mask;
        fields.push_back({(headers[index] & ~detail::end_bit_mask) | width, std::exchange(bit, bit + width)});
    }
    return fields;
}

struct ClipTables {
    void add_clip(const detail::PackedClip& clip) {
        const std::vector<glm::uvec3> animated = add_tracks(clip);
        const detail::SampleTimes& sample_times = clip.times;
        clips.push_back({.duration = static_cast<float>(sample_times.duration),
                         .intervals_per_second = static_cast<float>(sample_times.intervals_per_second),
                         .last_interval = sample_times.last_interval,
                         .first_time = sample_times.table.empty() ? no_index : gpu::get_count(times),
                         .first_segment = gpu::get_count(segments),
                         .last_segment = gpu::get_count(clip.segments) - 1,
                         .segment_shift = clip.segment_shift,
                         .animated_track_count = gpu::get_count(animated)});
        for (size_t sample = 0; sample < sample_times.table.size(); ++sample) {
            times.push_back({static_cast<float>(sample_times.table[sample]), sample_times.first_in_slot[sample]});
        }
        for (size_t index = 0; index < clip.segments.size(); ++index) add_segment(clip, index, animated);
    }

    /// Returns the components of each animated track, joint by joint.
    std::vector<glm::uvec3> add_tracks(const detail::PackedClip& clip) {
        std::vector<std::array<JointTrack, 3>> joints = TrackLocator(clip).tracks;
        std::vector<glm::uvec3> animated;
        for (auto& joint : joints) {
            joint[1].value.w = static_cast<float>(animated.size());
            for (size_t channel = 0; channel < 3; ++channel) {
                const std::optional<glm::uvec3>& components = joint[channel].components;
                if (!components) continue;
                animated.push_back(*components);
                joint[2].value.w += static_cast<float>(1 << channel);
            }
        }
        for (size_t channel = 0; channel < 3; ++channel) {
            for (const auto& joint : joints) tracks.push_back(joint[channel].value);
        }
        return animated;
    }

    void add_segment(const detail::PackedClip& clip, size_t index, std::span<const glm::uvec3> animated) {
        const detail::Segment& segment = clip.segments[index];
        segments.push_back({gpu::get_count(fields), gpu::get_count(frames), segment.frame_bytes, 0});
        const std::vector<FrameField> frame_fields = read_fields(clip, segment);
        for (int axis = 0; axis < 3; ++axis) {
            for (const glm::uvec3 components : animated) fields.push_back(frame_fields[components[axis]]);
        }

        const size_t interval_count = index + 1 < clip.segments.size()
                                          ? size_t{1} << clip.segment_shift
                                          : clip.times.last_interval + 1 - (index << clip.segment_shift);
        const size_t byte_count = (interval_count + 1) * segment.frame_bytes;
        // The shader reads two words wherever a field starts, even one of no width at the very end.
        frames.resize(frames.size() + byte_count / sizeof(uint32_t) + 2);
        std::memcpy(&frames[segments.back().first_word], clip.data.data() + segment.offset + clip.header_bytes,
                    byte_count);
    }

    std::vector<ClipHeader> clips;
    std::vector<SampleTime> times;
    std::vector<FrameSegment> segments;
    std::vector<FrameField> fields;
    std::vector<uint32_t> frames;
    std::vector<Vec4> tracks;
};

std::vector<uint32_t> build_ancestor_table(const Skeleton& skeleton) {
    std::vector<uint32_t> rows;
    for (const Joint& joint : skeleton.get_joints()) rows.push_back(joint.parent.value_or(no_index));
    for (std::vector<uint32_t> row = rows;;) {
        for (uint32_t& ancestor : row | std::views::reverse) ancestor = ancestor == no_index ? no_index : row[ancestor];
        if (std::ranges::count(row, no_index) == std::ssize(row)) return rows;
        rows.insert(rows.end(), row.begin(), row.end());
    }
}

}  // namespace

GpuAnimationData::GpuAnimationData(const gpu::TransferContext& transfer, const Skeleton& skeleton, const Skin& skin,
                                   std::span<const Clip> clips, gpu::Arena& arena)
    : joint_count(gpu::get_count(skeleton.get_joints())), matrix_count(gpu::get_count(skin)) {
    assert(joint_count > 0 && !clips.empty());
    const auto upload = [&]<class T>(const std::vector<T>& values) {
        return transfer.upload<T>(values, arena).address;
    };
    ClipTables tables;
    for (const Clip& clip : clips) tables.add_clip(clip.get_packed());
    motion = {upload(tables.clips),  upload(tables.times),  upload(tables.segments),
              upload(tables.fields), upload(tables.frames), upload(tables.tracks)};

    const std::vector<uint32_t> ancestor_table = build_ancestor_table(skeleton);
    ancestors = upload(ancestor_table);
    round_count = gpu::get_count(ancestor_table) / joint_count;

    std::vector<uint32_t> joints;
    std::vector<Vec4> rows(3 * skin.size());
    for (size_t index = 0; index < skin.size(); ++index) {
        const SkinEntry entry = skin.entry(index);
        joints.push_back(entry.joint);
        for (size_t row = 0; row < 3; ++row) rows[row * skin.size() + index] = entry.inverse_bind.rows[row];
    }
    bound_joints = upload(joints);
    inverse_binds = upload(rows);
}

}  // namespace kineo::render

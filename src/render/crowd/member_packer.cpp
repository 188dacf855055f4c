#include "render/crowd/member_packer.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/packing.hpp>

#include "support/error.h"

namespace kineo::render {
namespace {

/// Calls `function` with each index below `count`. Errors gain the member index, `first` plus that index, as context.
template <class Function>
void for_each_member(size_t first, size_t count, const Function& function) {
    for (size_t index = 0; index < count; ++index)
        with_context([&] { function(index); }, "crowd member {}", first + index);
}

}  // namespace

void MemberBounds::add(const CrowdTransform& transform) {
    const auto& [position, yaw, scale] = transform;
    if (!std::isfinite(position.x + position.y + position.z + yaw + scale)) {
        throw_error(ErrorCode::invalid_argument,
                    "position is ({}, {}, {}), yaw is {} and scale is {}; expected finite values", position.x,
                    position.y, position.z, yaw, scale);
    }
    if (scale <= 0) throw_error(ErrorCode::invalid_argument, "scale is {}; expected more than 0", scale);
    positions.add(position);
    max_scale = std::max(max_scale, scale);
}

MemberPacker::MemberPacker(const CrowdDesc& desc) : prop_count_(desc.props.size()) {
    for (const Clip& clip : desc.model.character->clips)
        clips_.push_back({clip.get_duration(), clip.get_timing().wrap});
}

void MemberPacker::pack_members(std::span<const CrowdMember> members, size_t first, MemberBounds& member_bounds,
                                std::span<MemberRecord> records) const {
    for_each_member(first, members.size(), [&](size_t index) {
        member_bounds.add(members[index].place);
        records[index] = make_record(members[index]);
    });
}

void MemberPacker::validate_poses(std::span<const CrowdPose> poses, MemberBounds& member_bounds) const {
    for_each_member(0, poses.size(), [&](size_t index) {
        const CrowdPose& pose = poses[index];
        member_bounds.add(pose.transform);
        float total_weight = 0;
        for (size_t slot_index = 0; slot_index < pose.clips.size(); ++slot_index) {
            validate_clip_index(pose.clips[slot_index]);
            if (!std::isfinite(pose.seconds[slot_index]))
                throw_error(ErrorCode::invalid_argument, "seconds[{}] is {}; expected a finite value", slot_index,
                            pose.seconds[slot_index]);
            total_weight += pose.weights[slot_index] >= 0 ? pose.weights[slot_index] : NAN;
        }
        if (!std::isnormal(total_weight))
            throw_error(ErrorCode::invalid_argument,
                        "weights are ({}, {}, {}, {}); expected values of at least 0 with a finite sum above 0",
                        pose.weights[0], pose.weights[1], pose.weights[2], pose.weights[3]);
    });
}

void MemberPacker::validate_clip_index(uint32_t clip) const {
    if (clip < clips_.size()) return;
    throw_error(ErrorCode::invalid_argument, "clip is {}; expected less than {}, the character's clip count", clip,
                clips_.size());
}

MemberRecord MemberPacker::make_record(const CrowdMember& member) const {
    if (member.prop && *member.prop >= prop_count_) {
        throw_error(ErrorCode::invalid_argument, "prop is {}; expected less than {}, the crowd's prop count",
                    *member.prop, prop_count_);
    }
    if (!(member.fade_seconds >= 0))
        throw_error(ErrorCode::invalid_argument, "fade_seconds is {}; expected at least 0", member.fade_seconds);
    const uint64_t layer = member.prop ? *member.prop + 1 : 0;
    const PlaybackRecord playing = make_record(member.playing);
    return {.position = member.place.position,
            .yaw = static_cast<float>(std::remainder(member.place.yaw, glm::two_pi<double>())),
            .tint_and_prop = glm::packHalf4x16(Vec4(member.tint, 0)) | layer << 48,
            .scale = member.place.scale,
            .fade_ticks = static_cast<float>(to_ticks(member.fade_seconds)),
            .playing = playing,
            .previous = member.previous ? make_record(*member.previous) : playing};
}

PlaybackRecord MemberPacker::make_record(const CrowdClip& clip) const {
    validate_clip_index(clip.clip);
    const auto [wrap_override, speed, offset] = clip.options;
    if (!std::isfinite(speed + offset + clip.start_seconds))
        throw_error(ErrorCode::invalid_argument,
                    "speed is {}, offset is {} and start_seconds is {}; expected finite values", speed, offset,
                    clip.start_seconds);
    const Wrap wrap = wrap_override.value_or(clips_[clip.clip].wrap);
    PlaybackRecord record{.start = to_ticks(clip.start_seconds),
                          .clip_and_wrap = clip.clip << 2 | static_cast<uint32_t>(wrap)};

    // Round to integer ticks, as `Playhead` does, so that the two never drift apart.
    const double duration = to_seconds(to_ticks(clips_[clip.clip].duration));
    if (duration == 0) return record;
    const double period = get_cycles_per_period(wrap) * duration;
    const double initial_seconds = speed < 0 ? duration - offset : offset;
    record.phase = static_cast<float>(compute_period_phase(wrap, initial_seconds / duration));
    record.rate = std::llround(std::clamp(speed / (period * ticks_per_second), -0.25, 0.25) * 0x1p64);
    return record;
}

}  // namespace kineo::render

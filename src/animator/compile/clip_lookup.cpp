#include "animator/compile/clip_lookup.h"

#include <algorithm>

#include "core/error.h"
#include "core/hasher.h"
#include "core/precondition.h"
#include "flipbook/frame_equality.h"
#include "kineo/core/limits.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/skeletal/character.h"
#include "skeletal/packed_clip.h"

namespace kineo::detail {
namespace {

void hash_events(std::span<const Event> events, Hasher& hasher) {
    for (const Event& event : events) {
        hasher.add_array(event.name);
        hasher.add_value(event.seconds);
    }
}

/// Never 0. Groups of morphs that an outfit appended, which have no tracks, do not count.
uint64_t hash_clip(const Clip& clip) {
    const PackedClip& packed = clip.get_packed();
    std::span<const TrackGroup> groups = packed.groups;
    while (!groups.empty() && groups.back() == TrackGroup()) groups = groups.first(groups.size() - 1);
    Hasher hasher;
    hasher.add_array(packed.name);
    hasher.add_value(packed.rest->get_skeleton_id());
    hasher.add_value(packed.times.duration);
    hasher.add_array(packed.times.table);
    hasher.add_array(groups);
    hasher.add_array(packed.constants);
    hasher.add_array(packed.steps);
    hasher.add_array(packed.data);
    hasher.add_value(packed.timing.wrap);
    hasher.add_array(packed.timing.root.get_samples());
    hash_events(packed.timing.events, hasher);
    return hasher.get_hash() | 1;
}

/// Never 0. The playback does not count.
uint64_t hash_clip(const SpriteClip& clip) {
    Hasher hasher;
    hasher.add_array(clip.get_name());
    for (const SpriteKey& key : clip.get_sequence().keys) {
        hasher.add_value(key.frame.value_or(UINT32_MAX));
        hasher.add_value(key.seconds);
    }
    hasher.add_array(clip.get_sequence().root_path);
    hash_events(clip.get_sequence().events, hasher);
    return hasher.get_hash() | 1;
}

/// The saved key of a sprite variant is its playback: repeats in the low 32 bits, then reverse, then 1 + wrap.
uint64_t encode_playback(const SpritePlayback& playback) {
    return (static_cast<uint64_t>(playback.wrap) + 1) << 33 | uint64_t{playback.reverse} << 32 | playback.repeats;
}

std::optional<SpritePlayback> decode_playback(uint64_t key) {
    const uint64_t wrap = (key >> 33) - 1;
    if (wrap > static_cast<uint64_t>(Wrap::ping_pong)) return std::nullopt;
    return SpritePlayback{static_cast<Wrap>(wrap), (key >> 32 & 1) != 0, static_cast<uint32_t>(key)};
}

bool is_same_object(const BoundClip& bound_clip, const Clip& clip) {
    return bound_clip.skeletal && &bound_clip.skeletal->get_packed() == &clip.get_packed();
}

bool is_same_object(const BoundClip& bound_clip, const SpriteClip& clip) {
    return bound_clip.sprite && bound_clip.sprite->get_timeline() == clip.get_timeline();
}

bool has_same_content(const BoundClip& bound_clip, const Clip& clip) {
    return bound_clip.skeletal && bound_clip.name == clip.get_name() &&
           hash_clip(*bound_clip.skeletal) == hash_clip(clip);
}

/// Ignores the playback.
bool has_same_content(const BoundClip& bound_clip, const SpriteClip& clip) {
    return bound_clip.sprite && bound_clip.name == clip.get_name() && hash_clip(*bound_clip.sprite) == hash_clip(clip);
}

template <class Predicate>
std::optional<Index> find_clip_index(const Program& program, const Predicate& predicate) {
    const auto match = std::ranges::find_if(program.clips, predicate);
    if (match == program.clips.end()) return std::nullopt;
    return static_cast<Index>(match - program.clips.begin());
}

template <class AnyClip>
std::optional<Index> find_matching_clip(const Program& program, const AnyClip& clip) {
    return find_clip_index(program, [&](const BoundClip& bound_clip) { return is_same_object(bound_clip, clip); })
        .or_else([&] {
            return find_clip_index(program,
                                   [&](const BoundClip& bound_clip) { return has_same_content(bound_clip, clip); });
        });
}

std::optional<Index> find_added_clip(const Program& program, uint64_t saved_key, Index base_clip_index) {
    return find_clip_index(program, [&](const BoundClip& bound_clip) {
        return bound_clip.saved_key == saved_key && bound_clip.base_clip_index == base_clip_index;
    });
}

/// Programs are shared between animators and threads, so the clip goes into a copy.
Result<Index> add_clip(BoundClip clip, uint64_t saved_key, std::shared_ptr<const Program>& program) {
    const std::shared_ptr<const Program> original = program->original ? program->original : program;
    if (program->clips.size() - original->clips.size() >= limits::max_clip_count) {
        return format_error(ErrorCode::limit_exceeded,
                            "clip \"{}\": more than the limit of {} clips from outside the asset have been played",
                            clip.name, limits::max_clip_count);
    }
    const auto extended_program = std::make_shared<Program>(*program);
    extended_program->original = original;
    clip.saved_key = saved_key;
    extended_program->clips.push_back(std::move(clip));
    program = extended_program;
    return static_cast<Index>(program->clips.size() - 1);
}

Result<Index> find_or_add_variant(Index index, const SpritePlayback& playback,
                                  std::shared_ptr<const Program>& program) {
    if (program->clips[index].sprite->get_sequence().playback == playback) return index;
    const uint64_t saved_key = encode_playback(playback);
    if (const std::optional<Index> match = find_added_clip(*program, saved_key, index)) return *match;
    return add_clip(bind_sprite_variant(*program, index, playback), saved_key, program);
}

bool is_same_clip(const BoundClip& bound_clip, const Clip& clip) {
    return is_same_object(bound_clip, clip) || has_same_content(bound_clip, clip);
}

bool is_same_clip(const BoundClip& bound_clip, const SpriteClip& clip) {
    return is_same_object(bound_clip, clip) ||
           (has_same_content(bound_clip, clip) &&
            bound_clip.sprite->get_sequence().playback == clip.get_sequence().playback);
}

template <class AnyClip>
Result<void> check_asset_clips(const Program& program, const std::vector<AnyClip>& clips) {
    for (size_t index = 0; index < program.asset_clip_count; ++index) {
        const BoundClip& bound_clip = program.clips[index];
        if (!bound_clip.skeletal && !bound_clip.sprite) continue;
        if (index < clips.size() && is_same_clip(bound_clip, clips[index])) continue;
        return format_error(ErrorCode::invalid_argument,
                            "the controller was created for another asset: clip {}, \"{}\", differs", index,
                            bound_clip.name);
    }
    return {};
}

template <class Value>
void abort_on_error(const Result<Value>& result) {
    if (!result) check_precondition(false, "{}", result.error().message.c_str());
}

}  // namespace

Result<Index> find_or_add_clip(const Clip& clip, std::shared_ptr<const Program>& program) {
    if (const std::optional<Index> match = find_matching_clip(*program, clip)) return *match;
    if (!program->rest_pose)
        return format_error(ErrorCode::invalid_argument, "clip \"{}\" is skeletal, and there is no character",
                            clip.get_name());
    if (!clip.get_packed().matches_skeleton(*program->rest_pose)) {
        return format_error(
            ErrorCode::invalid_argument,
            "clip \"{}\" belongs to another skeleton: the joint names, hierarchy, rest pose or morph count "
            "differ. Import the clip together with the character for retargeting",
            clip.get_name());
    }
    return add_clip({.skeletal = clip, .timing = clip.get_timing(), .name = clip.get_name()}, hash_clip(clip), program);
}

Result<Index> find_or_add_clip(const SpriteClip& clip, std::shared_ptr<const Program>& program) {
    if (program->frames.empty())
        return format_error(ErrorCode::invalid_argument, "clip \"{}\" is a sprite clip, and there is no flipbook",
                            clip.get_name());
    const std::optional<Index> match =
        are_frames_equal(clip.get_frames(), program->frames) ? find_matching_clip(*program, clip) : std::nullopt;
    const SpritePlayback& playback = clip.get_sequence().playback;
    const size_t compiled_count = (program->original ? program->original : program)->clips.size();
    if (match && *match < compiled_count) return find_or_add_variant(*match, playback, program);

    // Unrelated sheets can have equal grids, so unknown keys are accepted only on the flipbook's own frames.
    if (!match && clip.get_frames().data() != program->frames.data())
        return format_error(ErrorCode::invalid_argument, "clip \"{}\" belongs to another flipbook", clip.get_name());
    Hasher hasher;
    hasher.add_value(std::array{hash_clip(clip), encode_playback(playback)});
    const uint64_t saved_key = hasher.get_hash() | 1;
    if (const std::optional<Index> added_index = find_added_clip(*program, saved_key, invalid_index))
        return *added_index;
    return add_clip(bind_sprite_clip(clip), saved_key, program);
}

Result<Index> find_saved_clip(uint64_t saved_key, Index base_clip_index, std::shared_ptr<const Program>& program) {
    if (const std::optional<Index> match = find_added_clip(*program, saved_key, base_clip_index)) return *match;
    const std::optional<SpritePlayback> playback = decode_playback(saved_key);
    if (playback && base_clip_index < program->asset_clip_count && program->clips[base_clip_index].sprite)
        return find_or_add_variant(base_clip_index, *playback, program);
    return make_error(
        ErrorCode::not_found,
        "the saved state plays a clip that the asset does not have; play that clip once before restoring");
}

Result<void> check_asset(const Program& program, const Character& character) {
    if (!program.rest_pose)
        return make_error(ErrorCode::invalid_argument, "the controller was not created for a character");
    if (program.rest_pose->get_skeleton_id() != character.skeleton.get_rest_pose().get_skeleton_id())
        return make_error(ErrorCode::invalid_argument,
                          "the controller was created for a character with another skeleton");
    return check_asset_clips(program, character.clips);
}

Result<void> check_asset(const Program& program, const Flipbook& flipbook) {
    if (program.frames.empty())
        return make_error(ErrorCode::invalid_argument, "the controller was not created for a flipbook");
    if (!are_frames_equal(program.frames, flipbook.frames))
        return make_error(ErrorCode::invalid_argument, "the controller was created for a flipbook with other frames");
    return check_asset_clips(program, flipbook.clips);
}

std::shared_ptr<const Program> get_asset_program(const Character& character, std::shared_ptr<const Program> compiled) {
    if (!compiled) {
        Program program = make_stateless_program(bind_clips(character));
        program.rest_pose = character.skeleton.get_shared_rest_pose();
        return std::make_shared<const Program>(std::move(program));
    }
    abort_on_error(check_asset(*compiled, character));
    if (compiled->rest_pose->morph_weights().size() == character.skeleton.get_rest_pose().morph_weights().size())
        return compiled;
    // An outfit has added morphs, which the clips, masks and reference poses must cover.
    Result<Program> program = compile(*compiled->source_spec, character);
    abort_on_error(program);
    return std::make_shared<const Program>(std::move(*program));
}

std::shared_ptr<const Program> get_asset_program(const Flipbook& flipbook, std::shared_ptr<const Program> compiled) {
    if (!compiled) {
        Program program = make_stateless_program(bind_clips(flipbook));
        program.frames = flipbook.frames;
        return std::make_shared<const Program>(std::move(program));
    }
    abort_on_error(check_asset(*compiled, flipbook));
    return compiled;
}

}  // namespace kineo::detail

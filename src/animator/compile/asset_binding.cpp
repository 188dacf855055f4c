// Binds a controller to the clips, joints and morphs of an asset.
#include <algorithm>
#include <cmath>

#include "animator/compile/name_table.h"
#include "core/error.h"
#include "flipbook/frame_equality.h"
#include "flipbook/frame_time_epsilon.h"
#include "flipbook/sprite_timing.h"
#include "kineo/core/name_suggestion.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/skeletal/character.h"
#include "skeletal/packed_clip.h"

namespace kineo::detail {
namespace {

Result<Mask> make_mask(const spec::Layer& layer, const Character& character) {
    // Joints and then morphs.
    std::vector<std::string_view> names;
    for (const Joint& joint : character.skeleton.get_joints()) names.push_back(strip_joint_prefix(joint.name));
    const size_t joint_count = names.size();
    for (const std::string_view morph : character.list_morph_names()) names.push_back(strip_joint_prefix(morph));

    std::vector<std::optional<float>> weights(names.size());
    for (const auto& [mask_names, weight] : {std::pair(&layer.mask, 1.0f), {&layer.except, 0.0f}}) {
        for (const std::string& name : *mask_names) {
            if (!std::ranges::contains(names, strip_joint_prefix(name))) {
                return format_error(ErrorCode::not_found, "there is no joint or morph \"{}\"; {}", name,
                                    format_name_suggestion(strip_joint_prefix(name), names));
            }
            for (size_t index = 0; index < names.size(); ++index) {
                if (names[index] == strip_joint_prefix(name)) weights[index] = weight;
            }
        }
    }

    Mask mask(character.skeleton);
    const float default_weight = layer.mask.empty() ? 1 : 0;
    for (size_t joint = 0; joint < joint_count; ++joint) {
        const std::optional<uint32_t> parent = character.skeleton.get_joints()[joint].parent;
        if (!weights[joint]) weights[joint] = parent ? weights[*parent] : default_weight;
        mask.set_joint(joint, *weights[joint]);
    }
    for (size_t index = joint_count; index < names.size(); ++index)
        mask.set_morph(index - joint_count, weights[index].value_or(default_weight));
    return mask;
}

Result<void> sample_reference_pose(const spec::Controller& spec, const Character& character, BoundClip& clip) {
    const auto clip_spec = std::ranges::find(spec.clips, clip.name, &spec::Clip::name);
    const bool has_reference_clip = clip_spec != spec.clips.end() && !clip_spec->reference.empty();
    const Result<Clip> source = character.clip(has_reference_clip ? clip_spec->reference : clip.name);
    if (!source) return make_error(source.error());
    if (!source->get_packed().matches_skeleton(character.skeleton.get_rest_pose()))
        return format_error("clip \"{}\" belongs to another skeleton", source->get_name());
    auto pose = std::make_shared<Pose>(character.skeleton);
    sample(*source, clip.reference_seconds, *pose);
    clip.reference = std::move(pose);
    return {};
}

/// Makes the mask of a layer, and the reference poses of its clips if it is additive.
Result<void> bind_layer(const spec::Controller& spec, size_t layer_index, const Character& character,
                        Program& program) {
    Layer& layer = program.layers[layer_index];
    if (layer.is_masked) {
        Result<Mask> mask = make_mask(spec.layers[layer_index], character);
        if (!mask) return make_error(mask.error());
        layer.mask = std::move(*mask);
    }
    if (!layer.additive) return {};
    for (const State& state : layer.states) {
        for (const Node& node : state.nodes) {
            if (node.leaf.clip >= character.clips.size() || program.clips[node.leaf.clip].reference) continue;
            BoundClip& clip = program.clips[node.leaf.clip];
            KINEO_RETURN_IF_ERROR(
                add_error_context(sample_reference_pose(spec, character, clip), "clip \"{}\", reference", clip.name));
        }
    }
    return {};
}

std::span<const Event> find_spec_events(const Program& program, const std::string& clip_name) {
    if (!program.source_spec) return {};
    const std::vector<spec::Clip>& clips = program.source_spec->clips;
    const auto match = std::ranges::find(clips, clip_name, &spec::Clip::name);
    return match != clips.end() ? match->events : std::span<const Event>();
}

/// Converts a time in the playback of `clip` to the time of the same key when the keys play once, forwards.
double to_forward_seconds(const SpriteClip& clip, double seconds) {
    const std::vector<SpriteKey>& keys = clip.get_sequence().keys;
    const std::vector<size_t> order = clip.get_sequence().get_play_order();
    double delay = seconds > clip.cycle() ? std::fmod(seconds, clip.cycle()) : seconds;
    size_t step = 0;
    for (; step + 1 < order.size() && delay + frame_time_epsilon >= keys[order[step]].seconds; ++step)
        delay -= keys[order[step]].seconds;
    for (const SpriteKey& key : std::span(keys).first(order[step])) delay += key.seconds;
    return delay;
}

}  // namespace

BoundClip bind_sprite_clip(const SpriteClip& clip) {
    return {.timing = clip.make_timing(), .sprite = clip, .name = clip.get_name()};
}

std::vector<BoundClip> bind_clips(const Character& character) {
    std::vector<BoundClip> clips;
    clips.reserve(character.clips.size());
    for (const Clip& clip : character.clips) {
        clips.push_back({.timing = clip.get_timing(), .name = clip.get_name()});
        if (clip.get_packed().matches_skeleton(character.skeleton.get_rest_pose())) clips.back().skeletal = clip;
    }
    return clips;
}

std::vector<BoundClip> bind_clips(const Flipbook& flipbook) {
    std::vector<BoundClip> clips;
    clips.reserve(flipbook.clips.size());
    const int64_t max_repeat_count = compute_max_event_repeat_count(flipbook.clips);
    for (const SpriteClip& clip : flipbook.clips) {
        clips.push_back({.timing = make_sprite_timing(clip, max_repeat_count), .name = clip.get_name()});
        if (are_frames_equal(clip.get_frames(), flipbook.frames)) clips.back().sprite = clip;
    }
    return clips;
}

BoundClip bind_sprite_variant(const Program& program, Index index, const SpritePlayback& playback) {
    const BoundClip& original = program.clips[index];
    SpriteSequence sequence = original.sprite->get_sequence();
    for (const Event& event : find_spec_events(program, original.name))
        sequence.events.push_back({event.name, to_forward_seconds(*original.sprite, event.seconds)});
    sequence.playback = playback;
    BoundClip variant = bind_sprite_clip(SpriteClip(std::move(sequence), program.frames));
    variant.curves = original.curves;
    variant.base_clip_index = index;
    return variant;
}

Result<Program> compile(const spec::Controller& spec, const Character& character) {
    Result<Program> result = compile(spec, std::optional(bind_clips(character)));
    if (!result) return result;
    Program& program = *result;
    program.rest_pose = character.skeleton.get_shared_rest_pose();
    for (size_t index = 0; index < program.layers.size(); ++index) {
        KINEO_RETURN_IF_ERROR(
            add_error_context(bind_layer(spec, index, character, program), "layer \"{}\"", spec.layers[index].name));
    }

    NameTable curves("curve");
    for (size_t curve = 0; curve < program.curves.size(); ++curve) curves.add(program.curves[curve], curve);
    const std::vector<std::string_view> morphs = character.list_morph_names();
    for (Index morph = 0; morph < morphs.size(); ++morph) {
        if (const std::optional<Index> curve = curves.find(morphs[morph]))
            program.morph_curves.emplace_back(morph, *curve);
    }
    return result;
}

}  // namespace kineo::detail

#include <algorithm>

#include "animator/compile/compiler.h"
#include "kineo/core/limits.h"

namespace kineo::detail {
namespace {

/// FNV-1a over every name to which an index in a saved state refers. Saved states of every version contain it, so it
/// must not change.
uint64_t compute_fingerprint(const Program& program) {
    uint64_t hash = 0xcbf29ce484222326;
    const auto hash_name = [&](std::string_view name) {
        for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001b3;
        hash *= 0x100000001b3;
    };
    for (const spec::Parameter& parameter : program.parameters) hash_name(parameter.name);
    for (const BoundClip& clip : program.clips) hash_name(clip.name);
    for (const Layer& layer : program.layers) {
        hash_name(layer.name);
        for (const State& state : layer.states) hash_name(state.path);
    }
    return hash;
}

Result<void> add_events(const spec::Clip& clip_spec, ClipTiming& timing) {
    std::vector<Event> events(timing.events.begin(), timing.events.end());
    for (const Event& event : clip_spec.events) {
        // A time that was copied from a rounded duration may slightly exceed the exact duration.
        KINEO_RETURN_IF_ERROR(add_error_context(check_range("time", event.seconds, 0, timing.duration + 0.001),
                                                "event \"{}\"", event.name));
        events.push_back({event.name, std::min(event.seconds, timing.duration)});
    }
    std::ranges::stable_sort(events, {}, &Event::seconds);
    timing.events = std::move(events);
    return {};
}

Result<void> check_curve(const spec::Curve& curve) {
    if (curve.keys.empty()) return make_error("the curve has no keys; expected at least 1");
    double previous_seconds = 0;
    for (const spec::Curve::Key& key : curve.keys) {
        KINEO_RETURN_IF_ERROR(check_range("key time", key.seconds, previous_seconds, limits::max_clip_seconds));
        KINEO_RETURN_IF_ERROR(check_range("key value", key.value, -max_spec_value, max_spec_value));
        previous_seconds = key.seconds;
    }
    return {};
}

Result<void> add_curves(const spec::Clip& clip_spec, NameTable& curves, Program& program, BoundClip& clip) {
    for (const spec::Curve& curve : clip_spec.curves) {
        KINEO_RETURN_IF_ERROR(add_error_context(check_curve(curve), "curve \"{}\"", curve.name));
        if (curves.add(curve.name, program.curves.size())) program.curves.push_back(curve.name);
        clip.curves.push_back({*curves.find(curve.name), curve.keys});
    }
    return {};
}

/// Extends a placeholder's duration, which is arbitrary, so that it does not reject any of `events`.
void extend_to_events(std::span<const Event> events, ClipTiming& timing) {
    for (const Event& event : events)
        timing.duration = std::min(std::max(timing.duration, event.seconds), limits::max_clip_seconds);
}

Result<void> compile_clip(const spec::Clip& clip_spec, NameTable& curves, Compiler& compiler) {
    std::vector<BoundClip>& clips = compiler.program.clips;
    if (clip_spec.duration && compiler.clips.add(clip_spec.name, clips.size())) {
        KINEO_RETURN_IF_ERROR(check_range("duration", *clip_spec.duration, 0, limits::max_clip_seconds));
        clips.push_back({.timing = {*clip_spec.duration}, .name = clip_spec.name});
    }
    Index clip_index = invalid_index;
    KINEO_RETURN_IF_ERROR(compiler.resolve_clip(clip_spec.name, clip_index));
    KINEO_RETURN_IF_ERROR(check_range("reference time", clip_spec.reference_seconds, 0, limits::max_clip_seconds));

    BoundClip& clip = clips[clip_index];
    if (compiler.adds_placeholder_clips && !clip_spec.duration) extend_to_events(clip_spec.events, clip.timing);
    clip.timing.wrap = clip_spec.wrap.value_or(clip.timing.wrap);
    clip.reference_seconds = clip_spec.reference_seconds;
    KINEO_RETURN_IF_ERROR(add_events(clip_spec, clip.timing));
    return add_curves(clip_spec, curves, compiler.program, clip);
}

Result<void> compile_clips(std::span<const spec::Clip> clip_specs, Compiler& compiler) {
    const std::vector<BoundClip>& clips = compiler.program.clips;
    for (size_t index = 0; index < clips.size(); ++index) compiler.clips.add(clips[index].name, index);
    NameTable described_clips("clip");
    NameTable curves("curve");
    for (const spec::Clip& clip_spec : clip_specs) {
        if (!described_clips.add(clip_spec.name, 0))
            return format_error("clip \"{}\" is described twice", clip_spec.name);
        KINEO_RETURN_IF_ERROR(
            add_error_context(compile_clip(clip_spec, curves, compiler), "clip \"{}\"", clip_spec.name));
    }
    return {};
}

Result<void> compile_layer(const spec::Layer& layer_spec, Compiler& compiler) {
    KINEO_RETURN_IF_ERROR(check_range("weight", layer_spec.weight, 0, 1));
    Layer layer{.weight = static_cast<float>(layer_spec.weight),
                .additive = layer_spec.additive,
                .is_masked = !layer_spec.mask.empty() || !layer_spec.except.empty(),
                .animated_only = layer_spec.animated_only,
                .name = layer_spec.name};
    KINEO_RETURN_IF_ERROR(compiler.resolve_optional_number(layer_spec.weight_parameter, layer.weight_parameter));
    KINEO_RETURN_IF_ERROR(compile_machines(layer_spec.machine, compiler, layer));
    for (const State& state : layer.states)
        layer.max_node_count = std::max({layer.max_node_count, state.nodes.size(), state.timing_nodes.size()});
    compiler.program.max_node_count = std::max(compiler.program.max_node_count, layer.max_node_count);
    compiler.program.layers.push_back(std::move(layer));
    return {};
}

}  // namespace

Result<void> check_range(std::string_view name, double value, double min, double max) {
    if (value >= min && value <= max) return {};
    return format_error("{} is {:g}; expected {:g} to {:g}", name, value, min, max);
}

Result<void> Compiler::resolve_number(const std::string& name, Index& index) const {
    KINEO_RETURN_IF_ERROR(parameters.resolve(name, index));
    if (program.parameters[index].type == spec::Type::trigger)
        return format_error("parameter \"{}\" is a trigger; expected a number", name);
    return {};
}

Result<void> Compiler::resolve_optional_number(const std::string& name, Index& index) const {
    return name.empty() ? Result<void>() : resolve_number(name, index);
}

Result<void> Compiler::resolve_clip(const std::string& name, Index& index) {
    if (adds_placeholder_clips && clips.add(name, program.clips.size()))
        program.clips.push_back({.timing = {1}, .name = name});
    return clips.resolve(name, index);
}

Result<Program> compile(const spec::Controller& spec, std::optional<std::vector<BoundClip>> asset_clips) {
    if (spec.layers.empty() || spec.layers.size() > limits::max_layer_count) {
        return format_error(spec.layers.empty() ? ErrorCode::invalid_data : ErrorCode::limit_exceeded,
                            "there are {} layers; expected 1 to {}", spec.layers.size(), limits::max_layer_count);
    }
    Compiler compiler{.program = {.parameters = spec.parameters}, .adds_placeholder_clips = !asset_clips};
    if (asset_clips) compiler.program.clips = std::move(*asset_clips);
    compiler.program.asset_clip_count = compiler.program.clips.size();
    for (size_t index = 0; index < spec.parameters.size(); ++index) {
        const std::string& name = spec.parameters[index].name;
        if (!compiler.parameters.add(name, index)) return format_error("there are two parameters \"{}\"", name);
    }
    KINEO_RETURN_IF_ERROR(compile_clips(spec.clips, compiler));
    for (const spec::Layer& layer : spec.layers)
        KINEO_RETURN_IF_ERROR(add_error_context(compile_layer(layer, compiler), "layer \"{}\"", layer.name));

    compiler.program.fingerprint = compute_fingerprint(compiler.program);
    compiler.program.source_spec = std::make_shared<const spec::Controller>(spec);
    return std::move(compiler.program);
}

Program make_stateless_program(std::vector<BoundClip> clips) {
    Program program{.layers = {Layer()}, .clips = std::move(clips)};
    program.asset_clip_count = program.clips.size();
    program.fingerprint = compute_fingerprint(program);
    return program;
}

}  // namespace kineo::detail

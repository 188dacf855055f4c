#include <algorithm>
#include <set>

#include "formats/controller/conditions.h"
#include "formats/controller/controller_document.h"

namespace kineo::formats {
namespace {

ParameterDesc describe_parameter(const spec::Parameter& parameter) {
    const bool is_binary = parameter.initial == 0 || parameter.initial == 1;
    if (parameter.type == spec::Type::boolean && is_binary) return parameter.initial != 0;
    const auto initial = static_cast<float>(parameter.initial);
    if (parameter.type == spec::Type::number && initial == parameter.initial) return initial;
    return TypedParameterDesc{parameter.type, parameter.initial};
}

/// Groups `events` by name, unless that would change their order.
decltype(ClipDesc::events) describe_events(const std::vector<Event>& events) {
    std::vector<Named<std::vector<double>>> groups;
    std::set<std::string_view> group_names;
    for (const Event& event : events) {
        if (groups.empty() || groups.back().name != event.name) {
            if (!group_names.insert(event.name).second) return events;
            groups.push_back({event.name});
        }
        groups.back().value.push_back(event.seconds);
    }
    return groups;
}

ClipDesc describe_clip(const spec::Clip& clip) {
    ClipDesc desc{.settings = clip, .events = describe_events(clip.events)};
    for (const spec::Curve& curve : clip.curves) {
        std::vector<std::vector<double>> keys;
        keys.reserve(curve.keys.size());
        for (const spec::Curve::Key& key : curve.keys)
            keys.push_back({key.seconds, document::Value(key.value).as_number()});
        desc.curves.push_back({curve.name, std::move(keys)});
    }
    return desc;
}

MotionDesc describe_motion(const spec::Motion& motion) {
    MotionDesc desc{.speed = motion.speed, .cycle_offset = motion.cycle_offset};
    if (motion.blend == spec::Blend::none) {
        desc.clip = motion.clip;
        return desc;
    }
    if (motion.blend != spec::Blend::direct) {
        desc.blend_parameters = is_planar(motion.blend) ? std::vector{motion.x, motion.y} : std::vector{motion.x};
    }
    if (!desc.blend_parameters || motion.blend != get_default_blend(desc.blend_parameters->size())) {
        desc.kind = static_cast<TreeKind>(std::to_underlying(motion.blend) - 1);
    }
    desc.normalize = motion.normalise;
    std::vector<MotionDesc> children;
    for (const spec::Motion& child : motion.children) {
        MotionDesc& child_desc = children.emplace_back(describe_motion(child));
        if (motion.blend == spec::Blend::direct) child_desc.weight_parameter = child.weight;
        if (motion.blend == spec::Blend::linear) child_desc.position = child.position.x;
        if (is_planar(motion.blend)) child_desc.position = child.position;
    }
    desc.children = std::move(children);
    return desc;
}

std::vector<TransitionDesc> describe_routes(const std::vector<spec::Transition>& routes, const ParameterTypes& types) {
    std::vector<TransitionDesc> descs;
    for (const spec::Transition& route : routes) {
        TransitionDesc& desc = descs.emplace_back(TransitionDesc{.to = route.to, .exit = route.to.empty()});
        for (const spec::Condition& condition : route.conditions) {
            const std::optional<std::string> expression = format_condition(condition, types);
            desc.conditions.push_back(expression ? ConditionDesc(*expression) : ConditionDesc(condition));
        }
    }
    return descs;
}

std::vector<TransitionDesc> describe_transitions(const std::vector<spec::Transition>& transitions,
                                                 const ParameterTypes& types) {
    std::vector<TransitionDesc> descs = describe_routes(transitions, types);
    for (size_t index = 0; index < descs.size(); ++index) {
        const spec::Transition& transition = transitions[index];
        TransitionDesc& desc = descs[index];
        if (transition.conditions.empty() && !transition.exit_time) {
            throw_error("the transition to \"{}\" has no conditions and no exit_time; expected at least one",
                        transition.to);
        }
        if (transition.duration_is_fraction) {
            desc.duration_cycles = transition.duration;
        } else {
            desc.duration = transition.duration;
        }
        if (!transition.conditions.empty() || transition.exit_time != unconditional_exit_time) {
            desc.exit_time = transition.exit_time;
        }
        desc.offset = transition.offset;
        desc.interruption = transition.interruption;
        desc.ordered = transition.ordered;
        desc.to_self = transition.to_self;
    }
    return descs;
}

StateDesc describe_state(const spec::State& state, const ParameterTypes& types) {
    StateDesc desc{.transitions = describe_transitions(state.transitions, types),
                   .speed = state.speed,
                   .cycle_offset = state.cycle_offset,
                   .speed_parameter = state.speed_parameter,
                   .time_parameter = state.time_parameter,
                   .wrap = state.wrap};
    if (state.motion.speed == desc.inline_motion.speed &&
        state.motion.cycle_offset == desc.inline_motion.cycle_offset) {
        desc.inline_motion = describe_motion(state.motion);
    } else {
        desc.motion = describe_motion(state.motion);
    }
    if (state.timing_motion) desc.timing_motion = describe_motion(*state.timing_motion);
    return desc;
}

MachineDesc describe_machine(const spec::Machine& machine, const ParameterTypes& types) {
    MachineDesc desc{.entries = describe_routes(machine.entries, types),
                     .any_state = describe_transitions(machine.any_state, types),
                     .exits = describe_routes(machine.exits, types)};
    for (const spec::State& state : machine.states) desc.states.push_back({state.name, describe_state(state, types)});
    for (const spec::Machine& child : machine.machines)
        desc.states.push_back({child.name, describe_machine(child, types)});
    if (desc.states.empty() || machine.initial != desc.states.front().name) desc.initial = machine.initial;
    return desc;
}

/// Returns whether `layer` is what the top-level "states" of a file stand for.
bool is_base_layer(const spec::Layer& layer) {
    const spec::Layer default_layer;
    return layer.name == ControllerDocument::base_layer_name && layer.weight == default_layer.weight &&
           layer.weight_parameter.empty() && layer.additive == default_layer.additive && layer.mask.empty() &&
           layer.except.empty() && layer.animated_only == default_layer.animated_only;
}

ControllerDocument describe_controller(const spec::Controller& controller) {
    ControllerDocument file;
    ParameterTypes types;
    for (const spec::Parameter& parameter : controller.parameters) {
        types.emplace(parameter.name, parameter.type);
        file.parameters.push_back({parameter.name, describe_parameter(parameter)});
    }
    for (const spec::Layer& layer : controller.layers) {
        if (&layer == controller.layers.data() && is_base_layer(layer)) {
            file.base_machine = describe_machine(layer.machine, types);
            continue;
        }
        if (!file.layers) file.layers.emplace();
        file.layers->push_back({layer.name, {describe_machine(layer.machine, types), layer}});
    }
    for (const spec::Clip& clip : controller.clips) file.clips.push_back({clip.name, describe_clip(clip)});
    return file;
}

}  // namespace

Result<std::string> write_controller(const spec::Controller& controller) {
    Result<std::string> text = catch_to_result([&] {
        const ControllerDocument file = describe_controller(controller);
        // This checks the rules that the schema cannot express.
        build_controller_spec(file, {}, {file, get_controller_schema()});
        return document::write_file_text(file, get_controller_schema());
    });
    if (!text && text.error().code == ErrorCode::invalid_data) text.error().code = ErrorCode::invalid_argument;
    return text;
}

}  // namespace kineo::formats

#include <array>

#include "formats/controller/clip_finder.h"
#include "formats/controller/conditions.h"
#include "formats/controller/controller_document.h"
#include "kineo/support/text.h"

namespace kineo::formats {
namespace {

using spec::Blend;

spec::Parameter build_parameter(const std::string& name, const ParameterDesc& desc) {
    if (const auto* number = std::get_if<float>(&desc)) return {name, spec::Type::number, *number};
    if (const auto* boolean = std::get_if<bool>(&desc)) return {name, spec::Type::boolean, *boolean ? 1.0 : 0.0};
    const auto& [type, initial] = std::get<TypedParameterDesc>(desc);
    return {name, type, std::visit([](auto value) { return static_cast<double>(value); }, initial)};
}

std::vector<Event> build_events(const ClipDesc& desc) {
    if (const auto* event_list = std::get_if<std::vector<Event>>(&desc.events)) return *event_list;
    std::vector<Event> events;
    for (const auto& [name, times] : std::get<0>(desc.events)) {
        for (const double seconds : times) events.push_back({name, seconds});
    }
    return events;
}

std::vector<spec::Curve> build_curves(const ClipDesc& desc) {
    std::vector<spec::Curve> curves;
    for (const auto& [name, curve_desc] : desc.curves) {
        std::vector<spec::Curve::Key>& keys = curves.emplace_back(spec::Curve{name}).keys;
        if (const auto* constant = std::get_if<float>(&curve_desc)) {
            keys.push_back({0, *constant});
            continue;
        }
        for (const std::vector<double>& key : std::get<0>(curve_desc))
            keys.push_back({key[0], static_cast<float>(key[1])});
    }
    return curves;
}

class SpecBuilder {
public:
    SpecBuilder(const ClipBinding& binding, const document::ErrorLocator& locator)
        : finder_(binding), locator_(locator) {}

    ControllerFile build_controller(const ControllerDocument& desc) {
        ControllerFile file;
        for (const auto& [name, parameter] : desc.parameters) {
            types_.emplace(name, file.spec.parameters.emplace_back(build_parameter(name, parameter)).type);
        }
        for (const auto& [name, clip] : desc.clips) file.spec.clips.push_back(build_clip(name, clip));

        const MachineDesc& base = desc.base_machine;
        if (!base.states.empty() || base.initial || !base.entries.empty() || !base.any_state.empty() || !desc.layers) {
            file.spec.layers.push_back({std::string(ControllerDocument::base_layer_name), build_machine("", base)});
        }
        for (size_t index = 0; desc.layers && index < desc.layers->size(); ++index) {
            const auto& [name, layer_desc] = (*desc.layers)[index];
            spec::Layer& layer = file.spec.layers.emplace_back(layer_desc.settings);
            layer.name = name;
            layer.machine = build_machine("", layer_desc.machine);
        }
        finder_.warn_about_unused_bindings(file.warnings);
        return file;
    }

private:
    std::string resolve_clip_name(std::string_view name) const {
        if (std::optional<std::string> renamed_clip = finder_.find_renamed_clip(name)) return std::move(*renamed_clip);
        const ControllerTarget::Clip* clip = finder_.find(name);
        return clip != nullptr ? clip->name : std::string(name);
    }

    spec::Clip build_clip(std::string_view name, const ClipDesc& desc) const {
        spec::Clip clip = desc.settings;
        clip.name = resolve_clip_name(name);
        clip.reference = resolve_clip_name(desc.settings.reference);
        clip.events = build_events(desc);
        clip.curves = build_curves(desc);
        return clip;
    }

    spec::Machine build_machine(const std::string& name, const MachineDesc& desc) const {
        if (desc.states.empty()) locator_.throw_unexpected(desc.states, "at least one state");
        spec::Machine machine{.name = name,
                              .entries = build_routes(desc.entries),
                              .initial = desc.initial.value_or(desc.states.front().name),
                              .any_state = build_transitions(desc.any_state),
                              .exits = build_routes(desc.exits)};
        for (const auto& [child_name, child] : desc.states) {
            if (const auto* sub_machine = std::get_if<MachineDesc>(&child)) {
                machine.machines.push_back(build_machine(child_name, *sub_machine));
            } else {
                machine.states.push_back(build_state(child_name, std::get<StateDesc>(child)));
            }
        }
        return machine;
    }

    static bool is_tree(const MotionDesc& desc) { return desc.children || desc.blend_parameters || desc.kind; }

    spec::State build_state(const std::string& name, const StateDesc& desc) const {
        if (desc.motion && (desc.inline_motion.clip || is_tree(desc.inline_motion))) {
            locator_.throw_error(desc.motion, {"this key cannot be combined with the state's own clip or blend tree"});
        }
        spec::State state{.name = name,
                          .motion = build_motion(desc.motion ? *desc.motion : desc.inline_motion, &name),
                          .transitions = build_transitions(desc.transitions),
                          .speed = desc.speed,
                          .cycle_offset = desc.cycle_offset,
                          .speed_parameter = desc.speed_parameter,
                          .time_parameter = desc.time_parameter,
                          .wrap = desc.wrap};
        if (desc.timing_motion) state.timing_motion = build_motion(*desc.timing_motion, nullptr);
        return state;
    }

    /// `default_clip` is null if a motion that is not a tree must name its clip.
    spec::Motion build_motion(const MotionDesc& desc, const std::string* default_clip) const {
        spec::Motion motion{.speed = desc.speed, .cycle_offset = desc.cycle_offset};
        if (is_tree(desc)) {
            build_tree(desc, motion);
        } else if (desc.clip || default_clip != nullptr) {
            motion.clip = resolve_clip_name(desc.clip ? *desc.clip : *default_clip);
        } else {
            locator_.throw_unexpected(desc.clip, "a clip name, unless the motion is a blend tree");
        }
        return motion;
    }

    Blend resolve_blend(const MotionDesc& desc, size_t parameter_count) const {
        if (!desc.kind && parameter_count == 0)
            locator_.throw_unexpected(desc.blend_parameters, "the tree's parameters");
        const Blend default_blend = get_default_blend(parameter_count);
        const Blend blend = desc.kind ? static_cast<Blend>(std::to_underlying(*desc.kind) + 1) : default_blend;
        if (blend != default_blend && (!is_planar(blend) || parameter_count != 2)) {
            locator_.throw_unexpected(desc.blend_parameters,
                                      "1 parameter for a linear tree, none for a direct tree and 2 for a 2D tree");
        }
        return blend;
    }

    void build_tree(const MotionDesc& desc, spec::Motion& tree) const {
        std::vector<std::string> parameters = desc.blend_parameters.value_or(std::vector<std::string>());
        tree.blend = resolve_blend(desc, parameters.size());
        tree.normalise = desc.normalize;
        parameters.resize(2);
        tree.x = parameters[0];
        tree.y = parameters[1];
        if (desc.children && desc.children->index() == 0) {
            for (const auto& [clip_name, placement] : std::get<0>(*desc.children)) {
                spec::Motion& child = tree.children.emplace_back(spec::Motion{resolve_clip_name(clip_name)});
                apply_placement(placement, placement, tree.blend, child);
            }
        } else if (desc.children) {
            for (const MotionDesc& child : std::get<1>(*desc.children))
                tree.children.push_back(build_child(child, tree.blend));
        }
        if (tree.children.empty()) locator_.throw_unexpected(desc.children, "at least one child");
    }

    spec::Motion build_child(const MotionDesc& desc, Blend blend) const {
        spec::Motion child = build_motion(desc, nullptr);
        if (blend == Blend::direct) {
            if (desc.position) locator_.throw_error(desc.position, {"a child of a direct tree has no position"});
            if (!desc.weight_parameter) locator_.throw_unexpected(desc.weight_parameter, "a parameter name");
            child.weight = *desc.weight_parameter;
        } else {
            if (desc.weight_parameter)
                locator_.throw_error(desc.weight_parameter, {"only a child of a direct tree has a weight"});
            if (!desc.position) locator_.throw_unexpected(desc.position, "a position in the tree");
            apply_placement(*desc.position, desc.position, blend, child);
        }
        return child;
    }

    /// `location` is the member of the document that holds `placement`.
    void apply_placement(const ChildPlacementDesc& placement, document::DataRef location, Blend blend,
                         spec::Motion& child) const {
        const auto* position = std::get_if<TreePositionDesc>(&placement);
        if (blend == Blend::direct) {
            if (position != nullptr) locator_.throw_unexpected(location, "a parameter name in a direct tree");
            child.weight = std::get<std::string>(placement);
        } else if (blend == Blend::linear) {
            if (std::get_if<float>(position) == nullptr)
                locator_.throw_unexpected(location, "a number in a linear tree");
            child.position.x = std::get<float>(*position);
        } else {
            if (std::get_if<Vec2>(position) == nullptr) locator_.throw_unexpected(location, "[x, y] in a 2D tree");
            child.position = std::get<Vec2>(*position);
        }
    }

    /// Returns a transition with only the destination and the conditions of `desc`.
    spec::Transition build_route(const TransitionDesc& desc) const {
        if (desc.exit != desc.to.empty()) locator_.throw_error(desc, {R"(expected either "to" or "exit": true)"});
        spec::Transition route{desc.to};
        for (const ConditionDesc& condition : desc.conditions) {
            if (const auto* expression = std::get_if<std::string>(&condition)) {
                route.conditions.append_range(
                    locator_.value_or_throw(condition, parse_conditions(*expression, types_)));
            } else {
                route.conditions.push_back(std::get<spec::Condition>(condition));
            }
        }
        return route;
    }

    std::vector<spec::Transition> build_routes(const std::vector<TransitionDesc>& descs) const {
        std::vector<spec::Transition> routes;
        routes.reserve(descs.size());
        for (const TransitionDesc& desc : descs) routes.push_back(build_route(desc));
        return routes;
    }

    std::vector<spec::Transition> build_transitions(const std::vector<TransitionDesc>& descs) const {
        std::vector<spec::Transition> transitions;
        for (const TransitionDesc& desc : descs) {
            spec::Transition& transition = transitions.emplace_back(build_route(desc));
            transition.duration = desc.duration_cycles.value_or(desc.duration);
            transition.duration_is_fraction = desc.duration_cycles.has_value();
            transition.exit_time = desc.exit_time;
            if (!desc.exit_time && desc.conditions.empty()) transition.exit_time = unconditional_exit_time;
            transition.offset = desc.offset;
            transition.interruption = desc.interruption;
            transition.ordered = desc.ordered;
            transition.to_self = desc.to_self;
        }
        return transitions;
    }

    ClipFinder finder_;
    const document::ErrorLocator& locator_;
    ParameterTypes types_;
};

}  // namespace

ControllerFile build_controller_spec(const ControllerDocument& file, const ClipBinding& binding,
                                     const document::ErrorLocator& locator) {
    return SpecBuilder(binding, locator).build_controller(file);
}

bool is_controller(std::span<const std::byte> bytes) {
    constexpr std::array<std::string_view, 2> signature_keys{"states", "layers"};
    return has_top_level_key(as_text(bytes), signature_keys);
}

Result<ControllerFile> read_controller(std::span<const std::byte> bytes, const ClipBinding& binding) {
    return catch_to_result([&] {
        const std::shared_ptr<const JsonTree> tree = parse_strict_json(as_text(bytes));
        ControllerDocument file;
        document::read_data(Json(*tree), get_controller_schema(), file);
        return build_controller_spec(file, binding, {file, get_controller_schema(), Json(*tree)});
    });
}

}  // namespace kineo::formats

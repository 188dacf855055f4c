#include "formats/unity/machines.h"

#include <algorithm>
#include <functional>

#include "support/checks.h"
#include "support/names.h"

namespace kineo::formats::unity {
namespace {

bool is_set(const Yaml& flag) {
    return flag.as_int64(0) != 0;
}

void read_timing(const Yaml& yaml, spec::Transition& transition) {
    transition.duration = std::max(yaml["m_TransitionDuration"].as_double(0), 0.0);
    transition.duration_is_fraction = !is_set(yaml["m_HasFixedDuration"]);
    if (is_set(yaml["m_HasExitTime"])) transition.exit_time = std::max(yaml["m_ExitTime"].as_double(), 0.0);
    transition.offset = std::max(yaml["m_TransitionOffset"].as_double(0), 0.0);
    const int64_t interruption = yaml["m_InterruptionSource"].as_int64(0);
    if (interruption < 0 || interruption > 4)
        yaml["m_InterruptionSource"].throw_error("is {}; expected 0 to 4", interruption);
    transition.interruption = static_cast<spec::Interruption>(interruption);
    transition.ordered = yaml["m_OrderedInterruption"].as_int64(1) != 0;
    transition.to_self = yaml["m_CanTransitionToSelf"].as_int64(1) != 0;
}

class MachineReader {
public:
    MachineReader(const std::optional<SyncedMotions>& synced, const ImportContext& importer)
        : synced_(synced), context_(importer), project_(importer.project) {}

    spec::Machine read_root(const Yaml& root) {
        register_paths(root, "", 0);
        return read_state_machine(root);
    }

private:
    Yaml resolve_reference(const Yaml& reference, std::string_view class_name) const {
        project_.count_object();
        const Yaml object = project_.get_controller_file().find_object(reference.as_reference().file_id, class_name);
        if (!object) reference.throw_error("points to no {} in this file", class_name);
        return object;
    }

    static std::vector<Yaml> list_child_references(const Yaml& machine, std::string_view list, std::string_view field) {
        std::vector<Yaml> references;
        for (const Yaml& child : machine[list].get_children()) references.push_back(child[field]);
        // An object that a merge or a script deleted remains as a null reference.
        std::erase_if(references,
                      [](const Yaml& child_reference) { return child_reference.as_reference().file_id == 0; });
        return references;
    }
    static std::vector<Yaml> list_child_states(const Yaml& machine) {
        return list_child_references(machine, "m_ChildStates", "m_State");
    }
    static std::vector<Yaml> list_child_machines(const Yaml& machine) {
        return list_child_references(machine, "m_ChildStateMachines", "m_StateMachine");
    }

    void add_path(const Yaml& reference, const std::string& path) {
        if (!paths_.emplace(reference.as_reference().file_id, path).second)
            reference.throw_error("is in the layer twice");
    }

    /// Assigns a path to the machine and to all its descendants.
    void register_paths(const Yaml& reference, const std::string& path, size_t depth) {
        check_limit(depth, limits::max_nesting_depth, "levels of sub-machines");
        add_path(reference, depth == 0 ? "/" : path);
        const Yaml yaml = resolve_reference(reference, "AnimatorStateMachine");
        const std::vector<Yaml> states = list_child_states(yaml);
        const std::vector<Yaml> machines = list_child_machines(yaml);
        std::vector<std::string> names;
        for (const Yaml& state : states)
            names.emplace_back(resolve_reference(state, "AnimatorState")["m_Name"].as_string(""));
        for (const Yaml& child_node : machines)
            names.emplace_back(resolve_reference(child_node, "AnimatorStateMachine")["m_Name"].as_string(""));
        for (std::string& name : names) std::ranges::replace(name, '/', '_');
        names = make_unique_names(std::move(names), "State");
        auto name = names.begin();
        for (const Yaml& state : states) add_path(state, path + "/" + *name++);
        for (const Yaml& child_node : machines) register_paths(child_node, path + "/" + *name++, depth + 1);
    }

    /// Empty if `reference` is not an object of this layer.
    std::string get_path(const Yaml& reference) const {
        const auto found = reference ? paths_.find(reference.as_reference().file_id) : paths_.end();
        return found != paths_.end() ? found->second : "";
    }
    std::string get_name(const Yaml& reference) const {
        const std::string path = get_path(reference);
        return path.substr(path.rfind('/') + 1);
    }

    spec::Machine read_state_machine(const Yaml& reference) {
        const Yaml yaml = resolve_reference(reference, "AnimatorStateMachine");
        const std::string location = fmt::format("\"{}\"", yaml["m_Name"].as_string(""));
        spec::Machine result{.name = get_name(reference),
                             .entries = read_transitions(yaml["m_EntryTransitions"], "the entry of " + location, false),
                             .initial = get_path(yaml["m_DefaultState"]),
                             .any_state = read_transitions(yaml["m_AnyStateTransitions"], "Any State", true)};
        warn_about_behaviors(yaml, location);
        for (const Yaml& child_node : list_child_states(yaml)) result.states.push_back(read_state(child_node));

        std::map<std::string, Yaml> outgoing;
        for (const Yaml& pair : yaml["m_StateMachineTransitions"].get_children())
            outgoing.emplace(get_path(pair["first"]), pair["second"]);
        for (const Yaml& child_node : list_child_machines(yaml)) {
            spec::Machine& sub_machine = result.machines.emplace_back(read_state_machine(child_node));
            if (const auto exit_transitions = outgoing.find(get_path(child_node)); exit_transitions != outgoing.end()) {
                sub_machine.exits = read_transitions(exit_transitions->second,
                                                     fmt::format("the exit of \"{}\"", sub_machine.name), false);
            }
        }
        return result;
    }

    void warn_about_behaviors(const Yaml& yaml, const std::string& location) {
        if (!yaml["m_StateMachineBehaviours"].get_children().empty())
            project_.warn("the scripts on these states are left out", location);
    }

    spec::State read_state(const Yaml& reference) {
        const Yaml yaml = resolve_reference(reference, "AnimatorState");
        const std::string location = fmt::format("\"{}\"", get_name(reference));
        spec::State result{.name = get_name(reference),
                           .transitions = read_transitions(yaml["m_Transitions"], location, true),
                           .speed = yaml["m_Speed"].as_double(1),
                           .cycle_offset = yaml["m_CycleOffset"].as_double(0)};
        with_context([&] { add_motion(yaml, reference.as_reference().file_id, result); }, "state {}", location);
        if (is_set(yaml["m_SpeedParameterActive"]))
            result.speed_parameter = context_.parameters.resolve_float(yaml["m_SpeedParameter"]);
        if (is_set(yaml["m_TimeParameterActive"]))
            result.time_parameter = context_.parameters.resolve_float(yaml["m_TimeParameter"]);

        warn_about_behaviors(yaml, location);
        if (is_set(yaml["m_MirrorParameterActive"]))
            project_.warn("mirroring by a parameter is left out of these states", location);
        if (is_set(yaml["m_IKOnFeet"])) project_.warn("foot IK is left out of these states", location);
        if (is_set(yaml["m_CycleOffsetParameterActive"]))
            project_.warn("the cycle offset's parameter is left out of these states", location);
        return result;
    }

    void add_motion(const Yaml& yaml, int64_t file_id, spec::State& state) {
        const bool is_mirrored = is_set(yaml["m_Mirror"]) && !is_set(yaml["m_MirrorParameterActive"]);
        if (yaml["m_Motion"])
            state.motion = read_motion(yaml["m_Motion"].as_reference(), state.name, is_mirrored, context_);
        if (!synced_) return;

        const spec::Motion source_motion = std::exchange(state.motion, {});
        if (const auto synced_motion = synced_->find(file_id); synced_motion != synced_->end())
            state.motion = read_motion(synced_motion->second, state.name, is_mirrored, context_);
        if (source_motion.blend != spec::Blend::none || state.motion.blend != spec::Blend::none) {
            state.timing_motion = source_motion;
        } else if (state.motion.clip.empty()) {
            if (!source_motion.clip.empty()) state.motion.clip = context_.clips.add_blank_clip(source_motion.clip);
        } else {
            // A state of no length takes a second.
            const auto get_length = [&](const std::string& clip) {
                const double length = clip.empty() ? 0 : context_.clips.get_clip_seconds(clip);
                return length > 0 ? length : 1;
            };
            state.speed *= get_length(state.motion.clip) / get_length(source_motion.clip);
        }
    }

    /// The transitions that are neither muted nor disabled by a solo. `has_timing` is false for entries and exits.
    std::vector<spec::Transition> read_transitions(const Yaml& list, const std::string& source_name, bool has_timing) {
        std::vector<Yaml> enabled_transitions;
        for (const Yaml& reference : list.get_children()) {
            project_.count_object();
            const Yaml yaml = project_.get_controller_file().find_object(
                reference.as_reference().file_id, has_timing ? "AnimatorStateTransition" : "AnimatorTransition");
            if (!yaml) project_.warn("transitions that the file lacks are left out", "from " + source_name);
            if (yaml && !is_set(yaml["m_Mute"])) enabled_transitions.push_back(yaml);
        }
        const auto is_solo = [](const Yaml& yaml) { return is_set(yaml["m_Solo"]); };
        if (std::ranges::any_of(enabled_transitions, is_solo)) std::erase_if(enabled_transitions, std::not_fn(is_solo));

        std::vector<spec::Transition> results;
        for (const Yaml& yaml : enabled_transitions) {
            if (std::optional<spec::Transition> result = read_transition(yaml, source_name, has_timing))
                results.push_back(std::move(*result));
        }
        return results;
    }

    std::optional<spec::Transition> read_transition(const Yaml& yaml, const std::string& source_name, bool has_timing) {
        spec::Transition result;
        const auto drop_transition = [&](const std::string& reason) {
            project_.warn(fmt::format("transitions {} are left out", reason),
                          result.to.empty() ? "from " + source_name
                                            : fmt::format("from {} to \"{}\"", source_name, result.to.substr(1)));
            return std::nullopt;
        };
        if (!is_set(yaml["m_IsExit"])) {
            result.to = get_path(yaml["m_DstState"]);
            if (result.to.empty()) result.to = get_path(yaml["m_DstStateMachine"]);
            if (result.to.empty()) return drop_transition("that lead nowhere");
        }
        for (const Yaml& condition : yaml["m_Conditions"].get_children()) {
            project_.count_object();
            std::optional<spec::Condition> parsed_condition = context_.parameters.read_condition(condition);
            if (!parsed_condition)
                return drop_transition(
                    fmt::format("with an impossible test of \"{}\"", condition["m_ConditionEvent"].as_string("")));
            result.conditions.push_back(std::move(*parsed_condition));
        }
        if (has_timing) read_timing(yaml, result);
        if (has_timing && result.conditions.empty() && !result.exit_time)
            return drop_transition("with neither a condition nor an exit time");
        return result;
    }

    const std::optional<SyncedMotions>& synced_;
    const ImportContext& context_;
    Project& project_;
    /// The path from the layer's root machine, by file ID.
    std::map<int64_t, std::string> paths_;
};

}  // namespace

spec::Machine read_machine(const Yaml& reference, const std::optional<SyncedMotions>& synced,
                           const ImportContext& importer) {
    return MachineReader(synced, importer).read_root(reference);
}

}  // namespace kineo::formats::unity

#include <algorithm>
#include <cmath>

#include "animator/compile/compiler.h"
#include "kineo/core/limits.h"

namespace kineo::detail {
namespace {

using spec::Test;
using spec::Type;

bool is_comparison(Test test) {
    return test != Test::is_true && test != Test::is_false;
}

Result<void> check_test_type(const spec::Condition& condition_spec, Type type) {
    const std::string& name = condition_spec.parameter;
    if (type == Type::trigger) {
        if (condition_spec.test == Test::is_true) return {};
        return format_error("parameter \"{}\" is a trigger, which can only be tested for being set", name);
    }
    if (type == Type::boolean && is_comparison(condition_spec.test))
        return format_error("parameter \"{}\" is a bool; expected a test for true or false", name);
    if (type != Type::boolean && !is_comparison(condition_spec.test))
        return format_error("parameter \"{}\" is a number; expected a comparison", name);
    return {};
}

Result<void> compile_condition(const spec::Condition& condition_spec, const Compiler& compiler, Condition& condition) {
    KINEO_RETURN_IF_ERROR(compiler.parameters.resolve(condition_spec.parameter, condition.parameter));
    const Type type = compiler.program.parameters[condition.parameter].type;
    KINEO_RETURN_IF_ERROR(check_test_type(condition_spec, type));
    KINEO_RETURN_IF_ERROR(check_range("condition value", condition_spec.value, -0x1p31, 0x1p31));

    const Test test = condition_spec.test;
    // A float parameter that is set to the threshold must equal it.
    const double threshold = type == Type::number ? static_cast<float>(condition_spec.value) : condition_spec.value;
    const double bound = is_comparison(test) ? threshold : 0;
    condition = {.parameter = condition.parameter,
                 .test = test,
                 .is_trigger = type == Type::trigger,
                 .passes_inside_range = test == Test::is_false || test == Test::equals,
                 .low = test == Test::greater ? -HUGE_VAL : bound,
                 .high = test == Test::less ? HUGE_VAL : bound,
                 .value = threshold};
    return {};
}

class MachineCompiler {
public:
    MachineCompiler(Compiler& compiler, Layer& layer) : compiler_(compiler), layer_(layer) {}

    Result<void> compile_layer(const spec::Machine& root) {
        machine_specs_ = {&root};
        layer_.machines.resize(1);
        // Declaring a machine's children appends to machine_specs_, so the numbering is breadth first.
        for (Index machine_index = 0; machine_index < machine_specs_.size(); ++machine_index)
            KINEO_RETURN_IF_ERROR(declare_children(machine_index));

        for (Index machine_index = 0, state_index = 0; machine_index < machine_specs_.size(); ++machine_index) {
            KINEO_RETURN_IF_ERROR(compile_machine(machine_index, state_index));
            for (const spec::State& state_spec : machine_specs_[machine_index]->states) {
                State& state = layer_.states[state_index++];
                KINEO_RETURN_IF_ERROR(
                    add_error_context(compile_state(state_spec, machine_index, state), "state \"{}\"", state.path));
            }
        }
        return {};
    }

private:
    using Kind = TransitionTarget::Kind;
    /// Whether a transition fades between states, or only selects the destination of an entry or an exit.
    enum class Role { fade, route };

    /// Adds a child of machine `parent_index` to the name table, and writes its path to `path`.
    Result<void> declare_name(const std::string& name, Index parent_index, TransitionTarget target, std::string& path) {
        path = parent_index == 0 ? name : layer_.machines[parent_index].path + "/" + name;
        if (name.empty()) return make_error("a state or sub-machine has no name");
        if (!names_.add(path, target)) return format_error("there are two states or sub-machines \"{}\"", path);
        if (std::ranges::count(path, '/') > std::ptrdiff_t{limits::max_nesting_depth}) {
            return format_error(ErrorCode::limit_exceeded, "sub-machines nest deeper than the limit of {}",
                                limits::max_nesting_depth);
        }
        return {};
    }

    Result<void> declare_children(Index machine_index) {
        const spec::Machine& machine_spec = *machine_specs_[machine_index];
        for (const spec::State& state_spec : machine_spec.states) {
            const TransitionTarget target{Kind::state, static_cast<Index>(layer_.states.size())};
            KINEO_RETURN_IF_ERROR(
                declare_name(state_spec.name, machine_index, target, layer_.states.emplace_back().path));
        }
        first_child_machines_.push_back(static_cast<Index>(machine_specs_.size()));
        for (const spec::Machine& child_spec : machine_spec.machines) {
            const TransitionTarget target{Kind::entry, static_cast<Index>(machine_specs_.size())};
            layer_.machines.push_back({.parent = machine_index});
            KINEO_RETURN_IF_ERROR(declare_name(child_spec.name, machine_index, target, layer_.machines.back().path));
            machine_specs_.push_back(&child_spec);
        }
        return {};
    }

    /// `scope` is the index of the machine in which the search for `name` starts.
    Result<void> resolve_target(const std::string& name, Index scope, TransitionTarget& target) const {
        const Result<TransitionTarget> match =
            name.empty() ? TransitionTarget{Kind::exit, scope} : names_.find(name, layer_.machines[scope].path);
        if (!match) return make_error(match.error());
        target = *match;
        return {};
    }

    Result<void> compile_transition(const spec::Transition& transition_spec, Index scope, Role role,
                                    Transition& transition) {
        transition = {.exit_time = transition_spec.exit_time,
                      .duration = transition_spec.duration,
                      .offset = transition_spec.offset,
                      .id = compiler_.transition_count++,
                      .interruption = transition_spec.interruption,
                      .duration_is_fraction = transition_spec.duration_is_fraction,
                      .ordered = transition_spec.ordered,
                      .to_self = transition_spec.to_self};
        KINEO_RETURN_IF_ERROR(resolve_target(transition_spec.to, scope, transition.to));
        KINEO_RETURN_IF_ERROR(check_range("duration", transition.duration, 0, max_spec_value));
        KINEO_RETURN_IF_ERROR(check_range("offset", transition.offset, 0, max_spec_value));
        KINEO_RETURN_IF_ERROR(check_range("exit_time", transition.exit_time.value_or(0), 0, max_spec_value));
        if (role == Role::fade && transition_spec.conditions.empty() && !transition.exit_time)
            return make_error("the transition needs a condition or an exit time");
        for (const spec::Condition& condition_spec : transition_spec.conditions)
            KINEO_RETURN_IF_ERROR(compile_condition(condition_spec, compiler_, transition.conditions.emplace_back()));
        return {};
    }

    Result<void> add_transitions(std::span<const spec::Transition> transition_specs, Index scope, Role role,
                                 std::vector<Transition>& transitions) {
        for (const spec::Transition& transition_spec : transition_specs) {
            const std::string destination = transition_spec.to.empty() ? "the exit" : '"' + transition_spec.to + '"';
            KINEO_RETURN_IF_ERROR(
                add_error_context(compile_transition(transition_spec, scope, role, transitions.emplace_back()),
                                  "transition to {}", destination));
        }
        return {};
    }

    Result<void> compile_entry(Index machine_index, Index first_state_index) {
        const spec::Machine& machine_spec = *machine_specs_[machine_index];
        Machine& machine = layer_.machines[machine_index];
        if (!machine_spec.initial.empty()) {
            KINEO_RETURN_IF_ERROR(resolve_target(machine_spec.initial, machine_index, machine.initial));
        } else if (!machine_spec.states.empty()) {
            machine.initial = {Kind::state, first_state_index};
        } else if (!machine_spec.machines.empty()) {
            machine.initial = {Kind::entry, first_child_machines_[machine_index]};
        } else {
            machine.initial = {Kind::exit, machine_index};
        }
        return add_transitions(machine_spec.entries, machine_index, Role::route, machine.entries);
    }

    Result<void> compile_any_state(Index machine_index) {
        KINEO_RETURN_IF_ERROR(
            add_transitions(machine_specs_[machine_index]->any_state, machine_index, Role::fade, layer_.any_state));
        if (layer_.states.empty() && !layer_.any_state.empty()) return make_error("the layer has no state to go to");
        return {};
    }

    Result<void> compile_machine(Index machine_index, Index first_state_index) {
        Machine& machine = layer_.machines[machine_index];
        const std::string prefix = machine_index == 0 ? "" : fmt::format("sub-machine \"{}\", ", machine.path);
        KINEO_RETURN_IF_ERROR(add_error_context(compile_entry(machine_index, first_state_index), "{}entry", prefix));
        KINEO_RETURN_IF_ERROR(add_error_context(
            add_transitions(machine_specs_[machine_index]->exits, machine.parent, Role::route, machine.exits), "{}exit",
            prefix));
        return add_error_context(compile_any_state(machine_index), "{}Any State", prefix);
    }

    Result<void> compile_state(const spec::State& state_spec, Index machine_index, State& state) {
        state.speed = state_spec.speed;
        state.cycle_offset = state_spec.cycle_offset;
        KINEO_RETURN_IF_ERROR(check_range("speed", state.speed, -max_spec_value, max_spec_value));
        KINEO_RETURN_IF_ERROR(check_range("cycle_offset", state.cycle_offset, -max_spec_value, max_spec_value));
        KINEO_RETURN_IF_ERROR(compiler_.resolve_optional_number(state_spec.speed_parameter, state.speed_parameter));
        KINEO_RETURN_IF_ERROR(compiler_.resolve_optional_number(state_spec.time_parameter, state.time_parameter));
        KINEO_RETURN_IF_ERROR(compile_motion(state_spec, compiler_, state));
        return add_transitions(state_spec.transitions, machine_index, Role::fade, state.transitions);
    }

    Compiler& compiler_;
    Layer& layer_;
    StateNameTable names_;
    // Indexed like `Layer::machines`.
    std::vector<const spec::Machine*> machine_specs_;
    std::vector<Index> first_child_machines_;
};

}  // namespace

Result<void> compile_machines(const spec::Machine& root, Compiler& compiler, Layer& layer) {
    return MachineCompiler(compiler, layer).compile_layer(root);
}

}  // namespace kineo::detail

#include "animator/runtime/transition_evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kineo::detail {
namespace {

using spec::Interruption;
using spec::Test;

/// A sum of steps that should reach an exit time may fall short by float rounding. In cycles.
constexpr double exit_time_epsilon = 1e-6;

std::string_view get_display_name(TransitionTarget target, const Layer& layer) {
    if (target.kind == TransitionTarget::Kind::exit) return "Exit";
    return target.kind == TransitionTarget::Kind::state ? layer.states[target.index].path
                                                        : layer.machines[target.index].path;
}

std::string describe_failure(const Condition& condition, const std::string& name, double value) {
    if (condition.is_trigger) return name + " is not triggered";
    if (condition.test == Test::is_true) return name + " is false";
    if (condition.test == Test::is_false) return name + " is true";
    if (condition.test == Test::not_equal) return fmt::format("{} is {:g}", name, value);
    constexpr std::array comparison_names{"", "", "greater than ", "less than ", ""};
    return fmt::format("{} is {:g}, not {}{:g}", name, value, comparison_names[static_cast<size_t>(condition.test)],
                       condition.value);
}

}  // namespace

std::string_view get_display_name(const StateInstance& instance, const Layer& layer, const Program& program) {
    if (instance.index == invalid_index) return {};
    if (instance.is_clip == 0) return layer.states[instance.index].path;
    // A clip's own name outlives this copy of the program.
    const BoundClip& clip = program.clips[instance.index];
    if (clip.skeletal) return clip.skeletal->get_name();
    return clip.sprite ? clip.sprite->get_name() : clip.name;
}

inline std::span<const Transition> TransitionEvaluator::get_transitions(Origin origin, const LayerState& state) const {
    if (origin == Origin::any_state) return layer_.any_state;
    const StateInstance& instance = origin == Origin::current ? state.current : state.next;
    if (instance.is_clip != 0 || instance.index == invalid_index) return {};
    return layer_.states[instance.index].transitions;
}

inline const Condition* TransitionEvaluator::find_failed_condition(const Transition& transition) const {
    for (const Condition& condition : transition.conditions) {
        const double value = parameters_[condition.parameter];
        const bool is_inside = value >= condition.low && value <= condition.high;
        if (is_inside != condition.passes_inside_range ||
            (condition.is_trigger && value == get_consumed_trigger_value(layer_index_)))
            return &condition;
    }
    return nullptr;
}

bool TransitionEvaluator::is_idle(const LayerState& state) const {
    if (state.is_fading() || on_trace_ != nullptr) return false;
    for (const Transition& transition : layer_.any_state) {
        if (find_failed_condition(transition) == nullptr && !would_restart(transition, Origin::any_state, state))
            return false;
    }
    for (const Transition& transition : get_transitions(Origin::current, state)) {
        if (find_failed_condition(transition) == nullptr) return false;
    }
    return true;
}

inline bool TransitionEvaluator::would_restart(const Transition& transition, Origin origin,
                                               const LayerState& state) const {
    if (origin != Origin::any_state || transition.to_self) return false;
    const StateInstance& latest = state.get_latest();
    if (latest.is_clip != 0 || latest.index == invalid_index) return false;
    if (transition.to.kind == TransitionTarget::Kind::state) return transition.to.index == latest.index;
    const std::string& machine = layer_.machines[transition.to.index].path;
    const std::string& path = layer_.states[latest.index].path;
    return path.size() > machine.size() && path.starts_with(machine) && path[machine.size()] == '/';
}

/// Returns the seconds until the exit time, or infinity if that is not within `query.seconds`.
inline double TransitionEvaluator::compute_exit_delay(const Transition& transition, Origin origin,
                                                      const LayerState& state, const TransitionQuery& query) const {
    const bool is_next = origin == Origin::next || (origin == Origin::any_state && state.is_fading());
    const StateInstance& source = is_next ? state.next : state.current;
    const double rate = is_next ? query.next_rate : query.current_rate;
    const double exit_time = *transition.exit_time;

    double remaining_cycles = exit_time - source.elapsed;
    if (remaining_cycles <= exit_time_epsilon) {
        // An exit that was passed during the fade in, and has nothing else to wait for, must not be lost.
        const bool is_final_exit =
            origin != Origin::any_state && (exit_time > 1 || layer_.states[source.index].is_finite);
        if (is_final_exit && transition.conditions.empty() && exit_time > 0) return 0;
        if (exit_time > 1) return HUGE_VAL;
        remaining_cycles += static_cast<double>(static_cast<int64_t>(exit_time_epsilon - remaining_cycles)) + 1;
    }
    return remaining_cycles <= rate * query.seconds + exit_time_epsilon
               ? std::min(remaining_cycles / rate, query.seconds)
               : HUGE_VAL;
}

/// Calls `visit(transition, origin)` for each transition that may fire now, in order of priority.
template <class Visitor>
inline void TransitionEvaluator::for_each_candidate(const LayerState& state, const Visitor& visit) const {
    const auto visit_transitions = [&](Origin origin) {
        for (const Transition& transition : get_transitions(origin, state)) {
            const bool is_running = transition.id == state.transition;
            if (!is_running || (origin == Origin::any_state && transition.to_self)) visit(transition, origin);
            if (is_running && state.is_ordered != 0) return false;
        }
        return true;
    };
    if (!visit_transitions(Origin::any_state)) return;
    const Interruption mode = state.is_fading() ? state.interruption : Interruption::source;
    if (mode == Interruption::none) return;
    const bool source_first = mode == Interruption::source || mode == Interruption::source_then_destination;
    if (!visit_transitions(source_first ? Origin::current : Origin::next)) return;
    if (mode >= Interruption::source_then_destination) visit_transitions(source_first ? Origin::next : Origin::current);
}

TransitionEvaluator::SelectedTransition TransitionEvaluator::find_earliest_transition(
    const LayerState& state, const TransitionQuery& query) const {
    SelectedTransition earliest;
    for_each_candidate(state, [&](const Transition& transition, Origin origin) {
        if (find_failed_condition(transition) != nullptr || would_restart(transition, origin, state)) return;
        if (!transition.exit_time && query.needs_exit_time) return;
        const double delay = transition.exit_time ? compute_exit_delay(transition, origin, state, query) : 0;
        if (delay < earliest.delay) earliest = {&transition, delay, origin == Origin::next};
    });
    return earliest;
}

std::string TransitionEvaluator::describe_blocking_reason(const Transition& transition, Origin origin,
                                                          const LayerState& state, const TransitionQuery& query) const {
    if (const Condition* failed_condition = find_failed_condition(transition)) {
        return describe_failure(*failed_condition, program_.parameters[failed_condition->parameter].name,
                                parameters_[failed_condition->parameter]);
    }
    if (would_restart(transition, origin, state)) return "the destination is already playing, and to_self is false";
    if (transition.exit_time && std::isinf(compute_exit_delay(transition, origin, state, query))) {
        const double elapsed = (origin == Origin::current ? state.current : state.get_latest()).elapsed;
        return fmt::format("this step does not cross the exit time of {:g}: the state is at {:.3g}",
                           *transition.exit_time, elapsed);
    }
    bool is_candidate = false;
    for_each_candidate(state,
                       [&](const Transition& other, Origin /*origin*/) { is_candidate |= &other == &transition; });
    if (!is_candidate) return "the running transition does not allow this interruption";
    return "another transition has priority";
}

[[gnu::noinline]] TransitionEvaluator::SelectedTransition TransitionEvaluator::select_and_trace(
    const LayerState& state, const TransitionQuery& query) const {
    const SelectedTransition selected = find_earliest_transition(state, query);
    for (const Origin origin : {Origin::any_state, Origin::current, Origin::next}) {
        if (origin == Origin::next && !state.is_fading()) break;
        const std::string_view from =
            origin == Origin::any_state
                ? "Any State"
                : get_display_name(origin == Origin::current ? state.current : state.next, layer_, program_);
        for (const Transition& transition : get_transitions(origin, state)) {
            const bool fired = &transition == selected.transition;
            // After a transition has fired, the rest of the step traces only transitions that also fire.
            if (!fired && (query.needs_exit_time || transition.id == state.transition)) continue;
            (*on_trace_)({layer_index_, from, get_display_name(transition.to, layer_), fired,
                          fired ? "" : describe_blocking_reason(transition, origin, state, query)});
        }
    }
    return selected;
}

void TransitionEvaluator::consume_triggers(const Transition& transition) {
    for (const Condition& condition : transition.conditions) {
        if (condition.is_trigger) parameters_[condition.parameter] = get_consumed_trigger_value(layer_index_);
    }
}

Index TransitionEvaluator::apply_transition(const Transition& transition) {
    // A machine's entries and exits may test the trigger that leads to them, so it is consumed last.
    const Index state = resolve_target(transition.to);
    consume_triggers(transition);
    return state;
}

Index TransitionEvaluator::resolve_target(TransitionTarget target) {
    // Entries and exits that form a cycle end at the layer's first state.
    for (size_t hop_count = 0; target.kind != TransitionTarget::Kind::state; ++hop_count) {
        if (hop_count > 2 * layer_.machines.size()) return 0;
        const Machine& machine = layer_.machines[target.index];
        const bool is_entry = target.kind == TransitionTarget::Kind::entry;
        const std::vector<Transition>& routes = is_entry ? machine.entries : machine.exits;
        const auto route = std::ranges::find_if(
            routes, [&](const Transition& candidate) { return find_failed_condition(candidate) == nullptr; });
        if (route == routes.end()) {
            target = is_entry ? machine.initial : TransitionTarget{TransitionTarget::Kind::entry, machine.parent};
        } else {
            consume_triggers(*route);
            target = route->to;
        }
    }
    return target.index;
}

}  // namespace kineo::detail

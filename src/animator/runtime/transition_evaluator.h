#pragma once

#include <cmath>

#include "animator/runtime/layer_state.h"

namespace kineo::detail {

/// Returns the value of a trigger that `layer` has consumed. It stays set for the other layers until the step ends.
inline double get_consumed_trigger_value(Index layer) {
    return 2.0 + layer;
}

/// Decides which of a layer's transitions fires, and where it leads.
class TransitionEvaluator {
public:
    struct SelectedTransition {
        const Transition* transition = nullptr;
        /// Seconds from now.
        double delay = HUGE_VAL;
        /// Whether the transition belongs to the destination of the running fade, which it interrupts.
        bool is_from_next = false;
    };
    /// The time range and state rates for which a transition is selected.
    struct TransitionQuery {
        double seconds = 0;
        /// The rates of the current and the next state, in cycles per second.
        double current_rate = 0;
        double next_rate = 0;
        /// A step fires only one transition on conditions alone, so that two states that target each other cannot loop.
        bool needs_exit_time = false;
    };

    TransitionEvaluator(const Program& program, Index layer, double* parameters,
                        const TransitionTraceCallback* on_trace)
        : program_(program),
          layer_(program.layers[layer]),
          layer_index_(layer),
          parameters_(parameters),
          on_trace_(on_trace) {}

    /// Returns the transition that fires earliest. Ties go to the one with priority.
    SelectedTransition select_transition(const LayerState& state, const TransitionQuery& query) const {
        return on_trace_ != nullptr ? select_and_trace(state, query) : find_earliest_transition(state, query);
    }

    /// Returns whether no step of any length needs a search: there is no fade, no trace and no transition whose
    /// conditions pass.
    bool is_idle(const LayerState& state) const;

    /// Consumes the triggers of `transition` and of the entries and exits that it passes. Returns the destination
    /// state.
    Index apply_transition(const Transition& transition);
    Index enter_layer() { return resolve_target({TransitionTarget::Kind::entry, 0}); }

private:
    enum class Origin : uint8_t { any_state, current, next };

    template <class Visitor>
    void for_each_candidate(const LayerState& state, const Visitor& visit) const;
    SelectedTransition find_earliest_transition(const LayerState& state, const TransitionQuery& query) const;
    SelectedTransition select_and_trace(const LayerState& state, const TransitionQuery& query) const;
    std::string describe_blocking_reason(const Transition& transition, Origin origin, const LayerState& state,
                                         const TransitionQuery& query) const;

    std::span<const Transition> get_transitions(Origin origin, const LayerState& state) const;
    const Condition* find_failed_condition(const Transition& transition) const;
    bool would_restart(const Transition& transition, Origin origin, const LayerState& state) const;
    double compute_exit_delay(const Transition& transition, Origin origin, const LayerState& state,
                              const TransitionQuery& query) const;
    void consume_triggers(const Transition& transition);
    Index resolve_target(TransitionTarget target);

    const Program& program_;
    const Layer& layer_;
    Index layer_index_;
    double* parameters_;
    const TransitionTraceCallback* on_trace_;
};

/// The path of a state, or the name of a clip.
std::string_view get_display_name(const StateInstance& instance, const Layer& layer, const Program& program);

}  // namespace kineo::detail

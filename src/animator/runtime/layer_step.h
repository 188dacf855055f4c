#pragma once

#include "animator/runtime/controller_instance.h"
#include "animator/runtime/transition_evaluator.h"

namespace kineo::detail {

/// An active state's weighted leaves and rate under the current parameters.
struct EvaluatedMotion {
    /// Storage for the leaves of a blend tree, or for the leaf of a clip that is played directly.
    Leaf* leaf_buffer = nullptr;
    const Leaf* first_leaf = nullptr;
    Index leaf_count = 0;
    /// Cycles per second; negative in reverse.
    double rate = 0;
    Index time_parameter = invalid_index;
    bool is_finite = false;

    std::span<const Leaf> get_leaves() const { return {first_leaf, leaf_count}; }
};

/// One update of one layer. The constructor evaluates the blend trees, and `write_blend_output` writes the layer's
/// weighted clips afterwards.
class LayerStep {
public:
    LayerStep(ControllerInstanceView& view, Index layer, const StepCallbacks& callbacks, BlendOutput& output);

    /// Splits the step at each transition and at the end of each fade, so that one long step equals many short ones.
    void advance(double seconds);
    /// The fast path of `advance`, for when `TransitionEvaluator::is_idle` is true.
    void advance_without_transitions(double seconds);
    /// Restarts from the layer's entry, if the layer has states.
    void enter_layer();
    void fade_to(const StateInstance& destination, double seconds);
    void seek(double cycles);
    void write_blend_output();
    /// `write_blend_output` for a layer that is not fading. It calls nothing out of line.
    void write_current_output();

    /// Returns an instance of `state` that starts at `offset`, in cycles.
    StateInstance make_state_instance(Index state, double offset) const;

private:
    void evaluate_motion(const StateInstance& instance, EvaluatedMotion& motion);
    double get_state_speed(const State& state) const;
    void fire_transition(const TransitionEvaluator::SelectedTransition& selected);
    void finish_fade();
    void advance_playback(double seconds);
    void advance_sources(float previous_fade, double seconds, RootMotion& root_motion);
    void advance_playback(StateInstance& instance, const EvaluatedMotion& motion, double seconds, float weight,
                          RootMotion& root_motion);
    void report_events(const EvaluatedMotion& motion, double from, double to, bool include_start, float weight) const;
    float get_layer_weight() const;
    /// Evaluates the motion of `source`. The result is valid until the next call.
    EvaluatedMotion evaluate_source(const FadeSource& source);
    /// Writes the clips of `motion` at `out`, and returns the end of what it wrote.
    WeightedClip* write_clips(const EvaluatedMotion& motion, double position, float weight, WeightedClip* out) const;
    WeightedClip* write_source_clips(WeightedClip* out);
    WeightedClip* get_first_clip() const { return &output_.clips_[output_.layers_[layer_index_].first_clip]; }
    /// Completes the layer's output, whose clips end at `end`.
    void finish_output(const WeightedClip* end);

    ControllerInstanceView& view_;
    BlendOutput& output_;
    const Program& program_;
    const Layer& layer_;
    LayerState& state_;
    Index layer_index_;
    const EventCallback* on_event_;
    TransitionEvaluator evaluator_;
    EvaluatedMotion current_;
    EvaluatedMotion next_;
};

}  // namespace kineo::detail

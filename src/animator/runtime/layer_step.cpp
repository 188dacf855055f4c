#include "animator/runtime/layer_step.h"

#include "animator/runtime/blend_tree.h"
#include "core/event_range.h"

namespace kineo::detail {
namespace {

/// A step passes through at most this many transitions and fades, so that states of zero duration cannot hang it.
constexpr int max_substep_count = 1024;
/// The maximum number of cycles that one step advances.
constexpr double max_step_cycles = 0x1p24;
/// A position beyond this is reduced by an integer number of cycles, to stay within `max_state_value`.
constexpr double max_cycle_count = 0x1p29;
/// A fade that is this near its end, in seconds, has ended.
constexpr double fade_end_epsilon = 1e-7;

/// Converts the position of a state to the position of one of its leaves. Both are in cycles.
double to_leaf_position(const Leaf& leaf, double state_position) {
    return (leaf.reversed ? 1 - state_position : state_position) + leaf.cycle_offset;
}

}  // namespace

LayerStep::LayerStep(ControllerInstanceView& view, Index layer, const StepCallbacks& callbacks, BlendOutput& output)
    : view_(view),
      output_(output),
      program_(view.program_),
      layer_(program_.layers[layer]),
      state_(view.layers_[layer]),
      layer_index_(layer),
      on_event_(callbacks.on_event),
      evaluator_(program_, layer, view.parameters_, callbacks.on_trace),
      current_{output.leaves_.data()},
      next_{output.leaves_.data() + program_.max_node_count} {
    evaluate_motion(state_.current, current_);
    if (state_.is_fading()) evaluate_motion(state_.next, next_);
}

double LayerStep::get_state_speed(const State& state) const {
    return state.speed * (state.speed_parameter != invalid_index ? view_.parameters_[state.speed_parameter] : 1);
}

void LayerStep::evaluate_motion(const StateInstance& instance, EvaluatedMotion& motion) {
    Leaf* const leaf_buffer = motion.leaf_buffer;
    if (instance.index == invalid_index) {
        motion = {leaf_buffer};
        return;
    }
    if (instance.is_clip != 0) {
        const double duration = program_.clips[instance.index].timing.duration;
        *leaf_buffer = {instance.index, instance.wrap};
        const double rate = instance.speed / (duration > min_cycle_seconds ? duration : 1);
        motion = {leaf_buffer, leaf_buffer, 1, rate, invalid_index, instance.wrap == Wrap::once};
        return;
    }
    const State& state = layer_.states[instance.index];
    const bool is_single_clip = state.single_clip_rate > 0;
    const auto [leaf_count, rate] =
        is_single_clip ? BlendTreeResult{1, state.single_clip_rate}
                       : compute_state_weights(state, view_.parameters_, output_.node_weights_.data(), leaf_buffer);
    motion = {leaf_buffer,          is_single_clip ? &state.nodes[0].leaf : leaf_buffer,
              leaf_count,           get_state_speed(state) * rate,
              state.time_parameter, state.is_finite};
}

EvaluatedMotion LayerStep::evaluate_source(const FadeSource& source) {
    EvaluatedMotion motion{output_.leaves_.data() + 2 * program_.max_node_count};
    evaluate_motion(source.instance, motion);
    return motion;
}

float LayerStep::get_layer_weight() const {
    if (layer_index_ == 0) return 1;
    const double factor = layer_.weight_parameter != invalid_index ? view_.parameters_[layer_.weight_parameter] : 1;
    return static_cast<float>(std::clamp(layer_.weight * factor, 0.0, 1.0));
}

StateInstance LayerStep::make_state_instance(Index state, double offset) const {
    const State& definition = layer_.states[state];
    const double position = definition.cycle_offset + (get_state_speed(definition) < 0 ? 1 - offset : offset);
    if (definition.time_parameter == invalid_index) return {.position = position, .elapsed = offset, .index = state};
    return {.position = std::clamp(view_.parameters_[definition.time_parameter], -max_cycle_count, max_cycle_count),
            .elapsed = offset,
            .index = state};
}

void LayerStep::enter_layer() {
    if (layer_.states.empty()) return;
    fade_to(make_state_instance(evaluator_.enter_layer(), 0), 0);
}

void LayerStep::fade_to(const StateInstance& destination, double seconds) {
    if (state_.is_fading() && seconds > 0) state_.interrupt_fade(view_.fade_sources_[layer_index_]);
    state_.next = destination;
    state_.fade_elapsed = 0;
    state_.fade_duration = seconds > 0 ? std::min(seconds, max_state_value) : 0;
    state_.transition = invalid_index;
    state_.interruption = spec::Interruption::none;
    evaluate_motion(state_.next, next_);
    if (!state_.is_fading()) finish_fade();
}

void LayerStep::finish_fade() {
    state_ = {.current = state_.next};
    std::swap(current_, next_);
}

[[gnu::noinline]] void LayerStep::fire_transition(const TransitionEvaluator::SelectedTransition& selected) {
    const Transition& transition = *selected.transition;
    const double source_rate = std::abs(
        state_.is_fading() && (selected.is_from_next || state_.is_interrupted != 0) ? next_.rate : current_.rate);
    const double seconds = transition.duration / (transition.duration_is_fraction && source_rate > 0 ? source_rate : 1);
    const StateInstance source = selected.is_from_next ? state_.next : state_.current;

    fade_to(make_state_instance(evaluator_.apply_transition(transition), transition.offset), seconds);
    view_.instance_state_.has_consumed_triggers = true;
    if (!state_.is_fading()) return;
    state_.current = source;
    if (selected.is_from_next) evaluate_motion(state_.current, current_);
    state_.transition = transition.id;
    state_.interruption = transition.interruption;
    state_.is_ordered = transition.ordered ? 1 : 0;
}

void LayerStep::advance_without_transitions(double seconds) {
    RootMotion root_motion;
    advance_playback(state_.current, current_, seconds, 1, root_motion);
    // There is only one substep, so there is no earlier root motion to append to.
    if (layer_index_ == 0) view_.instance_state_.root_motion = root_motion;
}

void LayerStep::advance(double seconds) {
    bool has_fired = false;
    for (int substep = 0; substep < max_substep_count && seconds >= 0; ++substep) {
        const double max_seconds =
            state_.is_fading() ? std::min(seconds, state_.fade_duration - state_.fade_elapsed) : seconds;
        const TransitionEvaluator::SelectedTransition selected = evaluator_.select_transition(
            state_, {max_seconds, std::abs(current_.rate), std::abs(next_.rate), has_fired});
        const double substep_seconds = std::min(max_seconds, selected.delay);
        // A state that is left at once has not played, so it reports nothing.
        if (substep_seconds > 0 || selected.transition == nullptr) advance_playback(substep_seconds);
        seconds -= substep_seconds;

        if (selected.transition != nullptr) {
            fire_transition(selected);
            has_fired = true;
        } else if (state_.is_fading() && state_.fade_elapsed + fade_end_epsilon >= state_.fade_duration) {
            finish_fade();
        } else {
            return;
        }
    }
    advance_playback(seconds);
}

void LayerStep::advance_playback(double seconds) {
    RootMotion root_motion;
    float fade = 0;
    if (state_.is_fading()) {
        const float previous_fade = state_.get_fade_fraction();
        state_.fade_elapsed = std::clamp(state_.fade_elapsed + seconds, state_.fade_elapsed, state_.fade_duration);
        fade = (previous_fade + state_.get_fade_fraction()) / 2;
        if (state_.source_count > 0) advance_sources(previous_fade, seconds, root_motion);
    }
    advance_playback(state_.current, current_, seconds, state_.get_current_weight(fade), root_motion);
    if (state_.is_fading()) advance_playback(state_.next, next_, seconds, fade, root_motion);
    if (layer_index_ != 0) return;
    RootMotion& step_motion = view_.instance_state_.root_motion;
    if (step_motion.yaw != 0) {
        step_motion = step_motion.then(root_motion);
    } else {
        step_motion.translation += root_motion.translation;
        step_motion.yaw = root_motion.yaw;
    }
}

[[gnu::noinline]] void LayerStep::advance_sources(float previous_fade, double seconds, RootMotion& root_motion) {
    FadeSources& sources = view_.fade_sources_[layer_index_];
    const FadeSourceWeights previous_weights = state_.get_source_weights(sources, previous_fade);
    const FadeSourceWeights next_weights = state_.get_source_weights(sources, state_.get_fade_fraction());
    for (size_t index = 0; index < state_.source_count; ++index) {
        const float mean_weight = (previous_weights[index] + next_weights[index]) / 2;
        advance_playback(sources[index].instance, evaluate_source(sources[index]), seconds, mean_weight, root_motion);
    }
}

void LayerStep::advance_playback(StateInstance& instance, const EvaluatedMotion& motion, double seconds, float weight,
                                 RootMotion& root_motion) {
    const double cycles = std::clamp(motion.rate * seconds, -max_step_cycles, max_step_cycles);
    const double from = instance.position;
    double to = motion.time_parameter == invalid_index
                    ? from + cycles
                    : std::clamp(view_.parameters_[motion.time_parameter], -max_cycle_count, max_cycle_count);
    if (motion.is_finite) to = std::clamp(to, 0.0, 1.0);

    if (on_event_ != nullptr) report_events(motion, from, to, instance.is_unstarted != 0, weight);
    for (const Leaf& leaf : layer_index_ == 0 ? motion.get_leaves() : std::span<const Leaf>()) {
        const RootMotionTrack& track = program_.clips[leaf.clip].timing.root;
        if (track.empty()) continue;
        const RootMotion clip_motion =
            compute_root_motion(track, leaf.wrap, to_leaf_position(leaf, from), to_leaf_position(leaf, to));
        root_motion.translation += clip_motion.translation * double{weight * leaf.weight};
        root_motion.yaw += clip_motion.yaw * weight * leaf.weight;
    }

    // Subtracting an even number of cycles keeps a ping-pong's direction.
    instance.position = std::abs(to) > max_cycle_count ? to - std::copysign(max_cycle_count / 2, to) : to;
    instance.elapsed = std::max(instance.elapsed + std::copysign(cycles, seconds), 0.0);
    if (instance.elapsed > max_cycle_count) instance.elapsed -= max_cycle_count / 2;
    // A step of length 0 has no direction, so a reversed loop stays unstarted after it. So does an instance that has no
    // weight yet, whose first events would otherwise be lost.
    instance.is_unstarted = instance.is_unstarted != 0 && to == from && (motion.rate < 0 || weight == 0) ? 1 : 0;
}

void LayerStep::report_events(const EvaluatedMotion& motion, double from, double to, bool include_start,
                              float weight) const {
    if (from == to && motion.rate < 0) return;
    for (const Leaf& leaf : motion.get_leaves()) {
        const ClipTiming& timing = program_.clips[leaf.clip].timing;
        const double start = to_leaf_position(leaf, from);
        const double end = to_leaf_position(leaf, to);
        if (!may_contain_event(timing, leaf.wrap, start, end)) continue;
        const float event_weight = weight * leaf.weight * get_layer_weight();
        if (event_weight == 0) continue;
        const Index base_clip_index = program_.clips[leaf.clip].base_clip_index;
        const Index clip = base_clip_index != invalid_index ? base_clip_index : leaf.clip;
        dispatch_events(timing, leaf.wrap, start, end, include_start,
                        [clip, event_weight, on_event = on_event_, layer = layer_index_](const Event& event) {
                            (*on_event)({event, layer, clip, event_weight});
                        });
    }
}

void LayerStep::seek(double cycles) {
    StateInstance& instance = state_.get_latest();
    const EvaluatedMotion& motion = state_.is_fading() ? next_ : current_;
    const double to = std::isnan(cycles) ? 0
                                         : std::clamp(cycles, motion.is_finite ? 0 : -max_cycle_count,
                                                      motion.is_finite ? 1 : max_cycle_count);
    if (on_event_ != nullptr)
        report_events(motion, instance.position, to, instance.is_unstarted != 0,
                      state_.is_fading() ? state_.get_fade_fraction() : 1);
    instance.position = to;
    instance.elapsed = std::abs(to);
    instance.is_unstarted = 0;
}

WeightedClip* LayerStep::write_clips(const EvaluatedMotion& motion, double position, float weight,
                                     WeightedClip* out) const {
    for (const Leaf& leaf : motion.get_leaves()) {
        if (!(weight * leaf.weight > 0)) continue;
        const bool is_reversed = (motion.rate < 0) != leaf.reversed;
        const double phase = wrap_directed_phase(leaf.wrap, to_leaf_position(leaf, position), is_reversed);
        *out++ = {leaf.clip, weight * leaf.weight, phase * program_.clips[leaf.clip].timing.duration};
    }
    return out;
}

[[gnu::noinline]] WeightedClip* LayerStep::write_source_clips(WeightedClip* out) {
    const FadeSources& sources = view_.fade_sources_[layer_index_];
    const FadeSourceWeights weights = state_.get_source_weights(sources, state_.get_fade_fraction());
    for (size_t index = 0; index < state_.source_count; ++index)
        out = write_clips(evaluate_source(sources[index]), sources[index].instance.position, weights[index], out);
    return out;
}

void LayerStep::finish_output(const WeightedClip* end) {
    output_.layers_[layer_index_].weight = get_layer_weight();
    output_.layers_[layer_index_].clip_count = static_cast<Index>(end - get_first_clip());
}

void LayerStep::write_blend_output() {
    WeightedClip* out = get_first_clip();
    const float fade = state_.get_fade_fraction();
    if (state_.source_count > 0) out = write_source_clips(out);
    out = write_clips(current_, state_.current.position, state_.get_current_weight(fade), out);
    if (state_.is_fading()) out = write_clips(next_, state_.next.position, fade, out);
    finish_output(out);
}

void LayerStep::write_current_output() {
    finish_output(write_clips(current_, state_.current.position, 1, get_first_clip()));
}

}  // namespace kineo::detail

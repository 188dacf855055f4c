#include "animator/runtime/controller_instance.h"

#include <algorithm>
#include <utility>

#include "animator/runtime/layer_step.h"
#include "core/error.h"

namespace kineo::detail {
namespace {

std::unexpected<Error> make_index_error(std::string_view name, size_t index, size_t count) {
    return format_error(ErrorCode::invalid_argument, "{} is {}; expected less than {}", name, index, count);
}

}  // namespace

ControllerInstancePool::ControllerInstancePool(std::shared_ptr<const Program> program)
    : program_(std::move(program)),
      parameter_count_(program_->parameters.size()),
      layer_count_(program_->layers.size()) {
    resize(1);
    const auto get_initial_value = [](const spec::Parameter& parameter) {
        return coerce_parameter(parameter.type, parameter.initial);
    };
    std::ranges::transform(program_->parameters, parameters_.begin(), get_initial_value);
    BlendOutput scratch_output(*program_);
    (*this)[0].enter_layers(scratch_output);
    // Triggers that an entry consumed must still be set when the first step enters again.
    std::ranges::transform(program_->parameters, parameters_.begin(), get_initial_value);
}

void ControllerInstancePool::resize(size_t count) {
    instance_state_.resize(count);
    parameters_.resize(count * parameter_count_);
    layers_.resize(count * layer_count_);
    fade_sources_.resize(count * layer_count_);
}

size_t ControllerInstancePool::get_state_bytes() const {
    return std::span(instance_state_).size_bytes() + std::span(parameters_).size_bytes() +
           std::span(layers_).size_bytes();
}

void ControllerInstanceView::start_if_needed(BlendOutput& output) {
    if (!instance_state_.has_started) {
        instance_state_.has_started = true;
        enter_layers(output);
        clear_consumed_triggers();
    }
}

[[gnu::noinline]] void ControllerInstanceView::enter_layers(BlendOutput& output) {
    for (Index layer = 0; layer < program_.layers.size(); ++layer) {
        LayerStep step(*this, layer, {}, output);
        step.enter_layer();
        step.write_blend_output();
    }
}

[[gnu::noinline]] void ControllerInstanceView::clear_consumed_triggers() {
    for (size_t index = 0; index < program_.parameters.size(); ++index) {
        if (program_.parameters[index].type == spec::Type::trigger && parameters_[index] != 1) parameters_[index] = 0;
    }
}

[[gnu::flatten]] void ControllerInstanceView::advance(double seconds, const StepCallbacks& callbacks,
                                                      BlendOutput& output, bool writes_output) {
    start_if_needed(output);
    instance_state_.root_motion = {};
    seconds = sanitize_value(seconds);
    for (Index layer = 0, count = program_.layers.size(); layer < count; ++layer) {
        if (!TransitionEvaluator(program_, layer, parameters_, callbacks.on_trace).is_idle(layers_[layer])) {
            advance_in_substeps(layer, seconds, callbacks, output, writes_output);
            continue;
        }
        // The common case. No out-of-line function receives `step`, so it stays in registers.
        LayerStep step(*this, layer, callbacks, output);
        step.advance_without_transitions(seconds);
        if (writes_output) step.write_current_output();
    }
    if (std::exchange(instance_state_.has_consumed_triggers, false)) clear_consumed_triggers();
}

[[gnu::noinline, gnu::flatten]] void ControllerInstanceView::advance_in_substeps(Index layer, double seconds,
                                                                                 const StepCallbacks& callbacks,
                                                                                 BlendOutput& output,
                                                                                 bool writes_output) {
    LayerStep step(*this, layer, callbacks, output);
    step.advance(seconds);
    if (writes_output) step.write_blend_output();
}

void ControllerInstanceView::fade_to_clip(Index clip, double seconds, const PlayOptions& options, BlendOutput& output) {
    start_if_needed(output);
    const ClipTiming& timing = program_.clips[clip].timing;
    const double speed = sanitize_value(options.speed);
    const double offset_cycles =
        timing.duration > 0 ? std::clamp(sanitize_value(options.offset) / timing.duration, -0x1p24, 0x1p24) : 0;
    LayerStep step(*this, 0, {}, output);
    step.fade_to({speed < 0 ? 1 - offset_cycles : offset_cycles, std::abs(offset_cycles), speed, clip, 1,
                  options.wrap.value_or(timing.wrap)},
                 seconds);
    step.write_blend_output();
}

DiscardableResult ControllerInstanceView::fade_to_state(StateId state, double seconds, BlendOutput& output) {
    if (state.layer >= program_.layers.size())
        return make_index_error("state.layer", state.layer, program_.layers.size());
    const size_t state_count = program_.layers[state.layer].states.size();
    if (state.state >= state_count) return make_index_error("state.state", state.state, state_count);
    start_if_needed(output);
    LayerStep step(*this, state.layer, {}, output);
    step.fade_to(step.make_state_instance(state.state, 0), seconds);
    step.write_blend_output();
    return {};
}

DiscardableResult ControllerInstanceView::seek(size_t layer, double cycles, const StepCallbacks& callbacks,
                                               BlendOutput& output) {
    if (layer >= program_.layers.size()) return make_index_error("layer", layer, program_.layers.size());
    start_if_needed(output);
    LayerStep step(*this, static_cast<Index>(layer), callbacks, output);
    step.seek(cycles);
    step.write_blend_output();
    return {};
}

void ControllerInstanceView::write_blend_output(BlendOutput& output) {
    for (Index layer = 0; layer < program_.layers.size(); ++layer)
        LayerStep(*this, layer, {}, output).write_blend_output();
}

LayerStatus ControllerInstanceView::get_status(size_t layer) const {
    if (layer >= program_.layers.size()) return {};
    const Layer& layer_definition = (program_.original ? *program_.original : program_).layers[layer];
    const LayerState& state = layers_[layer];
    const StateInstance& latest = state.get_latest();
    const bool is_finite = latest.is_clip != 0
                               ? latest.wrap == Wrap::once
                               : latest.index != invalid_index && layer_definition.states[latest.index].is_finite;
    return {.state = get_display_name(state.current, layer_definition, program_),
            .next = state.is_fading() ? std::optional(get_display_name(state.next, layer_definition, program_))
                                      : std::nullopt,
            .fade = state.get_fade_fraction(),
            .cycles = latest.elapsed,
            .finished = is_finite && latest.elapsed >= 1 - 1e-9};
}

void ControllerInstanceView::assign(const ControllerInstanceView& other) {
    instance_state_ = other.instance_state_;
    std::copy_n(other.parameters_, program_.parameters.size(), parameters_);
    for (size_t layer = 0; layer < program_.layers.size(); ++layer) {
        layers_[layer] = other.layers_[layer];
        std::copy_n(other.fade_sources_[layer].begin(), layers_[layer].source_count, fade_sources_[layer].begin());
    }
}

}  // namespace kineo::detail

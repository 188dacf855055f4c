#include "kineo/animator/controller.h"

#include "animator/compile/clip_lookup.h"
#include "animator/compile/name_table.h"
#include "core/error.h"
#include "core/name_lookup.h"
#include "core/precondition.h"
#include "kineo/flipbook/flipbook.h"

namespace kineo {
namespace {

std::vector<StateGraph::Transition> list_transitions(std::span<const detail::Transition> transitions,
                                                     std::span<const spec::Parameter> parameters) {
    std::vector<StateGraph::Transition> descriptions;
    for (const detail::Transition& transition : transitions) {
        descriptions.push_back({.target = transition.to, .exit_time = transition.exit_time});
        for (const detail::Condition& condition : transition.conditions) {
            descriptions.back().conditions.push_back(
                {parameters[condition.parameter].name, condition.test, condition.value});
        }
    }
    return descriptions;
}

}  // namespace

Controller::Controller(detail::Program&& program)
    : program_(std::make_shared<const detail::Program>(std::move(program))) {}

Result<Controller> Controller::create(const spec::Controller& spec, const Character& character) {
    Result<detail::Program> program = detail::compile(spec, character);
    if (!program) return make_error(program.error());
    return Controller(std::move(*program));
}

Result<Controller> Controller::create(const spec::Controller& spec, const Flipbook& flipbook) {
    Result<detail::Program> program = detail::compile(spec, detail::bind_clips(flipbook));
    if (!program) return make_error(program.error());
    program->frames = flipbook.frames;
    return Controller(std::move(*program));
}

Result<Controller> Controller::create(const spec::Controller& spec) {
    Result<detail::Program> program = detail::compile(spec, std::nullopt);
    if (!program) return make_error(program.error());
    return Controller(std::move(*program));
}

Result<void> Controller::check_compatible(const Character& character) const {
    return detail::check_asset(*program_, character);
}

Result<void> Controller::check_compatible(const Flipbook& flipbook) const {
    return detail::check_asset(*program_, flipbook);
}

Result<ParameterId> Controller::parameter(std::string_view name) const {
    const Result<size_t> index = find_index_by_name(program_->parameters, name, "parameter", &spec::Parameter::name);
    if (!index) return make_error(index.error());
    return static_cast<ParameterId>(*index);
}

Result<CurveId> Controller::find_curve(std::string_view name) const {
    const Result<size_t> index = find_index_by_name(program_->curves, name, "curve", std::identity());
    if (!index) return make_error(index.error());
    return static_cast<CurveId>(*index);
}

Result<StateId> Controller::find_state(std::string_view name, size_t layer_index) const {
    if (layer_index >= get_layer_count()) {
        return format_error(ErrorCode::not_found, "layer_index is {}; expected less than {}", layer_index,
                            get_layer_count());
    }
    // In a transition "/" is the layer's entry, which is not a state.
    if (name == "/") return make_error(ErrorCode::not_found, "there is no state \"/\"");
    detail::StateNameTable names;
    const std::vector<detail::State>& states = program_->layers[layer_index].states;
    for (detail::Index index = 0; index < states.size(); ++index)
        names.add(states[index].path, {TransitionTarget::Kind::state, index});
    const Result<TransitionTarget> target = names.find(name, "");
    if (!target) return make_error(target.error());
    return StateId{static_cast<uint32_t>(layer_index), target->index};
}

std::span<const spec::Parameter> Controller::get_parameters() const {
    return program_->parameters;
}

spec::Type Controller::get_parameter_type(ParameterId parameter) const {
    const auto index = static_cast<size_t>(parameter);
    detail::check_precondition(index < program_->parameters.size(),
                               "Controller::get_parameter_type: parameter is {}; expected less than {}", index,
                               program_->parameters.size());
    return program_->parameters[index].type;
}

std::span<const std::string> Controller::get_curve_names() const {
    return program_->curves;
}

size_t Controller::get_layer_count() const {
    return program_->layers.size();
}

std::string_view Controller::get_layer_name(size_t layer_index) const {
    return layer_index < get_layer_count() ? program_->layers[layer_index].name : std::string_view();
}

size_t Controller::get_state_count(size_t layer_index) const {
    return layer_index < get_layer_count() ? program_->layers[layer_index].states.size() : 0;
}

std::string_view Controller::get_state_path(StateId state) const {
    if (state.state >= get_state_count(state.layer)) return "";
    return program_->layers[state.layer].states[state.state].path;
}

StateGraph Controller::make_state_graph(size_t layer_index) const {
    if (layer_index >= get_layer_count()) return {};
    const detail::Layer& layer = program_->layers[layer_index];
    StateGraph graph{.any_state = list_transitions(layer.any_state, get_parameters())};
    for (const detail::State& state : layer.states)
        graph.states.push_back({state.path, list_transitions(state.transitions, get_parameters())});
    for (const detail::Machine& machine : layer.machines) {
        graph.machines.push_back({machine.path, list_transitions(machine.entries, get_parameters()), machine.initial,
                                  list_transitions(machine.exits, get_parameters())});
    }
    return graph;
}

size_t Controller::get_clip_count() const {
    return program_->clips.size();
}

std::string_view Controller::get_clip_name(size_t clip_index) const {
    return clip_index < get_clip_count() ? program_->clips[clip_index].name : std::string_view();
}

const ClipTiming* Controller::get_clip_timing(size_t clip_index) const {
    return clip_index < get_clip_count() ? &program_->clips[clip_index].timing : nullptr;
}

}  // namespace kineo

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/animator/spec.h"
#include "kineo/core/clip_timing.h"
#include "kineo/core/result.h"

namespace kineo {

struct Character;
struct Flipbook;
namespace detail {
struct Program;
}

/// An index into `Controller::get_parameters`. It is valid only for the controller that returned it.
enum class ParameterId : uint32_t {};
/// An index into `Controller::get_curve_names`. It is valid only for the controller that returned it.
enum class CurveId : uint32_t {};
/// Identifies a state of a controller. It is valid only for the controller that returned it.
struct StateId {
    /// Less than `Controller::get_layer_count`.
    uint32_t layer = 0;
    /// Less than `Controller::get_state_count` of the layer.
    uint32_t state = 0;
};

/// The destination of a transition: a state, or the entry or exit of a state machine in the same layer.
struct TransitionTarget {
    enum class Kind : uint8_t { state, entry, exit };

    Kind kind = Kind::state;
    /// An index into `StateGraph::states` for `Kind::state`, and otherwise into `StateGraph::machines`.
    uint32_t index = 0;
};

/// The states, state machines and transitions of one controller layer, with each destination resolved to an index.
struct StateGraph {
    struct Transition {
        TransitionTarget target;
        /// All of them must pass for the transition to fire.
        std::vector<spec::Condition> conditions;
        /// The time at which the transition fires, in cycles of the source state. If empty, it fires at any time.
        std::optional<double> exit_time;
    };
    struct State {
        /// The names of the enclosing sub-machines and of the state, such as "Air/Fall".
        std::string path;
        /// In order of priority.
        std::vector<Transition> transitions;
    };
    struct Machine {
        /// The names of the enclosing sub-machines and of this one. Empty for the layer's root machine.
        std::string path;
        /// Tested in order when the machine is entered.
        std::vector<Transition> entries;
        /// The destination if none of `entries` passes.
        TransitionTarget default_target;
        /// Tested in order when the machine's exit is reached.
        std::vector<Transition> exits;
    };

    /// Indexed by `StateId::state`.
    std::vector<State> states;
    /// The first is the layer's root machine.
    std::vector<Machine> machines;
    /// The transitions that may fire from every state, in order of priority.
    std::vector<Transition> any_state;
};

/// Layers of state machines, bound to the clips of one character or flipbook. One spec can be bound to any number of
/// assets. A controller is immutable; copies share their data, and threads may share it. The spans, views and pointers
/// that it returns stay valid while any copy exists.
class Controller {
public:
    /// Compiles `spec` against the clips and joints of `character`. An error names the layer, the state or transition,
    /// and the cause.
    static Result<Controller> create(const spec::Controller& spec, const Character& character);
    /// Compiles `spec` against the clips of `flipbook`. Masked and additive layers run, but do not select the sprite.
    static Result<Controller> create(const spec::Controller& spec, const Flipbook& flipbook);
    /// Compiles `spec` without an asset, for state logic, events and curves alone. A clip lasts 1 second unless
    /// `spec.clips` gives its duration.
    static Result<Controller> create(const spec::Controller& spec);

    /// Succeeds if the controller was created for `character`, another load of it or an outfit of it. Clips may have
    /// been appended. Otherwise fails with `ErrorCode::invalid_argument`.
    Result<void> check_compatible(const Character& character) const;
    /// Succeeds if the controller was created for `flipbook` or another load of it. Clips may have been appended.
    /// Otherwise fails with `ErrorCode::invalid_argument`.
    Result<void> check_compatible(const Flipbook& flipbook) const;

    /// Returns the id of the parameter called `name`, or `ErrorCode::not_found`.
    Result<ParameterId> parameter(std::string_view name) const;
    /// Returns the id of the curve called `name`, or `ErrorCode::not_found`.
    Result<CurveId> find_curve(std::string_view name) const;
    /// Returns the id of a state of layer `layer_index`. `name` is its path, such as "Air/Fall", or a name that no
    /// other state of the layer has. Fails with `ErrorCode::not_found` if there is no such state or layer.
    Result<StateId> find_state(std::string_view name, size_t layer_index = 0) const;

    /// Returns the name, type and initial value of each parameter, indexed by `ParameterId`.
    std::span<const spec::Parameter> get_parameters() const;
    /// Returns the type of `parameter`. Aborts if `parameter` is out of range.
    spec::Type get_parameter_type(ParameterId parameter) const;
    /// Returns the name of each curve, indexed by `CurveId`.
    std::span<const std::string> get_curve_names() const;

    /// Returns the number of layers, which is at least 1.
    size_t get_layer_count() const;
    /// Returns the name of a layer, or an empty string if `layer_index` is out of range.
    std::string_view get_layer_name(size_t layer_index) const;
    /// Returns the number of states in a layer and its sub-machines, or 0 if `layer_index` is out of range.
    size_t get_state_count(size_t layer_index = 0) const;
    /// Returns the path of `state`, such as "Air/Fall", or an empty string if `state` is out of range. The path is
    /// followed by a null character.
    std::string_view get_state_path(StateId state) const;
    /// Returns the states and transitions of a layer, or an empty graph if `layer_index` is out of range. Allocates.
    StateGraph make_state_graph(size_t layer_index = 0) const;

    /// Returns the number of clips: those of the character or flipbook, in order, then those that only the spec has.
    size_t get_clip_count() const;
    /// Returns the name of a clip, or an empty string if `clip_index` is not less than `get_clip_count()`.
    std::string_view get_clip_name(size_t clip_index) const;
    /// Returns the timing of a clip, including the wrap mode and events that the spec gives it, or null if
    /// `clip_index` is not less than `get_clip_count()`.
    const ClipTiming* get_clip_timing(size_t clip_index) const;

private:
    friend class Animator;
    friend class Crowd;
    explicit Controller(detail::Program&& program);
    explicit Controller(std::shared_ptr<const detail::Program> program) : program_(std::move(program)) {}

    std::shared_ptr<const detail::Program> program_;
};

}  // namespace kineo

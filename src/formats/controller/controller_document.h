#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "document/data_binding.h"
#include "kineo/formats/controller.h"

// A controller file as plain data, in the shape of its JSON. controller_schema.cpp describes each field.
namespace kineo::formats {

using document::Named;

struct TypedParameterDesc {
    spec::Type type = spec::Parameter().type;
    std::variant<double, bool> initial = spec::Parameter().initial;
};

/// The initial value of a float or a bool parameter, or any parameter.
using ParameterDesc = std::variant<float, bool, TypedParameterDesc>;

/// An expression such as "grounded && speed > 0.1", or one test.
using ConditionDesc = std::variant<std::string, spec::Condition>;

/// A transition, or a machine's entry or exit route, which uses only `to`, `exit` and `conditions`.
struct TransitionDesc {
    std::string to;
    bool exit = false;
    std::vector<ConditionDesc> conditions;
    double duration = spec::Transition().duration;
    std::optional<double> duration_cycles;
    std::optional<double> exit_time;
    double offset = spec::Transition().offset;
    spec::Interruption interruption = spec::Transition().interruption;
    bool ordered = spec::Transition().ordered;
    bool to_self = spec::Transition().to_self;
};

/// The exit time of a transition that has neither an exit time nor conditions.
inline constexpr double unconditional_exit_time = 1;

/// `spec::Blend` minus 1, since a tree cannot be `Blend::none`.
enum class TreeKind : uint8_t {};

/// A child's position in a linear or a 2D blend tree.
using TreePositionDesc = std::variant<float, Vec2>;
/// A child's position, or the name of its weight parameter in a direct tree.
using ChildPlacementDesc = std::variant<TreePositionDesc, std::string>;

struct MotionDesc {
    std::optional<std::string> clip;
    std::optional<std::vector<std::string>> blend_parameters;
    std::optional<TreeKind> kind;
    bool normalize = spec::Motion().normalise;
    /// Placements by clip name, or motions.
    std::optional<std::variant<std::vector<Named<ChildPlacementDesc>>, std::vector<MotionDesc>>> children;

    std::optional<TreePositionDesc> position;
    std::optional<std::string> weight_parameter;
    double speed = spec::Motion().speed;
    double cycle_offset = spec::Motion().cycle_offset;
};

struct StateDesc {
    /// The motion whose keys are the state's own.
    MotionDesc inline_motion;
    /// Replaces `inline_motion`, and can have its own speed and cycle offset.
    std::optional<MotionDesc> motion;
    std::optional<MotionDesc> timing_motion;
    std::vector<TransitionDesc> transitions;
    double speed = spec::State().speed;
    double cycle_offset = spec::State().cycle_offset;
    std::string speed_parameter;
    std::string time_parameter;
    std::optional<Wrap> wrap;
};

struct MachineDesc {
    std::vector<Named<std::variant<MachineDesc, StateDesc>>> states;
    std::optional<std::string> initial;
    std::vector<TransitionDesc> entries;
    std::vector<TransitionDesc> any_state;
    std::vector<TransitionDesc> exits;
};

struct LayerDesc {
    MachineDesc machine;
    /// All of the layer but its name and its machine.
    spec::Layer settings;
};

struct ClipDesc {
    /// All of the clip but its name, its events and its curves.
    spec::Clip settings;
    /// Times by event name, or a list that keeps the order of events with different names.
    std::variant<std::vector<Named<std::vector<double>>>, std::vector<Event>> events;
    /// Each curve is a list of [seconds, value], or a constant.
    std::vector<Named<std::variant<std::vector<std::vector<double>>, float>>> curves;
};

struct ControllerDocument {
    static constexpr std::string_view base_layer_name = "base";

    std::vector<Named<ParameterDesc>> parameters;
    MachineDesc base_machine;
    std::optional<std::vector<Named<LayerDesc>>> layers;
    std::vector<Named<ClipDesc>> clips;
};

/// Returns the blend type of a tree that has `parameter_count` parameters, from 0 to 2, and no "kind".
constexpr spec::Blend get_default_blend(size_t parameter_count) {
    if (parameter_count == 0) return spec::Blend::direct;
    return parameter_count == 1 ? spec::Blend::linear : spec::Blend::freeform_cartesian;
}

/// Converts `file` to a specification, with its clip names resolved by `binding`. Errors are thrown by `locator`.
ControllerFile build_controller_spec(const ControllerDocument& file, const ClipBinding& binding,
                                     const document::ErrorLocator& locator);

}  // namespace kineo::formats

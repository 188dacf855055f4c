#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kineo/core/events.h"
#include "kineo/core/playhead.h"
#include "kineo/core/vector.h"

/// A controller as plain data, in which every reference is a name. `Controller::create` validates and compiles it.
namespace kineo::spec {

/// The maximum magnitude of a speed, offset, threshold or duration in a spec.
inline constexpr double max_spec_value = 1e6;

/// The type of a parameter. A trigger is a bool that is cleared when a transition consumes it.
enum class Type : uint8_t { number, integer, boolean, trigger };

/// A named input of a controller, with the value that it has until it is first set.
struct Parameter {
    std::string name;
    Type type = Type::number;
    double initial = 0;
};

/// How a condition tests its parameter. Bools take `is_true` or `is_false`, triggers take `is_true`, and numbers and
/// integers take the comparisons.
enum class Test : uint8_t { is_true, is_false, greater, less, equals, not_equal };

/// A test of the parameter called `parameter`. `value` is the right-hand side of a comparison, within plus or minus
/// 2^31.
struct Condition {
    std::string parameter;
    Test test = Test::is_true;
    double value = 0;
};

/// Which states' transitions may interrupt a running transition, in order of priority. Any State transitions always
/// may.
enum class Interruption : uint8_t { none, source, destination, source_then_destination, destination_then_source };

/// A rule for leaving a state or routing an entry or exit. A transition from a state needs a condition or an exit time.
struct Transition {
    /// The destination state or sub-machine: the name of a sibling of the source, a path such as "Air/Fall", or any
    /// name that is unique in the layer. A path that starts with "/" is relative to the root machine, and "/" alone is
    /// the layer's entry. An empty string is the exit of the machine that contains the source.
    std::string to;
    /// All conditions must pass for the transition to fire.
    std::vector<Condition> conditions;
    /// The length of the cross-fade, from 0 to 1e6 seconds.
    double duration = 0;
    /// Makes `duration` a fraction of the source state's length.
    bool duration_is_fraction = false;
    /// If set, the transition fires only at the moment when the source has played this many cycles. A value up to 1
    /// recurs in each loop.
    std::optional<double> exit_time;
    /// The start time of the destination, in its cycles.
    double offset = 0;
    Interruption interruption = Interruption::none;
    /// Whether only transitions listed before this one may interrupt it.
    bool ordered = true;
    /// Whether a transition from Any State may restart the state that is playing.
    bool to_self = false;
};

/// The algorithm that weights the children of a blend tree. `none` makes the motion a single clip.
enum class Blend : uint8_t { none, linear, simple_directional, freeform_directional, freeform_cartesian, direct };

/// Returns whether `blend` is a 2D blend, which reads two parameters.
constexpr bool is_planar(Blend blend) {
    return blend != Blend::none && blend != Blend::linear && blend != Blend::direct;
}

/// A clip, a blend tree of motions that share one phase, or an empty motion.
struct Motion {
    /// The name of the clip, for `Blend::none`. An empty name plays nothing.
    std::string clip;
    /// The position in the parent's blend space. A linear tree reads only x, the threshold.
    Vec2 position{0};
    /// If the parent is a direct tree, the name of the parameter that is this motion's weight.
    std::string weight;
    /// Multiplies time. A negative speed plays backwards.
    double speed = 1;
    /// Added to the phase, in cycles.
    double cycle_offset = 0;

    Blend blend = Blend::none;
    /// The names of the tree's parameters: `x` for a linear tree, and `x` and `y` for a 2D tree.
    std::string x;
    std::string y;
    /// Whether a direct tree's weights are scaled to sum to 1.
    bool normalise = false;
    std::vector<Motion> children;
};

/// A node of a state machine: a motion, its playback settings and the transitions that leave it.
struct State {
    std::string name;
    Motion motion;
    /// In order of priority.
    std::vector<Transition> transitions;
    /// Multiplies time. A negative speed plays backwards.
    double speed = 1;
    /// The start time, in cycles. Unlike a transition's `offset`, it does not count towards exit times.
    double cycle_offset = 0;
    /// If not empty, the name of a parameter that multiplies `speed`.
    std::string speed_parameter;
    /// If not empty, the name of a parameter that sets the position in cycles, instead of elapsed time.
    std::string time_parameter;
    /// If empty, each clip uses its own wrap mode.
    std::optional<Wrap> wrap;
    /// If set, a cycle of the state lasts as long as a cycle of this motion under the current parameters. This motion
    /// is not sampled.
    std::optional<Motion> timing_motion;
};

/// A state machine, which may contain sub-machines.
struct Machine {
    std::string name;
    std::vector<State> states;
    std::vector<Machine> machines;
    /// When the machine is entered, the first of these whose conditions pass selects the destination. If none passes,
    /// the destination is `initial`, or the first state if that is empty.
    std::vector<Transition> entries;
    std::string initial;
    /// Transitions that may fire from every state of the layer.
    std::vector<Transition> any_state;
    /// When the machine's exit is reached, the first of these whose conditions pass selects the destination. If none
    /// passes, the parent machine is entered again.
    std::vector<Transition> exits;
};

/// A state machine whose output is blended over that of the preceding layers.
struct Layer {
    std::string name;
    Machine machine;
    /// From 0 to 1. The first layer's weight is always 1.
    double weight = 1;
    /// If not empty, the name of a parameter that multiplies `weight`.
    std::string weight_parameter;
    /// Whether the layer adds its clips' differences from their reference poses, instead of overriding the preceding
    /// layers.
    bool additive = false;
    /// The joints, with their descendants, and the morphs that the layer affects. Empty means all. A prefix such as
    /// "mixamorig:" may be omitted.
    std::vector<std::string> mask;
    /// The joints, with their descendants, and the morphs to exclude from `mask`. A joint's nearest listed ancestor
    /// decides.
    std::vector<std::string> except;
    /// Whether each clip of an override layer replaces only the rotations, translations, scales and morph weights for
    /// which it has keys. Otherwise it replaces everything in the mask.
    bool animated_only = false;
};

/// A value that changes over a clip, interpolated linearly between keys, which must be sorted by time.
struct Curve {
    struct Key {
        double seconds = 0;
        float value = 0;
    };

    /// A morph's name drives that morph. Effect parameters and your own code read curves by name too.
    std::string name;
    std::vector<Key> keys;
};

/// Additions to one of the character's or flipbook's clips.
struct Clip {
    std::string name;
    /// In seconds. Used only if the character or flipbook has no such clip, in which case only the events and curves
    /// play.
    std::optional<double> duration;
    /// If set, overrides the clip's wrap mode.
    std::optional<Wrap> wrap;
    std::vector<Event> events;
    std::vector<Curve> curves;
    /// The clip whose pose at `reference_seconds` an additive layer subtracts. If empty, this clip.
    std::string reference;
    double reference_seconds = 0;
};

struct Controller {
    std::vector<Parameter> parameters;
    /// From 1 to `limits::max_layer_count` layers, applied in order.
    std::vector<Layer> layers;
    std::vector<Clip> clips;
};

}  // namespace kineo::spec

#include "document/schema_builder.h"
#include "formats/controller/controller_document.h"
#include "support/checks.h"

namespace kineo::formats {
namespace {

using namespace document;

/// Holds the schemas that several objects share, or that are recursive.
class ControllerSchemaBuilder {
public:
    const Schema& build_root() const {
        const ControllerDocument file;
        ObjectBuilder builder(file, "controller");
        builder.add_root_fields();
        builder.add_field("parameters", file.parameters, make_map(build_parameter()),
                          "The inputs by name: a float's or a bool's initial value, a type, or an object with both.");
        add_machine_fields(file.base_machine, /*requires_states=*/false, builder);
        builder.add_field("layers", file.layers, make_map(build_layer()),
                          "The layers by name, which are applied in order after the top-level states.");
        builder.add_field("clips", file.clips, make_map(build_clip(), Role::clip_name),
                          "Additions to the clips of the character or the flipbook, by clip name.");
        define_state_variant();
        return builder.get_schema();
    }

private:
    const Schema& build_parameter() const {
        const TypedParameterDesc parameter;
        ObjectBuilder builder(parameter, "parameter");
        builder.get_schema().shorthand_key =
            builder
                .add_required_field("type", parameter.type, make_choice({"float", "int", "bool", "trigger"}),
                                    "The type. A trigger is a bool that a transition clears when it uses it.")
                .key;
        builder.add_field("initial", parameter.initial, make_variant({&number_, &boolean_}), "The initial value.");
        return make_variant({&float_, &boolean_, &builder.get_schema()});
    }

    const Schema& build_conditions() const {
        const spec::Condition condition;
        ObjectBuilder builder(condition, "condition");
        builder.add_required_field("parameter", condition.parameter, parameter_name_, "The parameter to test.");
        builder.add_field("test", condition.test,
                          make_choice({"is_true", "is_false", "greater", "less", "equals", "not_equal"}), "The test.");
        builder.add_field("value", condition.value, float_, "The value to compare the parameter with.");
        return make_one_or_many(make_variant({&make_string(), &builder.get_schema()}));
    }

    void add_route_fields(const TransitionDesc& route, ObjectBuilder& builder) const {
        builder.add_note_field();
        builder.get_schema().shorthand_key =
            builder
                .add_field("to", route.to, make_string(), R"(The destination: a name, or a path such as "Air/Fall".)")
                .key;
        builder.add_field("exit", route.exit, boolean_,
                          "Whether the destination is the exit of the enclosing machine.");
        builder.add_field("when", route.conditions, conditions_,
                          R"(Conditions that must all hold, such as "grounded && speed > 0.1".)");
    }

    const Schema& build_routes() const {
        const TransitionDesc route;
        ObjectBuilder builder(route, "route");
        add_route_fields(route, builder);
        return make_one_or_many(builder.get_schema());
    }

    const Schema& build_transitions() const {
        const TransitionDesc transition;
        ObjectBuilder builder(transition, "transition");
        add_route_fields(transition, builder);
        const std::string_view duration_key =
            builder
                .add_field("duration", transition.duration, make_number(0, spec::max_spec_value, "s"),
                           "The duration of the cross-fade.")
                .key;
        builder
            .add_field("duration_cycles", transition.duration_cycles, nonnegative_cycles_,
                       "The duration of the cross-fade, in cycles of the source state.")
            .conflicting_key = duration_key;
        builder.add_field("exit_time", transition.exit_time, nonnegative_cycles_,
                          "The time of the source state at which the transition can fire. Without conditions, the "
                          "default is the end of the first cycle.");
        builder.add_field("offset", transition.offset, nonnegative_cycles_,
                          "The time at which the destination state starts.");
        builder.add_field(
            "interruption", transition.interruption,
            make_choice({"none", "source", "destination", "source_then_destination", "destination_then_source"}),
            "The states whose transitions can interrupt this one.");
        builder.add_field("ordered", transition.ordered, boolean_,
                          "Whether only transitions listed before this one can interrupt it.");
        builder.add_field("to_self", transition.to_self, boolean_,
                          "Whether a transition from any state can restart the current state.");
        return make_one_or_many(builder.get_schema());
    }

    /// Adds the keys that a state, a tree's child and a nested motion have in common. Returns the key of the clip.
    std::string_view add_motion_fields(const MotionDesc& motion, ObjectBuilder& builder) const {
        const std::string_view clip_key =
            builder
                .add_field("clip", motion.clip, clip_name_,
                           "The clip to play; an empty string plays nothing. A state's default is its own name.")
                .key;
        builder
            .add_field("blend", motion.blend_parameters, make_one_or_many(parameter_name_, 0, 2),
                       "The one or two parameters of a blend tree.")
            .conflicting_key = clip_key;
        builder
            .add_field(
                "kind", motion.kind,
                make_choice({"linear", "simple_directional", "freeform_directional", "freeform_cartesian", "direct"}),
                "The type of a blend tree. The default is linear with one parameter, and freeform_cartesian "
                "with two.")
            .conflicting_key = clip_key;
        builder
            .add_field("children", motion.children, children_,
                       "The children of a blend tree: positions or weight parameters by clip name, or a list of "
                       "motions.")
            .conflicting_key = clip_key;
        builder.add_field("normalise", motion.normalize, boolean_,
                          "Whether the weights of a direct tree are scaled to sum to 1.");
        return clip_key;
    }

    void add_nested_motion_fields(const MotionDesc& motion, ObjectBuilder& builder) const {
        add_motion_fields(motion, builder);
        builder.add_field("speed", motion.speed, number_, "The playback rate. A negative rate plays in reverse.");
        builder.add_field("cycle_offset", motion.cycle_offset, cycles_, "The offset of the motion's phase.");
    }

    void define_children_variant() const {
        const Schema& position = make_variant({&float_, &make_array(float_, 2, 2)});
        const MotionDesc child;
        ObjectBuilder builder(child, "child");
        builder.add_field("at", child.position, position, "The threshold in a linear tree, or [x, y] in a 2D tree.");
        builder.add_field("weight", child.weight_parameter, parameter_name_, "The weight parameter in a direct tree.");
        add_nested_motion_fields(child, builder);
        children_.alternatives = {&make_map(make_variant({&position, &parameter_name_}), Role::clip_name),
                                  &make_array(builder.get_schema())};
    }

    const Schema& build_state() const {
        define_children_variant();
        const MotionDesc motion;
        ObjectBuilder motion_builder(motion, "motion");
        add_nested_motion_fields(motion, motion_builder);

        const StateDesc state;
        ObjectBuilder builder(state, "state");
        builder.add_note_field();
        builder.get_schema().shorthand_key = add_motion_fields(state.inline_motion, builder);
        builder.add_field("motion", state.motion, motion_builder.get_schema(),
                          "The clip or blend tree as an object, which can have its own speed and cycle offset.");
        builder.add_field("timing_motion", state.timing_motion, motion_builder.get_schema(),
                          "A motion that is not displayed, whose cycle duration the state adopts.");
        builder.add_field("speed", state.speed, make_number(-spec::max_spec_value, spec::max_spec_value),
                          "The playback rate of the state.");
        builder.add_field("cycle_offset", state.cycle_offset,
                          make_number(-spec::max_spec_value, spec::max_spec_value, "cycles"),
                          "The phase at which the state starts.");
        builder.add_field("speed_parameter", state.speed_parameter, parameter_name_,
                          "A parameter that multiplies the rate.");
        builder.add_field("time_parameter", state.time_parameter, parameter_name_, "A parameter that sets the phase.");
        builder.add_field("wrap", state.wrap, make_wrap_choice(), "The wrap mode. The default is each clip's own.");
        builder.add_field(transitions_key, state.transitions, transitions_, "The outgoing transitions, by priority.");
        return builder.get_schema();
    }

    void add_machine_fields(const MachineDesc& machine, bool requires_states, ObjectBuilder& builder) const {
        Schema& states = make_map(state_variant_);
        states.min_count = 1;
        builder.add_field(states_key, machine.states, states, "The states and sub-machines by name.").is_required =
            requires_states;
        builder.add_field("initial", machine.initial, make_string(), "The state to enter. The default is the first.");
        builder.add_field("entries", machine.entries, routes_, "Conditional alternatives to the initial state.");
        builder.add_field("any_state", machine.any_state, transitions_, "Transitions from every state of the layer.");
    }

    void define_state_variant() const {
        const MachineDesc machine;
        ObjectBuilder builder(machine, "machine");
        builder.add_note_field();
        add_machine_fields(machine, /*requires_states=*/true, builder);
        builder.add_field(transitions_key, machine.exits, routes_, "The routes from the machine's exit, by priority.");
        builder.get_schema().discriminator_key = states_key;
        state_variant_.alternatives = {&builder.get_schema(), &build_state()};
    }

    const Schema& build_layer() const {
        const LayerDesc layer;
        ObjectBuilder builder(layer, "layer");
        builder.add_note_field();
        const Schema& joint_names = make_one_or_many(make_string(Role::joint_name));
        builder.add_field("weight", layer.settings.weight, make_number(0, 1), "The weight of the layer.");
        builder.add_field("weight_parameter", layer.settings.weight_parameter, parameter_name_,
                          "A parameter that multiplies the weight.");
        builder.add_field("additive", layer.settings.additive, boolean_,
                          "Whether the layer adds its clips' differences from their reference poses.");
        builder.add_field(
            "mask", layer.settings.mask, joint_names,
            "The joints, with their descendants, and the morphs that the layer affects. The default is all.");
        builder.add_field("except", layer.settings.except, joint_names,
                          "The joints and morphs to remove from the mask.");
        builder.add_field("animated_only", layer.settings.animated_only, boolean_,
                          "Whether each clip overrides only the channels for which it has keys.");
        add_machine_fields(layer.machine, /*requires_states=*/true, builder);
        return builder.get_schema();
    }

    const Schema& build_events() const {
        const Event event;
        ObjectBuilder builder(event, "event");
        builder.add_required_field("name", event.name, make_string(), "The name of the event.");
        builder.add_required_field("time", event.seconds, seconds_, "The time of the event in the clip.");
        Schema& times_by_name = make_map(make_one_or_many(seconds_));
        times_by_name.accepts_null_elements = true;
        return make_variant({&times_by_name, &make_array(builder.get_schema())});
    }

    const Schema& build_clip() const {
        Schema& curves = make_map(make_variant({&make_array(make_array(float_, 2, 2)), &float_}));
        curves.accepts_null_elements = true;
        const ClipDesc clip;
        ObjectBuilder builder(clip, "clip");
        builder.add_note_field();
        builder.add_field("duration", clip.settings.duration, seconds_,
                          "The duration, if the target has no such clip.");
        builder.add_field("wrap", clip.settings.wrap, make_wrap_choice(),
                          "The wrap mode. The default is the clip's own.");
        builder.add_field("events", clip.events, build_events(), "Event times by name, or a list of events.");
        builder.add_field("curves", clip.curves, curves, "Curves by name: a constant, or keys as [seconds, value].");
        builder.add_field("reference", clip.settings.reference, clip_name_,
                          "The clip whose pose an additive layer subtracts. The default is this clip.");
        builder.add_field("reference_time", clip.settings.reference_seconds, seconds_,
                          "The time of the reference pose.");
        return builder.get_schema();
    }

    static constexpr std::string_view states_key = "states";
    static constexpr std::string_view transitions_key = "transitions";

    const Schema& boolean_ = make_boolean();
    const Schema& nonnegative_cycles_ = make_number(0, spec::max_spec_value, "cycles");
    // The ranges of these depend on the clips or on enclosing motions, so only `Controller::create` checks them.
    const Schema& number_ = make_number();
    const Schema& seconds_ = make_number(-unbounded, unbounded, "s");
    const Schema& cycles_ = make_number(-unbounded, unbounded, "cycles");
    const Schema& float_ = make_number(-max_magnitude, max_magnitude);
    const Schema& parameter_name_ = make_string(Role::parameter_name);
    const Schema& clip_name_ = make_string(Role::clip_name);
    const Schema& conditions_ = build_conditions();
    const Schema& routes_ = build_routes();
    const Schema& transitions_ = build_transitions();
    Schema& children_ = make_variant({});
    Schema& state_variant_ = make_variant({});
};

}  // namespace

const document::Schema& get_controller_schema() {
    static const Schema& schema = ControllerSchemaBuilder().build_root();
    return schema;
}

}  // namespace kineo::formats

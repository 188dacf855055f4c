#pragma once

#include "controller_harness.h"
#include "support/models.h"

// The character and controller of the files in saved_state_v1/. Changing a name here invalidates those files.
namespace kineo::test {

/// One-second looping clips "idle", "walk" and "run", which move along +Z at 0, 1.6 and 4.2 m/s.
inline Character make_v1_character() {
    source::Model model;
    model.add_joint("hips");
    for (const auto& [name, speed] : {std::pair("idle", 0.0f), {"walk", 1.6f}, {"run", 4.2f}}) {
        model.clips.push_back(
            {.name = name, .duration = 1, .wrap = Wrap::loop, .root_path = {Vec4(0), Vec4(0, 0, speed, 0)}});
    }
    return cook_or_throw(model);
}

/// Triggers a, b and c start a one-second fade to idle, walk and run. A second layer plays "walk" with weight x.
inline spec::Controller make_v1_spec() {
    spec::Machine machine;
    for (const auto& [name, trigger] : {std::pair("idle", "a"), {"walk", "b"}, {"run", "c"}}) {
        machine.states.push_back(make_state(name));
        machine.any_state.push_back(
            {.to = name, .conditions = {{trigger}}, .duration = 1, .ordered = false, .to_self = true});
    }
    spec::Controller spec = make_single_layer_spec(machine);
    spec.layers.push_back({.name = "upper", .machine = {.states = {make_state("walk")}}, .weight_parameter = "x"});
    return spec;
}

}  // namespace kineo::test

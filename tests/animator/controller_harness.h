#pragma once

#include <map>

#include "kineo/animator/animator.h"
#include "support/unwrap.h"

namespace kineo::test {

/// A state that plays the clip of its own name.
inline spec::State make_state(const std::string& name, std::vector<spec::Transition> transitions = {}) {
    return {.name = name, .motion = {name}, .transitions = std::move(transitions)};
}

/// One layer, with floats x and y, an int n, a bool on, and triggers a, b and c. Clips last a second unless described.
inline spec::Controller make_single_layer_spec(spec::Machine machine, std::vector<spec::Clip> clips = {}) {
    using enum spec::Type;
    return {{{"x"}, {"y"}, {"n", integer}, {"on", boolean}, {"a", trigger}, {"b", trigger}, {"c", trigger}},
            {{"base", std::move(machine)}},
            std::move(clips)};
}

template <class... Asset>
Controller create_controller(const spec::Controller& spec, const Asset&... asset) {
    return unwrap(Controller::create(spec, asset...));
}

inline std::vector<std::byte> save_state(const Animator& animator) {
    std::vector<std::byte> bytes(animator.state_size());
    animator.save(bytes);
    return bytes;
}

/// A running controller without an asset.
struct ControllerHarness {
    explicit ControllerHarness(const spec::Controller& spec)
        : controller(create_controller(spec)), animator(controller) {}

    /// Sets parameters, steps, and returns "state" or "state>next".
    std::string step(double seconds, const std::map<std::string, double>& parameters = {}) {
        for (const auto& [name, value] : parameters) animator.set(controller.parameter(name).value(), value);
        animator.advance(seconds, [&](const PassedEvent& passed) { events += passed.event.name; });
        const LayerStatus status = animator.status();
        return std::string(status.state) + (status.next ? ">" + std::string(*status.next) : "");
    }
    double get_clip_weight(std::string_view clip) const {
        double sum = 0;
        for (const WeightedClip& weighted_clip : animator.clips())
            sum += controller.get_clip_name(weighted_clip.clip) == clip ? weighted_clip.weight : 0;
        return sum;
    }

    Controller controller;
    Animator animator;
    std::string events;
};

}  // namespace kineo::test

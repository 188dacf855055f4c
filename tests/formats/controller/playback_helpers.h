#pragma once

#include <gmock/gmock.h>

#include "kineo/animator/animator.h"
#include "kineo/load/controller.h"
#include "support/unwrap.h"

namespace kineo::test {

using ParameterValues = std::vector<std::pair<std::string_view, double>>;

/// Sets the parameters and advances by `seconds`. Returns the layer's state, or "state>next" during a cross-fade.
inline std::string advance_and_get_state(Animator& animator, double seconds,
                                         const ParameterValues& parameter_values = {}, size_t layer = 0) {
    for (const auto& [name, value] : parameter_values) EXPECT_TRUE(animator.set(name, value)) << name;
    animator.advance(seconds);
    const LayerStatus status = animator.status(layer);
    return std::string(status.state) + (status.next ? ">" + std::string(*status.next) : "");
}

inline Animator make_animator(const ControllerFile& file) {
    return Animator(unwrap(Controller::create(file.spec)));
}

}  // namespace kineo::test

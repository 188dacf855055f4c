#pragma once

#include <functional>

#include "formats/fbx/animation/animated_property.h"

namespace kineo::formats::fbx {

/// What `fit_curve` gives for `to_parent_space(order.to_quaternion(angles))`, several times faster, for angles that are
/// plain cubics: these are most of the keys of most files. `to_parent_space` must be linear, as multiplying by constant
/// rotations is.
source::Curve<glm::dquat> fit_angles(const AnimatedProperty& angles, const EulerOrder& order,
                                     const std::function<glm::dquat(const glm::dquat&)>& to_parent_space,
                                     double duration, Budget& budget);

}  // namespace kineo::formats::fbx

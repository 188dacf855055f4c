#pragma once

#include <vector>

#include "kineo/skeletal/character.h"

namespace kineo {

/// Returns the model-space vertex positions of the mesh instances that are visible in `pose`, concatenated in order.
/// Allocates.
std::vector<Vec3> compute_visible_positions(const Character& character, const Pose& pose);

}  // namespace kineo

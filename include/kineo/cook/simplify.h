#pragma once

#include "kineo/skeletal/character.h"
#include "kineo/skeletal/simplified.h"

namespace kineo {

/// Returns up to six levels of detail for the meshes of `character`, from fine to coarse. Each has at most three
/// quarters of the triangles of the previous level. The result is empty if the meshes cannot be reduced, as for a cube.
std::vector<Simplified> simplify(const Character& character);

}  // namespace kineo

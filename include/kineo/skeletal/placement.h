#pragma once

#include <vector>

#include "kineo/skeletal/character.h"

namespace kineo {

/// Returns, for each mesh instance of `character`, an invertible matrix from mesh space to model space in the rest
/// pose. Effects are evaluated at those model-space positions. Allocates.
std::vector<Mat3x4> compute_rest_placements(const Character& character);

}  // namespace kineo

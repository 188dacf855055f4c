#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kineo/core/mesh.h"

namespace kineo::cooking {

/// Returns an order of the vertices in which each block of 16 uses few joints, since skinning time is proportional to
/// that number. Each vertex is given as its influences, sorted by binding.
std::vector<uint32_t> sort_vertices_by_joints(std::span<const std::span<const Influence>> vertices);

}  // namespace kineo::cooking

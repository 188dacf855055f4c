#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kineo/core/math.h"

namespace kineo::atlas {

/// Returns the top left corners at which boxes of `sizes` fit within `bin_size` without overlap, close to its top, or
/// `std::nullopt` if they do not all fit. Takes O(n log n) time.
std::optional<std::vector<glm::ivec2>> pack_boxes(std::span<const glm::ivec2> sizes, glm::ivec2 bin_size);

}  // namespace kineo::atlas

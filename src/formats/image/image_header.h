#pragma once

#include <cstddef>
#include <span>

#include "support/pixel_budget.h"

namespace kineo::formats {

/// Charges `budget` for the size that the image header declares, so that the limit is checked before decoding. An
/// unreadable header costs nothing; `read_image` reports it.
void reserve_image_budget(std::span<const std::byte> bytes, PixelBudget& budget);

}  // namespace kineo::formats

#pragma once

#include <cstdint>

#include "kineo/core/sprite.h"

// The pixel operations of atlas packing.
namespace kineo::atlas {

/// Copies `image` into `rect`, rotated 90 degrees clockwise if `rotated`, and repeats its edges `extrude` times.
void blit_image(const Image& image, const PixelRect& rect, bool rotated, int32_t extrude, Image& page);

/// Sets the RGB of each transparent pixel next to visible ones to their mean colour. Alpha stays 0.
void bleed_colors(Image& page);

}  // namespace kineo::atlas

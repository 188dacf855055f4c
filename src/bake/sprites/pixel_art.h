#pragma once

#include <span>

#include "kineo/bake/sprites.h"

namespace kineo::bake {

/// Throws if the palette or the color count of `style` is out of range.
void check_pixel_art(const PixelArt& style);

/// Makes each pixel of `frames` transparent or a color of one palette, and draws the outline.
void apply_pixel_art(const PixelArt& style, std::span<Image> frames);

}  // namespace kineo::bake

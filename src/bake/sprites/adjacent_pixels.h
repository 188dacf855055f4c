#pragma once

#include <array>

#include "kineo/core/image.h"

namespace kineo::bake {

/// Returns the four pixels that share an edge with (`x`, `y`). Those outside the image are transparent.
inline std::array<Rgba8, 4> get_adjacent_pixels(const Image& image, uint32_t x, uint32_t y) {
    const auto get_pixel = [&](uint32_t column, uint32_t row) {
        return column < image.width && row < image.height ? image.at(column, row) : Rgba8();
    };
    return {get_pixel(x - 1, y), get_pixel(x + 1, y), get_pixel(x, y - 1), get_pixel(x, y + 1)};
}

}  // namespace kineo::bake

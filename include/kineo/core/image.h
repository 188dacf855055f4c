#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace kineo {

/// One pixel: sRGB colour with straight (not premultiplied) alpha, each from 0 to 255.
struct Rgba8 {
    uint8_t r = 0, g = 0, b = 0, a = 0;

    bool operator==(const Rgba8&) const = default;
};

/// An RGBA image, stored in rows from the top left with no padding.
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Rgba8> pixels;

    Image() = default;
    /// Makes an image of `columns` by `rows` pixels, each set to `fill`.
    Image(uint32_t columns, uint32_t rows, Rgba8 fill = {})
        : width(columns), height(rows), pixels(size_t{columns} * rows, fill) {}

    bool empty() const { return pixels.empty(); }
    /// Returns whether `pixels` has exactly `width * height` elements.
    bool has_valid_size() const { return pixels.size() == size_t{width} * height; }
    /// Returns the pixel in column `x` and row `y`. The coordinates are not checked.
    Rgba8& at(uint32_t x, uint32_t y) { return pixels[size_t{y} * width + x]; }
    const Rgba8& at(uint32_t x, uint32_t y) const { return pixels[size_t{y} * width + x]; }
    /// Zeroes the colour of each pixel whose alpha is 0, so that images that look the same compare equal.
    void zero_transparent_pixels() {
        for (Rgba8& pixel : pixels) pixel = std::bit_cast<Rgba8>(pixel.a == 0 ? 0 : std::bit_cast<uint32_t>(pixel));
    }
    bool operator==(const Image&) const = default;
};

}  // namespace kineo

#pragma once

#include <cstdint>

#include "kineo/core/image.h"

namespace kineo::formats::aseprite {

/// The values are those of the file format.
enum class BlendMode : uint8_t {
    normal,
    multiply,
    screen,
    overlay,
    darken,
    lighten,
    color_dodge,
    color_burn,
    hard_light,
    soft_light,
    difference,
    exclusion,
    hue,
    saturation,
    color,
    luminosity,
    addition,
    subtract,
    divide,
};

/// The product of two fractions of 255, rounded as Aseprite does. `value` may be negative.
constexpr int multiply_unorm8(int value, int fraction) {
    const int product = value * fraction + 128;
    return (product + (product >> 8)) >> 8;
}

struct BlendSettings {
    BlendMode mode = BlendMode::normal;
    /// From 0 to 255.
    int opacity = 255;
    /// Whether the hue and saturation modes behave as before Aseprite 1.3.15, which skipped one of two equal channels.
    bool uses_legacy_saturation = false;
};

/// Composites `source` over `backdrop`, bit-identical to Aseprite.
Rgba8 blend_pixel(Rgba8 backdrop, Rgba8 source, const BlendSettings& settings);

}  // namespace kineo::formats::aseprite

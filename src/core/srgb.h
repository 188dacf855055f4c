#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <glm/gtc/color_space.hpp>

#include "kineo/core/math.h"

// Table-based conversion between 8-bit sRGB and linear values.
namespace kineo {

inline float from_srgb(uint8_t code) {
    static const auto table = [] {
        std::array<float, 256> values{};
        for (size_t index = 0; index < values.size(); ++index) {
            values[index] = glm::convertSRGBToLinear(Vec3(static_cast<float>(index) / 255)).x;
        }
        return values;
    }();
    return table[code];
}

/// Clamps `linear_value` to the range 0 to 1. NaN gives 0.
inline uint8_t to_srgb(float linear_value) {
    // Even near black, where codes are closest together, each code has several table entries.
    constexpr size_t max_index = (1 << 14) - 1;
    static const auto table = [] {
        std::array<uint8_t, max_index + 1> codes{};
        for (size_t index = 0; index <= max_index; ++index) {
            const Vec3 bin_center((static_cast<float>(index) + 0.5f) / max_index);
            codes[index] = static_cast<uint8_t>(std::lround(glm::convertLinearToSRGB(bin_center, 2.4f).x * 255));
        }
        return codes;
    }();
    return table[linear_value > 0 ? static_cast<size_t>(std::min(linear_value, 1.0f) * max_index) : 0];
}

}  // namespace kineo

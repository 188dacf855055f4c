#pragma once

#include "kineo/effect/effect.h"
#include "kineo/formats/effect.h"
#include "support/unwrap.h"

namespace kineo::test {

inline constexpr double thirty_days_seconds = 30 * 24 * 3600;

/// Compiles a graph's JSON, with `image` as its first texture.
inline Result<Effect> try_compile_effect(std::string_view json, const Image& image = {}) {
    return formats::read_effect(std::as_bytes(std::span(json))).and_then([&](EffectGraph graph) {
        if (!graph.textures.empty()) graph.textures[0].image = image;
        return Effect::create(std::move(graph));
    });
}

inline Effect compile_test_effect(std::string_view json, const Image& image = {}) {
    return unwrap(try_compile_effect(json, image));
}

inline EffectState make_effect_state(const Effect& effect, double seconds, std::span<const float> parameters = {}) {
    EffectState state(effect);
    state.update({.seconds = seconds}, parameters);
    return state;
}

/// Each of up to 25 cells is of one colour, far from its neighbours'.
inline Rgba8 get_cell_color(uint32_t cell) {
    return {static_cast<uint8_t>(cell * 10), static_cast<uint8_t>(cell % 2 * 255), static_cast<uint8_t>(cell % 3 * 120),
            255};
}

/// Cells of 4x4 texels; those from `frame_count` on are clear.
inline Image make_numbered_sheet(uint32_t column_count, uint32_t row_count, uint32_t frame_count) {
    Image sheet(column_count * 4, row_count * 4);
    for (uint32_t y = 0; y < sheet.height; ++y) {
        for (uint32_t x = 0; x < sheet.width; ++x) {
            if (const uint32_t cell = y / 4 * column_count + x / 4; cell < frame_count)
                sheet.at(x, y) = get_cell_color(cell);
        }
    }
    return sheet;
}

}  // namespace kineo::test

#include "art.h"

namespace kineo::art {
namespace {

/// Noise that repeats after `period` both ways.
float sample_tiling_noise(Vec2 position, int period) {
    const auto period_length = static_cast<float>(period);
    const float y = glm::mod(position.y, period_length);
    return glm::mix(sample_noise({position.x, y + period_length}, period), sample_noise({position.x, y}, period),
                    glm::smoothstep(0.0f, period_length, y));
}

/// Tongues that rise and tear off. `at` runs from -1 to 1 across and from 0 to 1 upwards; `phase` loops at 1.
Vec4 shade_flame(Vec2 position, float phase) {
    const auto sample_rising_noise = [&](float scale, int period) {
        const float vertical_offset = static_cast<float>(period) * (1 - phase);
        return sample_tiling_noise({(position.x + 2) * scale * 0.75f, position.y * scale + vertical_offset}, period) -
               0.5f;
    };
    const float x = position.x + 0.75f * position.y * sample_rising_noise(2.5f, 4);
    const float width = 0.72f * std::sqrt(glm::smoothstep(0.0f, 0.2f, position.y)) * (1 - 0.55f * position.y);
    const float body = 1 - x * x / std::max(width * width, 1e-4f) - 1.25f * position.y;
    const float heat =
        body + (0.25f + position.y) * (0.85f * sample_rising_noise(4.5f, 7) + 0.35f * sample_rising_noise(9, 13));
    const Vec4 rim = glm::mix(to_color(0xe8340c), to_color(0xff9418), glm::smoothstep(0.05f, 0.3f, heat));
    const Vec4 color = glm::mix(rim, to_color(0xfff2b0), glm::smoothstep(0.3f, 0.75f, heat));
    return {Vec3(color), glm::smoothstep(-0.05f, 0.12f, heat) * glm::smoothstep(1.0f, 0.9f, position.y)};
}

}  // namespace

Image make_flame_sheet() {
    const Vec2 size(80, 128);
    return generate_image(8 * 80, 3 * 128, [&](Vec2 pixel) {
        const Vec2 cell = glm::floor(pixel / size);
        const Vec2 cell_uv = glm::fract(pixel / size);
        return shade_flame({2 * cell_uv.x - 1, 1 - cell_uv.y}, (cell.y * 8 + cell.x) / 24);
    });
}

Image make_cloud_texture() {
    return generate_image(256, 256, [](Vec2 pixel) {
        float density = 0.5f;
        for (int period = 4; period <= 64; period *= 2) {
            const auto period_length = static_cast<float>(period);
            density += 2.6f / period_length * (sample_tiling_noise(pixel / 256.0f * period_length, period) - 0.5f);
        }
        return Vec4(Vec3(density), 1);
    });
}

}  // namespace kineo::art

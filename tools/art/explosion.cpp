#include <array>

#include "art.h"

namespace kineo::art {
namespace {

/// From smoke at 0 to white heat at 1.
Vec3 get_heat_color(float heat) {
    constexpr std::array colors{0x26212eU, 0x5a4d5cU, 0xa82a22U, 0xf2661cU, 0xffb938U, 0xfff6d0U, 0xfff6d0U};
    const float gradient_position = glm::clamp(heat, 0.0f, 1.0f) * 5;
    const auto lower_index = static_cast<size_t>(gradient_position);
    return glm::mix(to_color(colors[lower_index]), to_color(colors[lower_index + 1]), glm::fract(gradient_position));
}

/// Round puffs that burst out, cool, rise and crumble. `at` runs from -1 to 1, and `age` from 0 to 1.
Vec4 shade_fireball(Vec2 position, float age) {
    const float spread = 1 - std::exp(-7 * age);
    const float grain =
        0.65f * sample_noise(position * 6.0f + Vec2(20, 20 + 3 * age)) + 0.35f * sample_noise(position * 14.0f + 40.0f);
    Vec4 accumulated(0);
    for (int puff = 25; puff >= 0; --puff) {
        const float angle = 2.4f * static_cast<float>(puff);
        const float radial_fraction = std::sqrt(static_cast<float>(puff) / 25);
        const Vec2 center =
            0.56f * radial_fraction * spread * Vec2(std::cos(angle), std::sin(angle)) + Vec2(0, 0.1f - 0.25f * age);
        const float remaining_fraction = 1 - glm::smoothstep(0.35f + 0.3f * hash_to_unit(puff, 1), 0.96f, age);
        const float radius = (0.33f - 0.14f * radial_fraction + 0.05f * hash_to_unit(puff, 2)) * spread *
                             remaining_fraction * (0.8f + 0.4f * grain);
        const float depth = radius - glm::distance(position, center);
        if (depth <= 0) continue;
        const float bulge = std::sqrt(depth / radius);
        const float heat = (1.25f - 0.45f * radial_fraction) * std::exp(-5 * age * age) *
                           (0.5f + 0.5f * bulge + 0.3f * (grain - 0.5f));
        const float skylight = 0.08f + 0.1f * (center.y - position.y) / radius + 0.06f * bulge;
        accumulated =
            glm::mix(accumulated, Vec4(get_heat_color(std::max(heat, skylight)), 1), std::min(depth * 45, 1.0f));
    }
    return accumulated.a > 0 ? Vec4(Vec3(accumulated) / accumulated.a, accumulated.a) : accumulated;
}

}  // namespace

Image make_explosion_sheet() {
    constexpr uint32_t cell_size = 128;
    return generate_image(6 * cell_size, 4 * cell_size, [](Vec2 pixel) {
        const Vec2 cell = glm::floor(pixel / float{cell_size});
        return shade_fireball(glm::fract(pixel / float{cell_size}) * 2.0f - 1.0f, (cell.y * 6 + cell.x) / 23);
    });
}

}  // namespace kineo::art

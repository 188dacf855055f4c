#include "art.h"

namespace kineo::art {
namespace {

constexpr uint32_t layer_height = 144;

/// Noise with `period` of them in 320 pixels, after which it repeats.
float sample_horizon_noise(float x, int period, float seed) {
    return sample_noise({x / 320 * static_cast<float>(period), seed}, period);
}

Vec4 shade_sky(Vec2 position) {
    if (glm::distance(position, Vec2(176, 56)) < 15) return to_color(0xfff3c9);
    const float dither = glm::fract((std::floor(position.x) + std::floor(position.y)) / 2) * 0.6f;
    const float gradient = std::min(std::floor(position.y / 7 + dither) / 13, 1.0f);
    const Vec4 sky_color = gradient < 0.55f
                               ? glm::mix(to_color(0x47469a), to_color(0xe583a0), gradient / 0.55f)
                               : glm::mix(to_color(0xe583a0), to_color(0xffd79a), (gradient - 0.55f) / 0.45f);
    const float cloud = 0.7f * sample_noise(position / Vec2(46, 7)) + 0.3f * sample_noise(position / Vec2(12, 3)) -
                        std::abs(position.y - 34) / 130;
    const float halo = std::floor(std::max(4 - glm::distance(position, Vec2(176, 56)) / 9, 0.0f)) * 0.14f;
    return glm::mix(sky_color, to_color(0xffe2c4), halo + (cloud > 0.6f ? 0.4f : 0));
}

/// It repeats after 160 pixels.
Vec4 shade_mountains(Vec2 position) {
    Vec4 color(0);
    for (const Vec2 peak : {Vec2(20, 66), Vec2(118, 70), Vec2(68, 50)}) {
        const float x_offset = std::remainder(position.x - peak.x, 160.0f);
        const float y_offset = position.y - peak.y;
        if (y_offset < std::abs(x_offset) * 0.85f + 4 * sample_horizon_noise(position.x * 2, 26, 3)) continue;
        const bool is_lit = x_offset > (sample_noise({position.y / 5, peak.x}) - 0.4f) * y_offset * 0.6f;
        const bool is_snow = position.y < 62 + 10 * sample_horizon_noise(position.x * 2, 44, 5);
        const Vec4 snow = to_color(is_lit ? 0xffe9e0 : 0xc7aedc);
        const Vec4 rock = to_color(is_lit ? 0xa878ac : 0x7a62a4);
        color =
            is_snow ? snow : glm::mix(rock, to_color(0xe8a0a8), std::max(std::floor((position.y - 76) / 6), 0.0f) / 9);
    }
    return color;
}

Vec4 shade_forest(Vec2 position) {
    const auto get_hill_height = [](float x) { return 100 + 16 * sample_horizon_noise(x, 5, 7); };
    for (int tree = 0; tree < 40; ++tree) {
        const float x = static_cast<float>(tree) * 8 + 7 * hash_to_unit(tree, 3);
        const float y_offset = position.y - get_hill_height(x) + 5 + 17 * hash_to_unit(tree, 4);
        const float x_offset = std::remainder(position.x - x, 320.0f);
        if (position.y < get_hill_height(x) + 5 && y_offset > 0 &&
            std::abs(x_offset) < y_offset * 0.2f + glm::fract(y_offset / 4) * 1.5f) {
            return to_color(x_offset > 0.5f ? 0x4c5688 : 0x3c4274);
        }
    }
    if (position.y > 112 + 10 * sample_horizon_noise(position.x, 32, 9)) return to_color(0x2c4a5c);
    return position.y > get_hill_height(position.x) ? to_color(0x3c4274) : Vec4(0);
}

Vec4 shade_ground(Vec2 position) {
    const int x = static_cast<int>(position.x);
    if (position.y < 126 - 3 * std::pow(hash_to_unit(x, 8), 4.0f)) return Vec4(0);
    if (position.y < 128) return to_color(0x8fcb62);
    if (position.y < 130 + 4 * sample_horizon_noise(position.x, 80, 11)) return to_color(0x4a9455);
    if (position.y < 132 + 4 * sample_horizon_noise(position.x, 80, 11)) return to_color(0x3d2a3a);
    return to_color(sample_noise(position / Vec2(4, 2.5f), 80) > 0.76f ? 0x7d5450 : 0x573a44);
}

}  // namespace

std::vector<NamedImage> make_landscape_layers() {
    return {{"sky.png", generate_image(256, layer_height, shade_sky)},
            {"mountains.png", generate_image(160, layer_height, shade_mountains)},
            {"forest.png", generate_image(320, layer_height, shade_forest)},
            {"ground.png", generate_image(320, layer_height, shade_ground)}};
}

Image make_ripple_texture() {
    constexpr int cell_count = 6;
    return generate_image(256, 256, [](Vec2 pixel) {
        Vec2 position = pixel / 256.0f * float{cell_count};
        position += 0.12f * glm::sin(Vec2(position.y, position.x) * two_pi * 5.0f / float{cell_count});
        float proximity_sum = 0;
        float min_distance = 9;
        for (int index = 0; index < cell_count * cell_count; ++index) {
            const Vec2 offset = position - Vec2(index % cell_count, index / cell_count) -
                                Vec2(hash_to_unit(index, 5), hash_to_unit(index, 6)) * 0.8f;
            const float distance = glm::length(offset - float{cell_count} * glm::round(offset / float{cell_count}));
            proximity_sum += std::exp(-11 * distance);
            min_distance = std::min(min_distance, distance);
        }
        // 0 within a cell, and 1 where two are equally near.
        return Vec4(Vec3(proximity_sum * std::exp(11 * min_distance) - 1), 1);
    });
}

}  // namespace kineo::art

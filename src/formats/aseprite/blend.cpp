// The modes are those of the W3C's "Compositing and Blending Level 1", and three more. Where each step rounds, and in
// what order sums are taken, is part of the format.
#include "formats/aseprite/blend.h"

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>

namespace kineo::formats::aseprite {
namespace {

using Rgb = glm::ivec3;
using NormalizedRgb = glm::dvec3;

Rgb to_rgb(Rgba8 pixel) {
    return {pixel.r, pixel.g, pixel.b};
}

Rgba8 to_pixel(Rgb rgb, int alpha) {
    return {static_cast<uint8_t>(rgb.r), static_cast<uint8_t>(rgb.g), static_cast<uint8_t>(rgb.b),
            static_cast<uint8_t>(alpha)};
}

/// `numerator / denominator` as a fraction of 255, at most 255. 0 / 0 gives 0.
int divide_unorm8(int numerator, int denominator) {
    if (numerator == 0) return 0;
    return numerator >= denominator ? 255 : (numerator * 255 + denominator / 2) / denominator;
}

int blend_screen(int base, int layer) {
    return base + layer - multiply_unorm8(base, layer);
}

int blend_hard_light(int base, int layer) {
    return layer < 128 ? multiply_unorm8(base, 2 * layer) : blend_screen(base, 2 * layer - 255);
}

int blend_soft_light(double base, double layer) {
    const double curve_value = base <= 0.25 ? ((16 * base - 12) * base + 4) * base : std::sqrt(base);
    const double delta = layer <= 0.5 ? (2 * layer - 1) * base * (1 - base) : (2 * layer - 1) * (curve_value - base);
    return static_cast<int>(std::lround((base + delta) * 255));
}

int blend_channel(int base, int layer, BlendMode mode) {
    switch (mode) {
        case BlendMode::multiply:
            return multiply_unorm8(base, layer);
        case BlendMode::screen:
            return blend_screen(base, layer);
        case BlendMode::overlay:
            return blend_hard_light(layer, base);
        case BlendMode::darken:
            return std::min(base, layer);
        case BlendMode::lighten:
            return std::max(base, layer);
        case BlendMode::color_dodge:
            return divide_unorm8(base, 255 - layer);
        case BlendMode::color_burn:
            return 255 - divide_unorm8(255 - base, layer);
        case BlendMode::hard_light:
            return blend_hard_light(base, layer);
        case BlendMode::soft_light:
            return blend_soft_light(base / 255.0, layer / 255.0);
        case BlendMode::difference:
            return std::abs(base - layer);
        case BlendMode::exclusion:
            return base + layer - 2 * multiply_unorm8(base, layer);
        case BlendMode::addition:
            return std::min(base + layer, 255);
        case BlendMode::subtract:
            return std::max(base - layer, 0);
        case BlendMode::divide:
            return divide_unorm8(base, layer);
        default:
            return layer;
    }
}

double get_min_channel(NormalizedRgb color) {
    return std::min({color.r, color.g, color.b});
}

double get_max_channel(NormalizedRgb color) {
    return std::max({color.r, color.g, color.b});
}

double compute_luminosity(NormalizedRgb color) {
    return 0.3 * color.r + 0.59 * color.g + 0.11 * color.b;
}

NormalizedRgb set_luminosity(NormalizedRgb color, NormalizedRgb reference) {
    color += compute_luminosity(reference) - compute_luminosity(color);
    const double gray = compute_luminosity(color);
    const double min_channel = get_min_channel(color);
    const double max_channel = get_max_channel(color);
    if (min_channel < 0) color = gray + (color - gray) * gray / (gray - min_channel);
    if (max_channel > 1) color = gray + (color - gray) * (1 - gray) / (max_channel - gray);
    return color;
}

NormalizedRgb set_saturation(NormalizedRgb color, NormalizedRgb reference, bool uses_legacy_saturation) {
    const double saturation = get_max_channel(reference) - get_min_channel(reference);
    const double range = get_max_channel(color) - get_min_channel(color);
    NormalizedRgb result = range > 0 ? (color - get_min_channel(color)) * saturation / range : NormalizedRgb(0);
    if (!uses_legacy_saturation) return result;

    const int max_channel_index = color.b == get_max_channel(color) ? 2 : static_cast<int>(color.g >= color.r);
    if (range > 0) result[max_channel_index] = saturation;
    if (color.r == color.g && color.g <= color.b) result.r = color.r;
    if (color.g == color.b && color.b < color.r) result.g = color.g;
    return result;
}

NormalizedRgb blend_nonseparable(NormalizedRgb base, NormalizedRgb layer, const BlendSettings& settings) {
    const auto [mode, opacity, is_legacy] = settings;
    if (mode == BlendMode::hue) return set_luminosity(set_saturation(layer, base, is_legacy), base);
    if (mode == BlendMode::saturation) return set_luminosity(set_saturation(base, layer, is_legacy), base);
    return mode == BlendMode::color ? set_luminosity(layer, base) : set_luminosity(base, layer);
}

/// The mode's result for two opaque colours.
Rgb blend_rgb(Rgb base, Rgb layer, const BlendSettings& settings) {
    const BlendMode mode = settings.mode;
    if (mode >= BlendMode::hue && mode <= BlendMode::luminosity) {
        return {255.0 * blend_nonseparable(NormalizedRgb(base) / 255.0, NormalizedRgb(layer) / 255.0, settings)};
    }
    return {blend_channel(base.r, layer.r, mode), blend_channel(base.g, layer.g, mode),
            blend_channel(base.b, layer.b, mode)};
}

Rgb lerp_unorm8(Rgb from, Rgb to, int fraction) {
    const Rgb difference_rgb = to - from;
    return from + Rgb(multiply_unorm8(difference_rgb.r, fraction), multiply_unorm8(difference_rgb.g, fraction),
                      multiply_unorm8(difference_rgb.b, fraction));
}

}  // namespace

Rgba8 blend_pixel(Rgba8 backdrop, Rgba8 source, const BlendSettings& settings) {
    const bool is_normal = settings.mode == BlendMode::normal;
    const int coverage = multiply_unorm8(source.a, settings.opacity);
    if (coverage == 0) return backdrop;
    if (backdrop.a == 0 || (coverage == 255 && is_normal)) return to_pixel(to_rgb(source), coverage);

    const int overlap = multiply_unorm8(backdrop.a, coverage);
    const int alpha = backdrop.a + coverage - overlap;
    const Rgb base = to_rgb(backdrop);
    const auto composite_over = [&](Rgb layer) { return base + (layer - base) * coverage / alpha; };
    const Rgb normal_result = composite_over(to_rgb(source));
    if (is_normal) return to_pixel(normal_result, alpha);

    // The blend mode is weighted by the backdrop's alpha, and then again by the overlap of the two alphas.
    const Rgb mode_result = composite_over(blend_rgb(base, to_rgb(source), settings));
    return to_pixel(lerp_unorm8(lerp_unorm8(normal_result, mode_result, backdrop.a), mode_result, overlap), alpha);
}

}  // namespace kineo::formats::aseprite

#include "effect/texture.h"

#include <algorithm>

#include "core/srgb.h"
#include "effect/periodic_math.h"

namespace kineo::effect {
namespace {

uint32_t apply_address_mode(double texel, uint32_t texel_count, AddressMode address_mode) {
    if (address_mode != AddressMode::clamp)
        texel = wrap_to_period(texel, address_mode == AddressMode::repeat ? texel_count : texel_count * 2.0);
    if (address_mode == AddressMode::mirror) texel = std::min(texel, texel_count * 2.0 - 1 - texel);
    return static_cast<uint32_t>(std::fmin(std::fmax(texel, 0), texel_count - 1));
}

}  // namespace

Vec2 get_texture_size(const Image& image) {
    return image.empty() ? Vec2(1) : Vec2(image.width, image.height);
}

Vec4 read_texture(const Image& image, const EffectTexture& settings, glm::dvec2 uv) {
    if (image.empty()) return Vec4(1);
    const auto fetch_texel = [&](double x, double y) {
        const Rgba8 pixel = image.at(apply_address_mode(x, image.width, settings.sampler.u),
                                     apply_address_mode(y, image.height, settings.sampler.v));
        const Vec4 stored = Vec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0f;
        return settings.is_colour ? Vec4(from_srgb(pixel.r), from_srgb(pixel.g), from_srgb(pixel.b), 1) * stored.a
                                  : stored;
    };
    const glm::dvec2 texel_position = uv * glm::dvec2(get_texture_size(image));
    if (settings.sampler.filter == Filter::point)
        return fetch_texel(std::floor(texel_position.x), std::floor(texel_position.y));

    const glm::dvec2 corner = glm::floor(texel_position - 0.5);
    const Vec2 fraction = texel_position - 0.5 - corner;
    const auto sample_row = [&](double y) {
        return glm::mix(fetch_texel(corner.x, y), fetch_texel(corner.x + 1, y), fraction.x);
    };
    return glm::mix(sample_row(corner.y), sample_row(corner.y + 1), fraction.y);
}

}  // namespace kineo::effect

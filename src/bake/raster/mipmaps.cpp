#include "bake/raster/mipmaps.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/srgb.h"

namespace kineo::bake::raster {
namespace {

uint32_t apply_address_mode(int64_t texel, int64_t size, AddressMode mode) {
    if (texel >= 0 && texel < size) return static_cast<uint32_t>(texel);
    if (mode == AddressMode::clamp) return static_cast<uint32_t>(std::clamp<int64_t>(texel, 0, size - 1));
    const int64_t period = mode == AddressMode::repeat ? size : 2 * size;
    const int64_t wrapped = (texel % period + period) % period;
    return static_cast<uint32_t>(wrapped < size ? wrapped : period - 1 - wrapped);
}

/// The precision of filter weights, as on GPUs.
constexpr int weight_bits = 8;
constexpr int64_t weight_one = 1 << weight_bits;

/// The two texels along one axis on either side of a coordinate, and the weight of the second.
struct BilinearTaps {
    BilinearTaps(float coordinate, uint32_t size, AddressMode mode) {
        const int64_t fixed_point = std::abs(coordinate) < 1e15f ? static_cast<int64_t>(coordinate * weight_one) : 0;
        first = apply_address_mode(fixed_point >> weight_bits, size, mode);
        second = apply_address_mode((fixed_point >> weight_bits) + 1, size, mode);
        weight = fixed_point & (weight_one - 1);
    }

    uint32_t first, second;
    uint64_t weight;
};

/// A texel with 16 bits per channel, so that one multiplication scales all four. Colours are interpolated in sRGB,
/// which is close to linear interpolation for adjacent texels, and several times as fast.
struct WideTexel {
    static constexpr uint64_t byte_mask = 0x00FF'00FF'00FF'00FF, rounding_bias = 0x0080'0080'0080'0080;

    static WideTexel from_rgba8(Rgba8 texel) {
        const uint64_t packed = std::bit_cast<uint32_t>(texel);
        return {(packed | packed << 24) & byte_mask};
    }
    Rgba8 to_rgba8() const { return std::bit_cast<Rgba8>(static_cast<uint32_t>(bits | bits >> 24)); }
    WideTexel mix_with(WideTexel other, uint64_t weight) const {
        return {(bits * (weight_one - weight) + other.bits * weight + rounding_bias) >> weight_bits & byte_mask};
    }

    uint64_t bits;
};

WideTexel sample_level(const Image& level, const Sampler& sampler, Vec2 uv, Filter filter) {
    const Vec2 coordinate = uv * Vec2(level.width, level.height) - (filter == Filter::point ? 0 : 0.5f);
    const BilinearTaps x(coordinate.x, level.width, sampler.u);
    const BilinearTaps y(coordinate.y, level.height, sampler.v);
    if (filter == Filter::point) return WideTexel::from_rgba8(level.at(x.first, y.first));
    const auto sample_row = [&](uint32_t row) {
        return WideTexel::from_rgba8(level.at(x.first, row))
            .mix_with(WideTexel::from_rgba8(level.at(x.second, row)), x.weight);
    };
    return sample_row(y.first).mix_with(sample_row(y.second), y.weight);
}

}  // namespace

Mipmaps::Mipmaps(Image image, bool is_srgb) : is_srgb_(is_srgb) {
    levels_.push_back(std::move(image));
    while (levels_.back().pixels.size() > 1) levels_.push_back(downsample_level(levels_.back()));
}

Vec4 Mipmaps::decode_texel(Rgba8 texel) const {
    const Vec4 normalized = Vec4(texel.r, texel.g, texel.b, texel.a) * (1.0f / 255);
    return is_srgb_ ? Vec4(from_srgb(texel.r), from_srgb(texel.g), from_srgb(texel.b), normalized.a) : normalized;
}

Image Mipmaps::downsample_level(const Image& image) const {
    Image result((image.width + 1) / 2, (image.height + 1) / 2);
    for (uint32_t y = 0; y < result.height; ++y) {
        const Rgba8* upper_row = &image.at(0, 2 * y);
        const Rgba8* lower_row = &image.at(0, std::min(2 * y + 1, image.height - 1));
        for (uint32_t x = 0; x < result.width; ++x) {
            const uint32_t left = 2 * x, right = std::min(left + 1, image.width - 1);
            const Vec4 mean = (decode_texel(upper_row[left]) + decode_texel(upper_row[right]) +
                               decode_texel(lower_row[left]) + decode_texel(lower_row[right])) /
                              4.0f;
            const glm::vec<4, uint8_t> bytes(mean * 255.0f + 0.5f);
            result.at(x, y) = is_srgb_ ? Rgba8{to_srgb(mean.r), to_srgb(mean.g), to_srgb(mean.b), bytes.a}
                                       : Rgba8{bytes.r, bytes.g, bytes.b, bytes.a};
        }
    }
    return result;
}

Vec4 Mipmaps::sample_texture(const Sampler& sampler, Vec2 uv, float area) const {
    const float texel_area = area * static_cast<float>(levels_.front().pixels.size());
    if (!(texel_area > 1)) return decode_texel(sample_level(levels_.front(), sampler, uv, sampler.filter).to_rgba8());
    const float level = std::min(std::log2(texel_area) / 2, static_cast<float>(levels_.size() - 1));
    const auto fixed_point = static_cast<uint32_t>(level * weight_one);
    const auto sample_mip = [&](size_t index) {
        return sample_level(levels_[std::min(index, levels_.size() - 1)], sampler, uv, Filter::linear);
    };
    const size_t finer_level = fixed_point >> weight_bits;
    return decode_texel(
        sample_mip(finer_level).mix_with(sample_mip(finer_level + 1), fixed_point % weight_one).to_rgba8());
}

}  // namespace kineo::bake::raster

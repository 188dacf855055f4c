#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kineo/core/math.h"
#include "kineo/core/result.h"

namespace kineo::formats {

/// A planar image of floats: red, green, blue and optionally alpha. Each channel has `width * height` values, in rows
/// from the top left.
struct FloatImage {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<std::vector<float>> channels;

    FloatImage() = default;
    /// Creates an image of zeros.
    FloatImage(uint32_t column_count, uint32_t row_count, size_t channel_count)
        : width(column_count), height(row_count) {
        while (channels.size() < channel_count) channels.emplace_back(size_t{column_count} * row_count);
    }

    /// Sets the texel at `texel_index`, which is `y * width + x`. `value.w` is ignored if there is no alpha channel.
    void set(size_t texel_index, Vec4 value) {
        for (size_t channel_index = 0; channel_index < channels.size(); ++channel_index) {
            channels[channel_index][texel_index] = value[static_cast<int>(channel_index)];
        }
    }
};

/// Options of `write_exr`.
struct ExrOptions {
    /// Whether to store 16-bit floats in place of 32-bit ones.
    bool half = false;
    /// Whether to use lossless ZIP compression.
    bool compress = false;
};

/// Encodes `image` as a scan-line OpenEXR file, deterministically. Fails unless `image` has 3 or 4 channels of its
/// size.
Result<std::vector<std::byte>> write_exr(const FloatImage& image, const ExrOptions& options = {});

/// Decodes a scan-line OpenEXR file of 3 or 4 channels, such as one from `write_exr`. Unlike the other readers, it is
/// not safe for untrusted input.
Result<FloatImage> read_exr(std::span<const std::byte> bytes);

}  // namespace kineo::formats

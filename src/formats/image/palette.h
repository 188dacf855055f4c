#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "kineo/core/image.h"

namespace kineo::formats::image {

/// Returns at most `max_color_count` opaque colours that approximate the pixels with an alpha of at least 128.
std::vector<Rgba8> choose_palette(std::span<const Rgba8> pixels, size_t max_color_count);
/// Returns the index of the entry nearest to `color`. `palette` has 1 to 256 entries.
uint8_t find_nearest_entry(std::span<const Rgba8> palette, glm::ivec3 color);

/// A frame of at most 256 colours.
struct IndexedImage {
    /// Opaque, except for the entry at `transparent_index`.
    std::vector<Rgba8> palette;
    std::vector<uint8_t> indices;
    /// The entry of pixels whose alpha is below half, if there are any.
    std::optional<uint8_t> transparent_index;
};

/// Quantises an animation's frames. A frame of at most 256 colours is lossless. Others use ordered dithering, and keep
/// the previous palette while its error stays low, so that static areas do not flicker.
class Quantizer {
public:
    IndexedImage quantize(const Image& frame);

private:
    /// Two palette entries that approximate a colour when dithered.
    struct DitherPair {
        /// As in a frame, packed; 0 while the slot is unused.
        uint32_t color = 0;
        uint8_t nearest_index = 0;
        uint8_t second_index = 0;
        /// The weight of `second_index`, out of 64.
        uint8_t second_weight = 0;
        /// The squared distance to the entry at `nearest_index`.
        uint32_t error = 0;
    };

    DitherPair compute_dither_pair(uint32_t color) const;
    /// Returns the mean squared error.
    double dither_frame(const Image& frame, IndexedImage& output);

    std::vector<Rgba8> palette_;
    /// The mean squared error of the frame that the palette was chosen for.
    double initial_error_ = 0;
    /// A cache, by the colour's hash.
    std::vector<DitherPair> pair_cache_;
};

}  // namespace kineo::formats::image

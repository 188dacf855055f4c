#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kineo/formats/image.h"

// These functions throw for invalid input.
namespace kineo::formats::image {

using Bytes = std::span<const std::byte>;

/// The bytes as C libraries take them.
inline const uint8_t* as_uint8_pointer(Bytes bytes) {
    return reinterpret_cast<const uint8_t*>(bytes.data());
}

inline void append_bytes(std::vector<std::byte>& file, const uint8_t* data, size_t size) {
    const Bytes bytes = std::as_bytes(std::span(data, size));
    file.insert(file.end(), bytes.begin(), bytes.end());
}

/// Throws if a dimension is below 1 or above `limits::max_image_dimension`.
void check_size(int64_t width, int64_t height);
/// Throws if the size of `image` is invalid or does not match its pixel count.
void check_encodable_image(const Image& image);
[[noreturn]] void throw_truncated_error();

Image decode_png(Bytes bytes);
Image decode_jpeg(Bytes bytes);
Image decode_webp(Bytes bytes);
Image decode_bmp(Bytes bytes);
Image decode_tga(Bytes bytes);
/// TGA has no signature, so this tests whether the header fields are valid.
bool is_tga(Bytes bytes);

/// The time unit of an animation format.
struct TickLimits {
    double ticks_per_second;
    /// The range of one frame's duration, in ticks.
    int64_t min_duration;
    int64_t max_duration;
};

/// Encodes frames of one size into a looping file.
class FrameEncoder {
public:
    virtual ~FrameEncoder() = default;
    virtual TickLimits get_tick_limits() const = 0;
    /// `previous` is the frame added before, or empty.
    virtual void add(const Image& frame, const Image& previous, int64_t duration) = 0;
    virtual std::vector<std::byte> finish() = 0;
};

std::unique_ptr<FrameEncoder> make_gif_encoder(uint32_t width, uint32_t height);
std::unique_ptr<FrameEncoder> make_webp_encoder(uint32_t width, uint32_t height, const WebpOptions& options);

}  // namespace kineo::formats::image

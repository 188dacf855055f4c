#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/result.h"

namespace kineo::formats {

/// Returns whether `bytes` start as a well-known image format, including formats that `read_image` does not decode.
bool is_image(std::span<const std::byte> bytes);

/// Decodes the PNG, JPEG, WebP, TGA or BMP file in `bytes` to 8-bit RGBA, without applying gamma, colour profiles or
/// Exif orientation. Another format fails with `ErrorCode::unsupported`, and the message names it if it is well known.
Result<Image> read_image(std::span<const std::byte> bytes);

/// Encodes `image` as an 8-bit RGBA PNG file, marked as sRGB. Fails if `image` is empty or exceeds the size limit.
Result<std::vector<std::byte>> write_png(const Image& image);

/// The file format that an `AnimationWriter` encodes.
enum class AnimationFormat {
    /// Animated WebP, with 8-bit alpha.
    webp,
    /// Animated GIF. Lossless for frames of up to 256 colours, and dithered otherwise. Alpha below 128 becomes
    /// transparent, and other alpha opaque.
    gif,
};

/// Encoder settings for `AnimationFormat::webp`.
struct WebpOptions {
    /// Whether to keep every pixel exactly.
    bool lossless = false;
    /// The quality of lossy encoding, from 0 to 100. Ignored if `lossless` is set.
    float quality = 90;
};

/// Encodes a looping animation incrementally, keeping only the last two frames uncompressed. Each frame ends at the
/// format's tick nearest to its exact time, so rounding does not accumulate. Browsers slow down frames under 20 ms in a
/// GIF and 11 ms in a WebP, so a faster animation drops frames and keeps its speed.
class AnimationWriter {
public:
    /// Starts an empty animation. `options` apply only if `format` is WebP.
    explicit AnimationWriter(AnimationFormat format, const WebpOptions& options = {});
    AnimationWriter(AnimationWriter&& other) noexcept;
    AnimationWriter& operator=(AnimationWriter&& other) noexcept;
    ~AnimationWriter();

    /// Appends `frame` with a duration of `seconds`, from 0 to `limits::max_clip_seconds`. Fails if the size of `frame`
    /// differs from that of the first frame.
    Result<void> add(const Image& frame, double seconds);
    /// Returns the encoded file, and resets the writer for a new animation. Fails if no frame was added.
    Result<std::vector<std::byte>> finish();

private:
    class FrameQueue;
    std::unique_ptr<FrameQueue> queue_;
};

}  // namespace kineo::formats

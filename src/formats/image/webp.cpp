#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>

#include "formats/image/codecs.h"
#include "support/error.h"

namespace kineo::formats::image {
namespace {

struct Rectangle {
    uint32_t left, top, right, bottom;
};

/// Covers every pixel that differs, and is never empty. It is aligned to the codec's blocks, so that static pixels
/// inside it encode identically in each frame.
Rectangle find_changed_area(const Image& frame, const Image& previous) {
    if (previous.empty()) return {0, 0, frame.width, frame.height};
    constexpr uint32_t block_size = 16;
    Rectangle area{frame.width, frame.height, 0, 0};
    for (uint32_t y = 0; y < frame.height; ++y) {
        for (uint32_t x = 0; x < frame.width; ++x) {
            if (frame.at(x, y) == previous.at(x, y)) continue;
            area = {std::min(area.left, x), std::min(area.top, y), std::max(area.right, x + 1), y + 1};
        }
    }
    if (area.right == 0) area = {0, 0, 1, 1};
    const auto round_up = [](uint32_t value, uint32_t max_value) {
        return std::min((value + block_size - 1) / block_size * block_size, max_value);
    };
    return {area.left / block_size * block_size, area.top / block_size * block_size, round_up(area.right, frame.width),
            round_up(area.bottom, frame.height)};
}

void check_mux_status(WebPMuxError status) {
    if (status != WEBP_MUX_OK) throw_error("libwebp could not assemble the animation (error {})", int{status});
}

/// Encodes each frame's changed area once. libwebp's animation encoder ignores small changes, which leaves ghosting
/// behind moving objects.
class WebpEncoder final : public FrameEncoder {
public:
    WebpEncoder(uint32_t width, uint32_t height, const WebpOptions& options) {
        if (std::max(width, height) > WEBP_MAX_DIMENSION)
            throw_error(ErrorCode::limit_exceeded, "{}x{} exceeds WebP's limit of {} pixels per side", width, height,
                        WEBP_MAX_DIMENSION);
        const bool is_valid_quality = options.quality >= 0 && options.quality <= 100;
        if (!is_valid_quality)
            throw_error(ErrorCode::invalid_argument, "quality is {}; expected 0 to 100", options.quality);
        if (!mux_ || WebPConfigInit(&config_) == 0) throw std::bad_alloc();
        // Higher methods take several times as long, and save a few percent.
        config_.method = 2;
        config_.quality = options.quality;
        if (options.lossless && WebPConfigLosslessPreset(&config_, 1) == 0)
            throw_error("libwebp has no lossless preset");

        const WebPMuxAnimParams animation_parameters{.bgcolor = 0, .loop_count = 0};
        check_mux_status(WebPMuxSetAnimationParams(mux_.get(), &animation_parameters));
        check_mux_status(WebPMuxSetCanvasSize(mux_.get(), static_cast<int>(width), static_cast<int>(height)));
    }

    TickLimits get_tick_limits() const override {
        return {.ticks_per_second = 1000, .min_duration = 11, .max_duration = (1 << 24) - 1};
    }

    void add(const Image& frame, const Image& previous, int64_t duration) override {
        const Rectangle area = find_changed_area(frame, previous);
        const std::vector<std::byte> bitstream = encode_area(frame, area);
        const WebPMuxFrameInfo info{.bitstream = {as_uint8_pointer(bitstream), bitstream.size()},
                                    .x_offset = static_cast<int>(area.left),
                                    .y_offset = static_cast<int>(area.top),
                                    .duration = static_cast<int>(duration),
                                    .id = WEBP_CHUNK_ANMF,
                                    .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                    .blend_method = WEBP_MUX_NO_BLEND};
        check_mux_status(WebPMuxPushFrame(mux_.get(), &info, 1));
    }

    std::vector<std::byte> finish() override {
        WebPData data{};
        const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
        check_mux_status(WebPMuxAssemble(mux_.get(), &data));
        std::vector<std::byte> file;
        append_bytes(file, data.bytes, data.size);
        return file;
    }

private:
    std::vector<std::byte> encode_area(const Image& frame, const Rectangle& area) const {
        WebPPicture picture;
        if (WebPPictureInit(&picture) == 0)
            throw_error(ErrorCode::unsupported, "the libwebp library and headers have different versions");
        const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
        std::vector<std::byte> bitstream;
        picture.use_argb = config_.lossless;
        picture.width = static_cast<int>(area.right - area.left);
        picture.height = static_cast<int>(area.bottom - area.top);
        picture.custom_ptr = &bitstream;
        picture.writer = [](const uint8_t* data, size_t size, const WebPPicture* source) {
            append_bytes(*static_cast<std::vector<std::byte>*>(source->custom_ptr), data, size);
            return 1;
        };
        const auto stride = static_cast<int>(frame.width * sizeof(Rgba8));
        if (WebPPictureImportRGBA(&picture, &frame.at(area.left, area.top).r, stride) == 0 ||
            WebPEncode(&config_, &picture) == 0) {
            throw_error("libwebp could not encode a frame (error {})", int{picture.error_code});
        }
        return bitstream;
    }

    WebPConfig config_{};
    std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux_{WebPMuxNew(), WebPMuxDelete};
};

}  // namespace

Image decode_webp(Bytes bytes) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(as_uint8_pointer(bytes), bytes.size(), &features) != VP8_STATUS_OK)
        throw_error("the header is corrupt");
    if (features.has_animation != 0)
        throw_error(ErrorCode::unsupported, "the file is an animation; expected a still image");
    check_size(features.width, features.height);
    Image image(features.width, features.height);
    if (WebPDecodeRGBAInto(as_uint8_pointer(bytes), bytes.size(), &image.at(0, 0).r,
                           image.pixels.size() * sizeof(Rgba8), features.width * int{sizeof(Rgba8)}) == nullptr) {
        throw_error("the pixels are corrupt or truncated");
    }
    return image;
}

std::unique_ptr<FrameEncoder> make_webp_encoder(uint32_t width, uint32_t height, const WebpOptions& options) {
    return std::make_unique<WebpEncoder>(width, height, options);
}

}  // namespace kineo::formats::image

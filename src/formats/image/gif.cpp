#include <cgif.h>

#include "formats/image/codecs.h"
#include "formats/image/palette.h"
#include "support/error.h"

namespace kineo::formats::image {
namespace {

void check_gif_status(int status) {
    if (status != CGIF_OK) throw_error("cgif could not write the animation (error {})", status);
}

class GifEncoder final : public FrameEncoder {
public:
    GifEncoder(uint32_t width, uint32_t height) {
        CGIF_Config config{};
        config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
        config.width = static_cast<uint16_t>(width);
        config.height = static_cast<uint16_t>(height);
        config.numLoops = CGIF_INFINITE_LOOP;
        config.pContext = &file_;
        config.pWriteFn = [](void* file, const uint8_t* data, size_t size) {
            append_bytes(*static_cast<std::vector<std::byte>*>(file), data, size);
            return 0;
        };
        gif_.reset(cgif_newgif(&config));
        if (!gif_) throw std::bad_alloc();
    }

    TickLimits get_tick_limits() const override {
        return {.ticks_per_second = 100, .min_duration = 2, .max_duration = UINT16_MAX};
    }

    void add(const Image& frame, const Image& /*previous*/, int64_t duration) override {
        IndexedImage indexed = quantizer_.quantize(frame);
        std::vector<uint8_t> palette;
        for (const Rgba8 color : indexed.palette) palette.insert(palette.end(), {color.r, color.g, color.b});

        CGIF_FrameConfig config{};
        config.pLocalPalette = palette.data();
        config.numLocalPaletteEntries = static_cast<uint16_t>(indexed.palette.size());
        config.pImageData = indexed.indices.data();
        config.delay = static_cast<uint16_t>(duration);
        config.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
        if (indexed.transparent_index) {
            config.attrFlags |= CGIF_FRAME_ATTR_HAS_ALPHA;
            config.transIndex = *indexed.transparent_index;
        } else if (is_previous_frame_opaque_) {
            // cgif compares only RGB, so it would treat black after transparent as unchanged.
            config.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
        }
        check_gif_status(cgif_addframe(gif_.get(), &config));
        is_previous_frame_opaque_ = !indexed.transparent_index;
    }

    std::vector<std::byte> finish() override {
        check_gif_status(cgif_close(gif_.release()));
        return std::move(file_);
    }

private:
    Quantizer quantizer_;
    bool is_previous_frame_opaque_ = false;
    /// Outlives `gif_`, which writes as it closes.
    std::vector<std::byte> file_;
    std::unique_ptr<CGIF, int (*)(CGIF*)> gif_{nullptr, cgif_close};
};

}  // namespace

std::unique_ptr<FrameEncoder> make_gif_encoder(uint32_t width, uint32_t height) {
    return std::make_unique<GifEncoder>(width, height);
}

}  // namespace kineo::formats::image

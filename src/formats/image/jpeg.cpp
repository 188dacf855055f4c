#include <turbojpeg.h>

#include <string_view>

#include "formats/image/codecs.h"
#include "support/error.h"

namespace kineo::formats::image {
namespace {

/// Cameras and editors leave stray bytes that cause harmless warnings. Missing data is the only warning that is an
/// error.
void check_jpeg_status(tjhandle decoder, int status) {
    if (status == 0) return;
    const std::string_view message = tjGetErrorStr2(decoder);
    if (message.contains("remature end")) throw_truncated_error();
    if (tjGetErrorCode(decoder) == TJERR_FATAL) throw_error("{}", message);
}

/// JPEG stores CMYK inverted, so each RGB channel is its component times the K component.
Rgba8 convert_cmyk_to_rgb(Rgba8 cmyk) {
    const auto to_rgb_channel = [&](uint8_t component) {
        return static_cast<uint8_t>((component * cmyk.a + 127) / 255);
    };
    return {to_rgb_channel(cmyk.r), to_rgb_channel(cmyk.g), to_rgb_channel(cmyk.b), 255};
}

}  // namespace

Image decode_jpeg(Bytes bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> owner(tjInitDecompress(), tjDestroy);
    tjhandle decoder = owner.get();
    if (decoder == nullptr) throw std::bad_alloc();
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check_jpeg_status(decoder, tjDecompressHeader3(decoder, as_uint8_pointer(bytes), bytes.size(), &width, &height,
                                                   &subsampling, &color_space));
    check_size(width, height);
    // Each block of 8x8 pixels takes at least a bit.
    if (static_cast<size_t>(width / 8) * static_cast<size_t>(height / 8) / 8 > bytes.size()) throw_truncated_error();

    const bool is_cmyk = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    Image image(width, height);
    check_jpeg_status(decoder, tjDecompress2(decoder, as_uint8_pointer(bytes), bytes.size(), &image.at(0, 0).r, width,
                                             0, height, is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
    if (is_cmyk) {
        for (Rgba8& pixel : image.pixels) pixel = convert_cmyk_to_rgb(pixel);
    }
    return image;
}

}  // namespace kineo::formats::image

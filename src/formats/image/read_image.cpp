#include <algorithm>
#include <array>
#include <string_view>

#include "formats/image/codecs.h"
#include "formats/unsupported/unsupported_formats.h"
#include "kineo/core/limits.h"
#include "kineo/support/text.h"
#include "support/checks.h"
#include "support/error.h"

namespace kineo::formats {
namespace image {
namespace {

using namespace std::string_view_literals;

struct ImageFormat {
    std::string_view name;
    size_t offset;
    std::string_view signature;
    Image (*decode)(Bytes) = nullptr;
};

constexpr std::array known_formats{
    ImageFormat{"PNG", 0, "\x89PNG", decode_png},
    ImageFormat{"JPEG", 0, "\xFF\xD8\xFF", decode_jpeg},
    ImageFormat{"WebP", 8, "WEBP", decode_webp},
    ImageFormat{"BMP", 0, "BM", decode_bmp},
    ImageFormat{"KTX2", 0, "\xABKTX 20"},
    ImageFormat{"KTX", 0, "\xABKTX 11"},
    ImageFormat{"Basis Universal", 0, "sB\x13"},
    ImageFormat{"DDS", 0, "DDS "},
    ImageFormat{"AVIF", 4, "ftypavi"},
    ImageFormat{"HEIF", 4, "ftyphei"},
    ImageFormat{"TIFF", 0, "II*\0"sv},
    ImageFormat{"TIFF", 0, "MM\0*"sv},
    ImageFormat{"PSD", 0, "8BPS"},
    ImageFormat{"GIF", 0, "GIF8"},
    ImageFormat{"OpenEXR", 0, "v/1\x01"},
    ImageFormat{"Radiance HDR", 0, "#?R"},
    ImageFormat{"JPEG XL", 0, "\xFF\x0A"},
    ImageFormat{"JPEG XL", 4, "JXL "},
    ImageFormat{"JPEG 2000", 4, "jP  "},
    ImageFormat{"QOI", 0, "qoif"},
};

const ImageFormat* find_format_by_signature(Bytes bytes) {
    const std::string_view text = as_text(bytes);
    for (const ImageFormat& format : known_formats) {
        if (text.substr(std::min(format.offset, text.size())).starts_with(format.signature)) return &format;
    }
    return nullptr;
}

Image decode_any_format(Bytes bytes) {
    constexpr std::string_view supported_formats = "PNG, JPEG, WebP, TGA or BMP";
    check_limit(bytes.size(), limits::max_file_bytes, "bytes");
    if (const ImageFormat* format = find_format_by_signature(bytes)) {
        if (format->decode == nullptr)
            throw_error(ErrorCode::unsupported, "{} images can't be decoded: save the image as {}", format->name,
                        supported_formats);
        return with_context([&] { return format->decode(bytes); }, "{}", format->name);
    }
    if (!is_tga(bytes))
        throw_error(ErrorCode::unsupported, "{}",
                    describe_unsupported_format(bytes).value_or(fmt::format("not a {} image", supported_formats)));
    return with_context([&] { return decode_tga(bytes); }, "TGA");
}

}  // namespace

void check_size(int64_t width, int64_t height) {
    if (std::min(width, height) < 1) throw_error("the image size is {}x{}; expected at least 1x1", width, height);
    if (std::max(width, height) > int64_t{limits::max_image_dimension}) {
        throw_error(ErrorCode::limit_exceeded, "{}x{} exceeds the limit of {} pixels per side", width, height,
                    limits::max_image_dimension);
    }
}

void check_encodable_image(const Image& image) {
    check_size(image.width, image.height);
    kineo::check_image(image);
}

void throw_truncated_error() {
    throw_error("the pixel data is truncated");
}

}  // namespace image

bool is_image(std::span<const std::byte> bytes) {
    return image::find_format_by_signature(bytes) != nullptr || image::is_tga(bytes);
}

Result<Image> read_image(std::span<const std::byte> bytes) {
    return catch_to_result([&] { return image::decode_any_format(bytes); });
}

}  // namespace kineo::formats

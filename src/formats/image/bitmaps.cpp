// TGA and BMP. stb_image returns arbitrary pixels for a truncated file, so the length is checked first.

#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "formats/image/codecs.h"
#include "support/error.h"

namespace kineo::formats::image {
namespace {

constexpr size_t tga_header_size = 18;

size_t read_little_endian(Bytes bytes, size_t offset, size_t size) {
    if (offset + size > bytes.size()) throw_truncated_error();
    size_t value = 0;
    for (size_t index = 0; index < size; ++index) value |= std::to_integer<size_t>(bytes[offset + index]) << 8 * index;
    return value;
}

bool is_one_of(size_t value, std::initializer_list<size_t> allowed_values) {
    return std::ranges::contains(allowed_values, value);
}

Image decode_with_stb(Bytes bytes) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(as_uint8_pointer(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, 4),
        stbi_image_free);
    if (!pixels) throw_error("the file is corrupt or an unsupported variant ({})", stbi_failure_reason());
    Image image(width, height);
    std::memcpy(&image.at(0, 0).r, pixels.get(), image.pixels.size() * sizeof(Rgba8));
    return image;
}

}  // namespace

bool is_tga(Bytes bytes) {
    if (bytes.size() < tga_header_size) return false;
    const size_t has_palette = read_little_endian(bytes, 1, 1);
    const size_t type = read_little_endian(bytes, 2, 1);
    const bool is_supported_type =
        has_palette == 0 ? is_one_of(type, {2, 3, 10, 11}) : has_palette == 1 && is_one_of(type, {1, 9});
    return is_supported_type && is_one_of(read_little_endian(bytes, 16, 1), {8, 15, 16, 24, 32});
}

Image decode_tga(Bytes bytes) {
    const auto read_field = [&](size_t offset, size_t size) { return read_little_endian(bytes, offset, size); };
    check_size(static_cast<int64_t>(read_field(12, 2)), static_cast<int64_t>(read_field(14, 2)));
    const size_t pixel_count = read_field(12, 2) * read_field(14, 2);
    const size_t pixel_size = (read_field(16, 1) + 7) / 8;
    const size_t palette_size = read_field(1, 1) * read_field(5, 2) * ((read_field(7, 1) + 7) / 8);
    size_t end = tga_header_size + read_field(0, 1) + palette_size;
    if (const bool is_run_length_encoded = read_field(2, 1) > 8; is_run_length_encoded) {
        for (size_t decoded_pixel_count = 0; decoded_pixel_count < pixel_count;) {
            const size_t packet = read_field(end, 1);
            const size_t count = packet % 128 + 1;
            end += 1 + pixel_size * (packet < 128 ? count : 1);
            decoded_pixel_count += count;
        }
    } else {
        end += pixel_count * pixel_size;
    }
    if (end > bytes.size()) throw_truncated_error();
    return decode_with_stb(bytes);
}

Image decode_bmp(Bytes bytes) {
    // The oldest header has 16-bit sides. A negative height means rows from the top.
    const size_t dimension_bytes = read_little_endian(bytes, 14, 4) == 12 ? 2 : 4;
    const int64_t width = static_cast<int32_t>(read_little_endian(bytes, 18, dimension_bytes));
    const int64_t height =
        std::abs(int64_t{static_cast<int32_t>(read_little_endian(bytes, 18 + dimension_bytes, dimension_bytes))});
    check_size(width, height);
    if (dimension_bytes == 4 && is_one_of(read_little_endian(bytes, 30, 4), {1, 2}))
        throw_error(ErrorCode::unsupported, "run-length encoding is not supported");
    const size_t row_size =
        (static_cast<size_t>(width) * read_little_endian(bytes, 20 + 2 * dimension_bytes, 2) + 31) / 32 * 4;
    if (read_little_endian(bytes, 10, 4) + row_size * static_cast<size_t>(height) > bytes.size())
        throw_truncated_error();
    return decode_with_stb(bytes);
}

}  // namespace kineo::formats::image

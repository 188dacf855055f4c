#include "formats/image/orientation.h"

#include <algorithm>
#include <string_view>

#include "kineo/formats/image.h"
#include "kineo/support/text.h"

namespace kineo::formats {
namespace {

constexpr std::string_view exif_signature("Exif\0\0", 6);

/// `substr` that gives an empty view for an `offset` past the end.
std::string_view slice_bytes(std::string_view bytes, size_t offset, size_t size = std::string_view::npos) {
    return bytes.substr(std::min(offset, bytes.size()), size);
}

/// An unsigned integer of `size` bytes, at most 4. It is 0 if `bytes` ends before it does.
size_t read_unsigned(std::string_view bytes, size_t offset, size_t size, bool is_big_endian) {
    const std::string_view field = slice_bytes(bytes, offset, size);
    if (field.size() < size) return 0;
    size_t value = 0;
    for (size_t index = 0; index < size; ++index) {
        value = value << 8 | static_cast<uint8_t>(field[is_big_endian ? index : size - 1 - index]);
    }
    return value;
}

std::string_view find_jpeg_exif(std::string_view file) {
    size_t offset = 2;
    while (slice_bytes(file, offset).starts_with('\xFF')) {
        constexpr size_t fill_byte = 0xFF;
        constexpr size_t start_of_scan = 0xDA;
        constexpr size_t app1 = 0xE1;
        const size_t marker = read_unsigned(file, offset + 1, 1, true);
        const size_t length = read_unsigned(file, offset + 2, 2, true);
        if (marker == start_of_scan) break;
        const std::string_view payload = slice_bytes(slice_bytes(file, offset + 2, length), 2);
        if (marker == app1 && payload.starts_with(exif_signature)) return payload;
        offset += marker == fill_byte ? 1 : 2 + length;
    }
    return {};
}

std::string_view find_png_exif(std::string_view file) {
    for (size_t offset = 8; offset < file.size();) {
        const size_t length = read_unsigned(file, offset, 4, true);
        if (slice_bytes(file, offset + 4, 4) == "eXIf") return slice_bytes(file, offset + 8, length);
        offset += 12 + length;
    }
    return {};
}

std::string_view find_webp_exif(std::string_view file) {
    for (size_t offset = 12; offset < file.size();) {
        const size_t length = read_unsigned(file, offset + 4, 4, false);
        if (slice_bytes(file, offset, 4) == "EXIF") return slice_bytes(file, offset + 8, length);
        offset += 8 + length + length % 2;
    }
    return {};
}

/// The TIFF structure that holds the file's Exif tags, or nothing.
std::string_view find_exif(std::string_view file) {
    std::string_view exif;
    if (file.starts_with("\xFF\xD8")) exif = find_jpeg_exif(file);
    if (file.starts_with("\x89PNG")) exif = find_png_exif(file);
    if (file.starts_with("RIFF")) exif = find_webp_exif(file);
    return exif.substr(exif.starts_with(exif_signature) ? exif_signature.size() : 0);
}

}  // namespace

uint32_t read_exif_orientation(std::span<const std::byte> bytes) {
    constexpr size_t orientation_tag = 0x0112;
    constexpr size_t long_type = 4;
    constexpr size_t entry_bytes = 12;
    const std::string_view tiff = find_exif(as_text(bytes));
    const auto read_field = [&](size_t offset, size_t size) {
        return read_unsigned(tiff, offset, size, tiff.starts_with("MM"));
    };
    const size_t directory_offset = read_field(4, 4);
    const size_t entry_count = read_field(directory_offset, 2);
    for (size_t index = 0; index < entry_count; ++index) {
        const size_t entry = directory_offset + 2 + index * entry_bytes;
        if (read_field(entry, 2) != orientation_tag) continue;
        const size_t orientation = read_field(entry + 8, read_field(entry + 2, 2) == long_type ? 4 : 2);
        if (orientation >= 1 && orientation <= 8) return static_cast<uint32_t>(orientation);
    }
    return 1;
}

Image apply_exif_orientation(Image stored, uint32_t orientation) {
    if (orientation == 1) return stored;
    const bool transposes = orientation >= 5;
    const bool flips_columns = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool flips_rows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image upright = transposes ? Image(stored.height, stored.width) : Image(stored.width, stored.height);
    for (uint32_t row = 0; row < stored.height; ++row) {
        const uint32_t y = flips_rows ? stored.height - 1 - row : row;
        for (uint32_t column = 0; column < stored.width; ++column) {
            const uint32_t x = flips_columns ? stored.width - 1 - column : column;
            (transposes ? upright.at(y, x) : upright.at(x, y)) = stored.at(column, row);
        }
    }
    return upright;
}

Result<Image> read_upright_image(std::span<const std::byte> bytes) {
    return read_image(bytes).transform(
        [&](Image stored) { return apply_exif_orientation(std::move(stored), read_exif_orientation(bytes)); });
}

}  // namespace kineo::formats

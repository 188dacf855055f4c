#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/formats/image.h"
#include "kineo/source/sprites.h"

// Small images written as text: "rg/b." is red and green above blue and transparent.
namespace kineo::test {

inline constexpr std::string_view ascii_palette_characters = ".rgbwk";
inline constexpr std::array<Rgba8, 6> ascii_palette_colors{
    {{}, {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}}};

inline Image parse_ascii_image(std::string_view ascii_text) {
    Image image;
    image.height = static_cast<uint32_t>(std::ranges::count(ascii_text, '/') + 1);
    for (const char character : ascii_text) {
        if (character != '/') image.pixels.push_back(ascii_palette_colors.at(ascii_palette_characters.find(character)));
    }
    image.width = static_cast<uint32_t>(image.pixels.size() / image.height);
    return image;
}

/// Other colours are "?".
inline std::string format_ascii_image(const Image& image) {
    std::string ascii_text;
    for (size_t index = 0; index < image.pixels.size(); ++index) {
        if (index > 0 && index % image.width == 0) ascii_text += '/';
        const auto* match =
            std::ranges::find(ascii_palette_colors, image.pixels[index].a == 0 ? Rgba8{} : image.pixels[index]);
        ascii_text +=
            match == ascii_palette_colors.end() ? '?' : ascii_palette_characters[match - ascii_palette_colors.begin()];
    }
    return ascii_text;
}

inline std::vector<std::byte> encode_ascii_png(std::string_view ascii_text) {
    return formats::write_png(parse_ascii_image(ascii_text)).value();
}

/// The frames with spaces between them, or the error.
inline std::string format_ascii_frames(const Result<source::Sprites>& sprites) {
    if (!sprites) return sprites.error().message;
    std::string ascii_text;
    for (size_t frame = 0; frame < sprites->frames.size(); ++frame) {
        if (frame > 0) ascii_text += ' ';
        ascii_text += format_ascii_image(sprites->get_frame_image(frame));
    }
    return ascii_text;
}

/// Little-endian fields, as binary formats have them.
inline std::string encode_little_endian(size_t bytes_per_value, std::initializer_list<int64_t> values) {
    std::string bytes;
    for (const int64_t value : values) {
        for (size_t byte = 0; byte < bytes_per_value; ++byte) bytes += static_cast<char>(value >> (8 * byte));
    }
    return bytes;
}

/// An exact-size copy, which lets a sanitizer see a read past the end.
inline std::vector<std::byte> copy_to_bytes(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

/// Expects `read_sprites` to reject every truncation of a file, and to give valid sprites or an error when any byte is
/// changed.
template <class ReadSprites>
void expect_handles_corruption(const std::string& file_bytes, const ReadSprites& read_sprites) {
    ASSERT_TRUE(read_sprites(file_bytes));
    for (size_t size = 0; size < file_bytes.size(); ++size) {
        EXPECT_FALSE(read_sprites(file_bytes.substr(0, size))) << size;
        for (const int bit_mask : {0x01, 0x80, 0xFF}) {
            std::string corrupted = file_bytes;
            corrupted[size] = static_cast<char>(corrupted[size] ^ bit_mask);
            const Result<source::Sprites> sprites = read_sprites(corrupted);
            EXPECT_TRUE(sprites ? source::validate(*sprites).has_value() : !sprites.error().message.empty()) << size;
        }
    }
}

}  // namespace kineo::test

#include "formats/image/orientation.h"

#include <libdeflate.h>
#include <turbojpeg.h>

#include "kineo/load/flipbook.h"
#include "kineo/support/text.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

/// How each orientation from 1 to 8 displays the stored pixels "rgb/wk.".
constexpr std::array upright_images{"rgb/wk.",  "bgr/.kw",  ".kw/bgr",  "wk./rgb",
                                    "rw/gk/b.", "wr/kg/.b", ".b/kg/wr", "b./gk/rw"};

std::string encode_integer(size_t size, size_t value, bool is_big_endian) {
    std::string bytes = encode_little_endian(size, {static_cast<int64_t>(value)});
    if (is_big_endian) std::ranges::reverse(bytes);
    return bytes;
}

/// A TIFF directory with an image width and then the orientation.
std::string make_exif(size_t orientation, bool is_big_endian) {
    const auto encode = [&](size_t size, size_t value) { return encode_integer(size, value, is_big_endian); };
    const auto encode_entry = [&](size_t tag, size_t value) {
        return encode(2, tag) + encode(2, 3) + encode(4, 1) + encode(2, value) + encode(2, 0);
    };
    return (is_big_endian ? "MM" : "II") + encode(2, 42) + encode(4, 8) + encode(2, 2) + encode_entry(0x100, 3) +
           encode_entry(0x112, orientation) + encode(4, 0);
}

std::string make_oriented_png(size_t orientation) {
    constexpr size_t header_bytes = 33;
    const std::string chunk = "eXIf" + make_exif(orientation, true);
    return std::string(as_text(encode_ascii_png("rgb/wk.")))
        .insert(header_bytes, encode_integer(4, chunk.size() - 4, true) + chunk +
                                  encode_integer(4, libdeflate_crc32(0, chunk.data(), chunk.size()), true));
}

std::string make_oriented_jpeg(size_t orientation, bool is_big_endian) {
    const Image image = parse_ascii_image("rgb/wk.");
    tjhandle encoder = tjInitCompress();
    unsigned char* data = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, &image.pixels[0].r, 3, 0, 2, TJPF_RGBX, &data, &size, TJSAMP_444, 100, 0);
    std::string file(data, data + size);
    tjFree(data);
    tjDestroy(encoder);
    const auto make_segment = [](const std::string& payload) {
        return "\xFF\xE1" + encode_integer(2, payload.size() + 2, true) + payload;
    };
    return file.insert(
        2, make_segment("xmp") + make_segment(std::string("Exif\0\0", 6) + make_exif(orientation, is_big_endian)));
}

/// Rounds each channel to 0 or 255, which undoes JPEG's error.
std::string format_rounded_image(Image image) {
    const auto round_channel = [](uint8_t value) -> uint8_t { return value < 128 ? 0 : 255; };
    for (Rgba8& pixel : image.pixels)
        pixel = {round_channel(pixel.r), round_channel(pixel.g), round_channel(pixel.b), 255};
    return format_ascii_image(image);
}

TEST(ExifOrientation, AppliesToSpritesButNotToReadImage) {
    for (size_t orientation = 1; orientation <= 8; ++orientation) {
        SCOPED_TRACE(orientation);
        const std::string_view expected = upright_images.at(orientation - 1);
        EXPECT_EQ(format_ascii_frames(load_sprites(copy_to_bytes(make_oriented_png(orientation)))), expected);
        for (const bool is_big_endian : {false, true}) {
            const std::vector<std::byte> jpeg = copy_to_bytes(make_oriented_jpeg(orientation, is_big_endian));
            EXPECT_EQ(format_rounded_image(load_sprites(jpeg).value().get_frame_image(0)),
                      format_rounded_image(parse_ascii_image(expected)));
            EXPECT_EQ(format_rounded_image(formats::read_image(jpeg).value()), "rgb/wkk");
        }
    }
}

TEST(ExifOrientation, AppliesToDirectoriesGridsUnityTexturesAndAtlasPages) {
    const TemporaryDirectory directory;
    const auto image = directory.write("a.png", make_oriented_png(6));
    EXPECT_EQ(format_ascii_frames(load_sprites(directory.path())), "wr/kg/.b");
    EXPECT_EQ(format_ascii_frames(load_sprites(image, {.grid = SpriteGrid{1, 3}})), "wr kg .b");
    directory.write("a.png.meta", "TextureImporter: {alignment: 7}");
    EXPECT_EQ(format_ascii_frames(load_sprites(image)), "wr/kg/.b");

    const auto load_atlas = [&](const std::string& size) {
        return format_ascii_frames(load_sprites(directory.write(
            "a.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 1}}], "meta": {"size": )" + size + "}}")));
    };
    EXPECT_EQ(load_atlas(R"({"w": 2, "h": 3})"), "wr");
    EXPECT_EQ(load_atlas(R"({"w": 3, "h": 2})"), "rg");
}

TEST(ExifOrientation, IsReadFromWebp) {
    const std::string exif = make_exif(7, false);
    const std::string chunks = "ICCP" + encode_little_endian(4, {1}) + "x" + '\0' + "EXIF" +
                               encode_little_endian(4, {std::ssize(exif)}) + exif;
    EXPECT_EQ(formats::read_exif_orientation(
                  copy_to_bytes("RIFF" + encode_little_endian(4, {std::ssize(chunks) + 4}) + "WEBP" + chunks)),
              7);
}

TEST(ExifOrientation, DefaultsToUprightForInvalidOrTruncatedTag) {
    EXPECT_EQ(formats::read_exif_orientation(copy_to_bytes(make_oriented_jpeg(9, true))), 1);
    const std::string complete_file = make_oriented_jpeg(6, false);
    for (size_t size = 0; size < complete_file.size(); ++size) {
        EXPECT_THAT(formats::read_exif_orientation(copy_to_bytes(complete_file.substr(0, size))), testing::AnyOf(1, 6));
    }
}

}  // namespace
}  // namespace kineo::test

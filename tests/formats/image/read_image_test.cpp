#include <gmock/gmock.h>
#include <png.h>
#include <stb_image_write.h>
#include <turbojpeg.h>

#include "formats/image/codecs.h"
#include "kineo/formats/image.h"

namespace kineo::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using File = std::vector<std::byte>;

std::string read_error_message(const File& file) {
    const Result<Image> image = read_image(file);
    return image ? "no error" : image.error().message;
}

Image make_ramp_image() {
    Image image(24, 16);
    for (uint8_t y = 0; y < 16; ++y) {
        for (uint8_t x = 0; x < 24; ++x)
            image.at(x, y) = {static_cast<uint8_t>(x / 2 * 20), static_cast<uint8_t>(y * 15), 90, 255};
    }
    return image;
}

/// One interlaced row of two pixels, marked as linear. Palette entry 0 is half-transparent red and entry 1 is green.
File encode_png_row(int color_type, int depth, std::vector<uint8_t> row) {
    File file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto write = [](png_structp writer, png_bytep data, size_t size) {
        image::append_bytes(*static_cast<File*>(png_get_io_ptr(writer)), data, size);
    };
    png_set_write_fn(png, &file, write, [](png_structp) {});
    png_set_IHDR(png, info, 2, 1, depth, color_type, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1);
    const std::array<png_color, 2> palette{{{200, 0, 0}, {0, 100, 0}}};
    const uint8_t alpha = 128;
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette.data(), 2);
        png_set_tRNS(png, info, &alpha, 1, nullptr);
    }
    png_bytep rows = row.data();
    png_set_rows(png, info, &rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

File encode_jpeg(const Image& image, int pixel_format) {
    tjhandle encoder = tjInitCompress();
    unsigned char* data = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, &image.pixels[0].r, static_cast<int>(image.width), 0, static_cast<int>(image.height),
                pixel_format, &data, &size, TJSAMP_444, 100, 0);
    File file;
    image::append_bytes(file, data, size);
    tjFree(data);
    tjDestroy(encoder);
    return file;
}

template <class Writer>
File encode_with_stb(Writer writer) {
    File file;
    const auto write = [](void* output, void* data, int size) {
        image::append_bytes(*static_cast<File*>(output), static_cast<uint8_t*>(data), static_cast<size_t>(size));
    };
    writer(write, &file, 24, 16, 4, make_ramp_image().pixels.data());
    return file;
}

File encode_tga(bool is_run_length_encoded) {
    stbi_write_tga_with_rle = is_run_length_encoded ? 1 : 0;
    return encode_with_stb(stbi_write_tga_to_func);
}

File encode_webp() {
    AnimationWriter writer(AnimationFormat::webp, {.lossless = true});
    EXPECT_TRUE(writer.add(make_ramp_image(), 1));
    return writer.finish().value();
}

TEST(ReadImage, ReturnsPngValuesWithoutGamma) {
    const auto decode_pixels = [](int type, int depth, std::vector<uint8_t> row) {
        return read_image(encode_png_row(type, depth, std::move(row))).value().pixels;
    };
    const Rgba8 black{0, 0, 0, 255};
    const Rgba8 gray{85, 85, 85, 255};
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_GRAY, 1, {0b0100'0000}), ElementsAre(black, Rgba8{255, 255, 255, 255}));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_GRAY, 2, {0b0001'0000}), ElementsAre(black, gray));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_GRAY, 16, {0, 0, 85, 85}), ElementsAre(black, gray));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_GRAY_ALPHA, 8, {9, 7, 85, 255}), ElementsAre(Rgba8{9, 9, 9, 7}, gray));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_PALETTE, 4, {0x01}),
                ElementsAre(Rgba8{200, 0, 0, 128}, Rgba8{0, 100, 0, 255}));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 0, 0, 0}), ElementsAre(Rgba8{1, 2, 3, 255}, black));
    EXPECT_THAT(decode_pixels(PNG_COLOR_TYPE_RGBA, 16, {1, 1, 2, 2, 3, 3, 4, 4, 0, 0, 0, 0, 0, 0, 255, 255}),
                ElementsAre(Rgba8{1, 2, 3, 4}, black));
}

TEST(WritePng, PreservesRgbOfTransparentPixels) {
    Image image = make_ramp_image();
    image.at(3, 4).a = 0;
    image.at(5, 6).a = 77;
    EXPECT_EQ(read_image(write_png(image).value()).value(), image);
    EXPECT_FALSE(write_png({}));
}

TEST(ReadImage, DecodesLosslessFormatsExactly) {
    for (const File& file :
         {encode_tga(false), encode_tga(true), encode_with_stb(stbi_write_bmp_to_func), encode_webp()}) {
        EXPECT_EQ(read_image(file).value(), make_ramp_image());
    }
}

TEST(ReadImage, DecodesRgbAndCmykJpeg) {
    const Image flat(8, 8, {200, 100, 50, 102});
    for (const auto& [format, brightness] : {std::pair{TJPF_RGBX, 1.0}, std::pair{TJPF_CMYK, 0.4}}) {
        const Rgba8 pixel = read_image(encode_jpeg(flat, format)).value().at(7, 7);
        EXPECT_NEAR(pixel.r, 200 * brightness, 2);
        EXPECT_NEAR(pixel.b, 50 * brightness, 2);
        EXPECT_EQ(pixel.a, 255);
    }
}

TEST(ReadImage, TruncatedFileFailsOrDecodesExactly) {
    for (const File& complete_file :
         {write_png(make_ramp_image()).value(), encode_jpeg(make_ramp_image(), TJPF_RGBX), encode_webp(),
          encode_tga(false), encode_tga(true), encode_with_stb(stbi_write_bmp_to_func)}) {
        const Image complete = read_image(complete_file).value();
        for (auto end = complete_file.begin(); end != complete_file.end(); ++end) {
            EXPECT_EQ(read_image(File(complete_file.begin(), end)).value_or(complete), complete)
                << end - complete_file.begin();
        }
    }
}

TEST(ReadImage, RejectsSizeOverLimitOrData) {
    File file = encode_tga(true);
    file[13] = file[15] = std::byte{0x3F};
    EXPECT_THAT(read_error_message(file), HasSubstr("pixel data is truncated"));
    file[13] = std::byte{0x40};
    EXPECT_EQ(read_error_message(file), "TGA: 16408x16144 exceeds the limit of 16384 pixels per side");
    EXPECT_EQ(read_image(file).error().code, ErrorCode::limit_exceeded);
}

TEST(ReadImage, IdentifiesUnsupportedFormats) {
    const auto get_error = [](std::string_view start) {
        const auto bytes = std::as_bytes(std::span(start));
        return read_error_message({bytes.begin(), bytes.end()});
    };
    EXPECT_THAT(get_error("\xABKTX 20\xBB"), HasSubstr("KTX2"));
    EXPECT_THAT(get_error("DDS |"), HasSubstr("DDS"));
    EXPECT_THAT(get_error("....ftypavif"), HasSubstr("AVIF"));
    EXPECT_THAT(get_error({"II*\0", 4}), HasSubstr("TIFF"));
    EXPECT_THAT(get_error("8BPS"), HasSubstr("PSD"));
    EXPECT_THAT(get_error("some words that are no picture"), HasSubstr("not a PNG"));
}

}  // namespace
}  // namespace kineo::formats

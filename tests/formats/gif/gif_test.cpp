#include "kineo/formats/gif.h"

#include "support/ascii_image.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

std::string encode_palette(std::string_view characters) {
    std::string bytes;
    for (const Rgba8 color : parse_ascii_image(characters).pixels)
        bytes += encode_little_endian(1, {color.r, color.g, color.b});
    return bytes;
}

struct SubImage {
    /// Rows as they are stored.
    std::string ascii_image;
    glm::ivec2 position{0};
    int disposal = 0;
    int delay = 5;
    bool interlaced = false;
    std::string local_palette;
};

/// With 7-bit indices and a clear code before each, every code is a byte and nothing is compressed.
std::string encode_frame(const SubImage& sub_image) {
    const Image image = parse_ascii_image(sub_image.ascii_image);
    std::string bytes =
        encode_little_endian(1, {0x21, 0xF9, 4, sub_image.disposal << 2 | 1}) +
        encode_little_endian(2, {sub_image.delay, 0}) + "," +
        encode_little_endian(2, {sub_image.position.x, sub_image.position.y, image.width, image.height}) +
        encode_little_endian(1, {(sub_image.interlaced ? 0x40 : 0) | (sub_image.local_palette.empty() ? 0 : 0x81)}) +
        encode_palette(sub_image.local_palette) + '\7';
    for (const char character : sub_image.ascii_image) {
        if (character != '/')
            bytes += encode_little_endian(1, {2, 128, static_cast<int64_t>(ascii_palette_characters.find(character))});
    }
    return bytes + encode_little_endian(1, {1, 129, 0});
}

std::string encode_loop_extension(int count) {
    return "\x21\xFF\x0BNETSCAPE2.0\3\1" + encode_little_endian(2, {count}) + '\0';
}

/// Its background is blue, which must never show.
std::string encode_gif(int width, int height, const std::string& records) {
    return "GIF89a" + encode_little_endian(2, {width, height}) + encode_little_endian(1, {0x81, 3, 0}) +
           encode_palette("krgb") + records + ";";
}

Result<source::Sprites> read_bytes(const std::string& file) {
    return formats::read_gif(copy_to_bytes(file));
}

TEST(Gif, AppliesDisposalMode) {
    const auto read_with_disposal = [](int disposal) {
        return format_ascii_frames(read_bytes(
            encode_gif(3, 1, encode_frame({"rr"}) + encode_frame({"gg", {1, 0}, disposal}) + encode_frame({"b."}))));
    };
    EXPECT_EQ(read_with_disposal(0), "rr. rgg bgg");
    EXPECT_EQ(read_with_disposal(1), "rr. rgg bgg");
    EXPECT_EQ(read_with_disposal(2), "rr. rgg b..");
    EXPECT_EQ(read_with_disposal(3), "rr. rgg br.");
    EXPECT_EQ(
        format_ascii_frames(read_bytes(encode_gif(2, 1, encode_frame({"r", {0, 0}, 3}) + encode_frame({"g", {1, 0}})))),
        "r. .g");
}

TEST(Gif, DeinterlacesRows) {
    // Rows 0, 8; 4; 2, 6; 1, 3, 5, 7.
    EXPECT_EQ(format_ascii_frames(
                  read_bytes(encode_gif(1, 9, encode_frame({.ascii_image = "r/r/g/b/b/./././.", .interlaced = true})))),
              "r/./b/./g/./b/./r");
}

TEST(Gif, UsesLocalPaletteAndSkipsOutOfRangeIndices) {
    EXPECT_EQ(format_ascii_frames(read_bytes(encode_gif(
                  2, 1, encode_frame({.ascii_image = "rg", .local_palette = "kwkk"}) + encode_frame({"rw"})))),
              "wk rk");
}

TEST(Gif, ExpandsScreenForFirstFrameAndClipsLaterFrames) {
    EXPECT_EQ(format_ascii_frames(read_bytes(encode_gif(
                  0, 0, encode_frame({"rr"}) + encode_frame({"gg/gg", {1, 0}, 2}) + encode_frame({"b", {9, 9}})))),
              "rr rg r.");
}

TEST(Gif, ClampsShortDelaysLikeBrowsers) {
    std::string records;
    for (const int delay : {0, 1, 2, 300}) records += encode_frame({.ascii_image = "r", .delay = delay});
    EXPECT_EQ(read_bytes(encode_gif(1, 1, records)).value().clips.at(0).keys,
              (std::vector<SpriteKey>{{0, 0.1}, {1, 0.1}, {2, 0.02}, {3, 3}}));
}

TEST(Gif, ReadsLoopCount) {
    const auto read_playback = [](const std::string& extension) {
        return read_bytes(encode_gif(1, 1, extension + encode_frame({"r"}))).value().clips.at(0).playback;
    };
    EXPECT_EQ(read_playback(""), SpritePlayback{Wrap::once});
    EXPECT_EQ(read_playback(encode_loop_extension(0)), SpritePlayback{Wrap::loop});
    EXPECT_EQ(read_playback(encode_loop_extension(300)), (SpritePlayback{Wrap::loop, false, 301}));
}

TEST(Gif, RejectsInputThatExceedsLimits) {
    std::string sub_images;
    for (int count = 0; count < 5; ++count)
        sub_images += "," + encode_little_endian(2, {0, 0, 16384, 16384}) + encode_little_endian(1, {0, 2, 0});
    EXPECT_THAT(format_ascii_frames(read_bytes(encode_gif(16384, 16384, sub_images))),
                HasSubstr("pixels to blend exceed the limit"));
    EXPECT_THAT(format_ascii_frames(read_bytes(encode_gif(65535, 1, encode_frame({"r"})))),
                HasSubstr("65535 pixels per side"));
    EXPECT_EQ(format_ascii_frames(read_bytes(encode_gif(1, 1, ""))), "there are no frames");
}

TEST(Gif, StoresOnlyVisiblePixelsOfLargeScreen) {
    std::string records;
    for (int step = 0; step < 100; ++step) records += encode_frame({".r/.g", {9000 + step, 8000}, 2});
    const source::Sprites sprites = read_bytes(encode_gif(16384, 16384, records)).value();
    ASSERT_EQ(sprites.pages.size(), 1);
    EXPECT_EQ(format_ascii_image(sprites.pages[0].image), "r/g");
    EXPECT_EQ(sprites.frames.at(99).size, glm::ivec2(16384));
    EXPECT_EQ(sprites.frames.at(99).get_trim_rect(), (PixelRect{9100, 8000, 1, 2}));
}

TEST(Gif, RepeatsFrameForUnchangedScreen) {
    EXPECT_EQ(format_ascii_frames(read_bytes(
                  encode_gif(2, 1, encode_frame({"rg"}) + encode_frame({"r", {0, 0}, 2}) + encode_frame({"."})))),
              "rg rg .g");
}

TEST(Gif, HandlesCorruptInput) {
    const std::string complete_file = encode_gif(2, 2,
                                                 encode_loop_extension(0) + encode_frame({"rg/b."}) +
                                                     encode_frame({.ascii_image = "r", .local_palette = "kwkk"}));
    expect_handles_corruption(complete_file, read_bytes);
    EXPECT_EQ(format_ascii_frames(read_bytes(complete_file.substr(0, complete_file.size() - 4))),
              "frame 1: the file is truncated");
}

}  // namespace
}  // namespace kineo::test

#include "file.h"

namespace kineo::test::ase {
namespace {

using testing::HasSubstr;

std::string read_ascii_frames(const FileHeader& file, const std::vector<std::string>& chunks) {
    return format_ascii_frames(read_single_frame(file, chunks));
}

Rgba8 read_first_pixel(const FileHeader& file, const std::vector<std::string>& chunks) {
    return read_single_frame(file, chunks).value().get_frame_image(0).at(0, 0);
}

std::string make_palette_chunk(int first, std::string_view characters) {
    const Image colors = parse_ascii_image(characters);
    std::string body = encode_little_endian(4, {256, first, first + colors.width - 1}) + make_zero_bytes(8);
    for (const Rgba8 color : colors.pixels)
        body += encode_little_endian(2, {1}) + to_rgba_bytes(Image(1, 1, color)) + encode_string("name");
    return make_chunk(0x2019, body);
}

std::string make_tag_chunk(const std::string& name, int first, int last, int direction = 0, int repeats = 0) {
    return make_chunk(0x2018, encode_little_endian(2, {1}) + make_zero_bytes(8) +
                                  encode_little_endian(2, {first, last}) + encode_little_endian(1, {direction}) +
                                  encode_little_endian(2, {repeats}) + make_zero_bytes(10) + encode_string(name));
}

std::string make_user_data_chunk(const std::string& content) {
    return make_chunk(0x2020, encode_little_endian(4, {1}) + encode_string(content));
}

/// Each key is a frame, a rectangle and a pivot.
std::string make_pivot_slice_chunk(const std::string& name, std::initializer_list<int64_t> keys) {
    return make_chunk(0x2022, encode_little_endian(4, {std::ssize(keys) / 7, 2, 0}) + encode_string(name) +
                                  encode_little_endian(4, keys));
}

std::string make_tileset_chunk(int count, std::string_view tiles) {
    const std::string compressed = deflate_bytes(to_rgba_bytes(parse_ascii_image(tiles)));
    return make_chunk(0x2023, encode_little_endian(4, {0, 6, count}) + encode_little_endian(2, {2, 2}) +
                                  make_zero_bytes(16) + encode_string("") +
                                  encode_little_endian(4, {std::ssize(compressed)}) + compressed);
}

constexpr int64_t flip_x = 1LL << 31, flip_y = 1 << 30, flip_diagonal = 1 << 29;

std::string make_tilemap_cel(const Cel& options, std::initializer_list<int64_t> row) {
    return make_cel_chunk(options, 3,
                          encode_little_endian(2, {std::ssize(row), 1, 32}) +
                              encode_little_endian(4, {flip_diagonal - 1, flip_x, flip_y, flip_diagonal}) +
                              make_zero_bytes(10) + deflate_bytes(encode_little_endian(4, row)));
}

TEST(Aseprite, PositionsCelsAndClipsToCanvas) {
    EXPECT_EQ(read_ascii_frames({3, 2}, {make_layer_chunk(), make_layer_chunk(), make_image_cel({1, 1, 1}, "b.b/bbb"),
                                         make_image_cel({0, -1, -1}, "www/wrg/wgr")}),
              "rg./gb.");
    EXPECT_EQ(
        read_ascii_frames(
            {2, 1}, {make_layer_chunk(),
                     make_cel_chunk({}, 0, encode_little_endian(2, {2, 1}) + to_rgba_bytes(parse_ascii_image("gb")))}),
        "gb");
}

TEST(Aseprite, SkipsHiddenAndReferenceLayers) {
    EXPECT_EQ(read_ascii_frames(
                  {4, 1}, {make_layer_chunk({hidden}), make_layer_chunk({reference}), make_layer_chunk({hidden, group}),
                           make_layer_chunk({visible, group, 1}), make_layer_chunk({.depth = 2}), make_layer_chunk(),
                           make_image_cel({0}, "r"), make_image_cel({1, 1}, "r"), make_image_cel({4, 2}, "r"),
                           make_image_cel({5, 3}, "g")}),
              "...g");
}

TEST(Aseprite, MultipliesTheOpacitiesOfLayerAndCel) {
    const std::vector chunks{make_layer_chunk({.opacity = 51}), make_image_cel({.opacity = 85}, "r")};
    EXPECT_EQ(read_first_pixel({}, chunks), (Rgba8{255, 0, 0, 255 / 5 / 3}));
    EXPECT_EQ(read_first_pixel({.flags = 0}, chunks).a, 85);
}

TEST(Aseprite, CompositesGroupsSeparatelyOnlyWithGroupBlendFlag) {
    const std::vector translucent_group{make_layer_chunk({.type = group, .opacity = 51}),
                                        make_layer_chunk({.depth = 1}), make_layer_chunk({.depth = 1}),
                                        make_image_cel({1}, "r"), make_image_cel({2}, "g")};
    EXPECT_EQ(read_first_pixel({.flags = 3}, translucent_group), (Rgba8{0, 255, 0, 51}));
    EXPECT_EQ(read_ascii_frames({.flags = 1}, translucent_group), "g");

    constexpr int difference = 10;
    const std::vector nested{make_layer_chunk(),
                             make_layer_chunk({.type = group, .mode = difference}),
                             make_layer_chunk({.type = group, .depth = 1}),
                             make_layer_chunk({.depth = 2, .mode = difference}),
                             make_layer_chunk(),
                             make_image_cel({0}, "rrr"),
                             make_image_cel({3}, "rr."),
                             make_image_cel({4}, "b")};
    EXPECT_EQ(read_ascii_frames({.width = 3, .flags = 3}, nested), "bkr");
}

TEST(Aseprite, OrdersCelsByLayerPlusZIndex) {
    const auto composite_stack = [](int bottom_z_index, int top_z_index, int flags = visible) {
        return read_ascii_frames({3, 1}, {make_layer_chunk({flags}), make_layer_chunk({hidden}), make_layer_chunk(),
                                          make_image_cel({.z = bottom_z_index}, "rr."),
                                          make_image_cel({.layer = 2, .z = top_z_index}, ".gg")});
    };
    EXPECT_EQ(composite_stack(1, 0), "rgg");
    EXPECT_EQ(composite_stack(2, 0), "rrg");
    EXPECT_EQ(composite_stack(0, -2), "rrg");
    EXPECT_EQ(composite_stack(0, -9, background), "rgg");
}

TEST(Aseprite, SharesTheLinkedCelsPixels) {
    EXPECT_EQ(format_ascii_frames(read_frames({2, 1}, {{{make_layer_chunk(), make_image_cel({}, "r")}},
                                                       {},
                                                       {{make_linked_cel({0, 1}, 0)}},
                                                       {{make_linked_cel({}, 2)}}})),
              "r. .. .r r.");
    EXPECT_THAT(read_ascii_frames({}, {make_layer_chunk(), make_linked_cel({}, 0)}),
                HasSubstr("frame 0: chunk 1: earlier frame index is 0"));
}

TEST(Aseprite, ReadsGrayscale) {
    EXPECT_EQ(read_first_pixel({.depth = 16},
                               {make_layer_chunk(), make_image_cel({}, 1, 1, encode_little_endian(1, {90, 200}))}),
              (Rgba8{90, 90, 90, 200}));
}

TEST(Aseprite, ReadsIndexedColorWithFramePalette) {
    const FileHeader file{.width = 3, .depth = 8, .transparent_index = 1};
    const std::string indices = make_image_cel({}, 3, 1, encode_little_endian(1, {0, 1, 2}));
    EXPECT_EQ(format_ascii_frames(read_frames(file, {{{make_palette_chunk(0, "rgb"), make_layer_chunk(), indices}},
                                                     {{make_palette_chunk(2, "w"), make_linked_cel({}, 0)}}})),
              "r.b r.w");
    EXPECT_EQ(read_ascii_frames(file, {make_palette_chunk(0, "rgb"), make_layer_chunk({background}), indices}), "rgb");

    const auto make_legacy_palette_chunk = [](int type, int max_value) {
        return make_chunk(type, encode_little_endian(2, {2}) +
                                    encode_little_endian(1, {0, 1, 0, max_value, 0, 1, 1, max_value, 0, 0}));
    };
    EXPECT_EQ(read_ascii_frames(file, {make_legacy_palette_chunk(4, 255), make_layer_chunk(), indices}), "g.r");
    EXPECT_EQ(read_ascii_frames(file, {make_legacy_palette_chunk(0x11, 63), make_layer_chunk(), indices}), "g.r");
    EXPECT_EQ(read_ascii_frames(
                  file, {make_palette_chunk(0, "rgb"), make_legacy_palette_chunk(4, 255), make_layer_chunk(), indices}),
              "r.b");
}

TEST(Aseprite, AppliesTileFlipFlags) {
    const auto draw_tile = [](int64_t bits) {
        return read_ascii_frames({3, 2}, {make_tileset_chunk(2, "kk/kk/rg/bw"), make_layer_chunk({.type = tilemap}),
                                          make_tilemap_cel({0, -1}, {0, bits, 1})});
    };
    EXPECT_EQ(draw_tile(1), ".rg/.bw");
    EXPECT_EQ(draw_tile(1 | flip_x), ".gr/.wb");
    EXPECT_EQ(draw_tile(1 | flip_y), ".bw/.rg");
    EXPECT_EQ(draw_tile(1 | flip_diagonal), ".rb/.gw");
    // A quarter turn clockwise.
    EXPECT_EQ(draw_tile(1 | flip_diagonal | flip_x), ".br/.wg");
    EXPECT_EQ(draw_tile(2), ".../...");
    EXPECT_EQ(read_ascii_frames({}, {make_layer_chunk({.type = tilemap}), make_tilemap_cel({}, {1})}),
              "frame 0: layer \"paint\": the layer's tileset does not exist");
}

TEST(Aseprite, CreatesOneClipPerTag) {
    const Frame first{{make_tag_chunk("a", 0, 1), make_tag_chunk("b", 1, 2, 1, 3), make_tag_chunk("c", 0, 2, 2),
                       make_tag_chunk("d", 2, 9, 3, 2), make_tag_chunk("e", 5, 6)},
                      40};
    const source::Sprites sprites = read_frames({}, {first, {{}, 0}, {{}, 250}}).value();
    ASSERT_EQ(sprites.clips.size(), 4);
    EXPECT_EQ(sprites.clips[0].keys, (std::vector<SpriteKey>{{0, 0.04}, {1, 0.07}}));
    EXPECT_EQ(sprites.clips[3].keys, (std::vector<SpriteKey>{{2, 0.25}}));
    EXPECT_EQ(sprites.clips[0].playback, SpritePlayback{});
    EXPECT_EQ(sprites.clips[1].playback, (SpritePlayback{Wrap::loop, true, 3}));
    EXPECT_EQ(sprites.clips[2].playback, SpritePlayback{Wrap::ping_pong});
    EXPECT_EQ(sprites.clips[3].playback, (SpritePlayback{Wrap::ping_pong, true, 2}));
    EXPECT_THAT(sprites.warnings, testing::ElementsAre(HasSubstr("tag \"e\"")));
}

TEST(Aseprite, ReadsEventsFromCelUserData) {
    const source::Sprites sprites =
        read_frames({}, {{{make_layer_chunk(), make_user_data_chunk("a note"), make_image_cel({}, "r"),
                           make_user_data_chunk("step"), make_tag_chunk("all", 0, 1), make_user_data_chunk("a note")}},
                         {{make_image_cel({}, "g"), make_user_data_chunk("event:hit")}}})
            .value();
    EXPECT_EQ(sprites.clips.at(0).events, (std::vector<Event>{{"step", 0}, {"hit", 0.1}}));
}

TEST(Aseprite, LinkedCelsShareTheirEvent) {
    const source::Sprites sprites = read_frames({}, {{{make_layer_chunk(), make_tag_chunk("run", 1, 3),
                                                       make_image_cel({}, "r"), make_user_data_chunk("event:step")}},
                                                     {{make_linked_cel({}, 0)}},
                                                     {{make_image_cel({}, "g")}},
                                                     {{make_linked_cel({}, 1)}}})
                                        .value();
    EXPECT_EQ(sprites.clips.at(0).events, (std::vector<Event>{{"step", 0}, {"step", 0.2}}));
}

TEST(Aseprite, StoresOnlyVisiblePixelsOfLargeCanvas) {
    std::vector<Frame> frames{
        {{make_layer_chunk({visible, group}), make_layer_chunk({.depth = 1}), make_image_cel({1}, ".r/.g")}}};
    for (int step = 1; step < 100; ++step) frames.push_back({{make_linked_cel({1, 9000 + step, 8000}, 0)}});
    const source::Sprites sprites = read_frames({.width = 16384, .height = 16384, .flags = 3}, frames).value();
    ASSERT_EQ(sprites.pages.size(), 1);
    EXPECT_EQ(format_ascii_image(sprites.pages[0].image), "r/g");
    EXPECT_EQ(sprites.frames.at(99).size, glm::ivec2(16384));
    EXPECT_EQ(sprites.frames.at(99).get_trim_rect(), (PixelRect{9100, 8000, 1, 2}));
}

TEST(Aseprite, AppliesThePixelRatioToFramesAndSlices) {
    constexpr size_t ratio_offset = 34;
    std::string file = FileHeader{3, 2}.encode({{{make_layer_chunk(), make_image_cel({.x = 1, .y = 1}, "rg"),
                                                  make_pivot_slice_chunk("feet", {0, 1, 0, 2, 2, 1, 2})}}});
    const source::Sprites sprites = read_bytes(file.replace(ratio_offset, 2, encode_little_endian(1, {4, 2}))).value();
    EXPECT_EQ(format_ascii_frames(sprites), "....../..rrgg");
    EXPECT_EQ(sprites.slices.at(0).keys.at(0).rect, (PixelRect{2, 0, 4, 2}));
    EXPECT_EQ(sprites.frames[0].pivot, Vec2(4.0f / 6, 1));
}

TEST(Aseprite, ReadsPivotsFromSlice) {
    const std::string feet = make_pivot_slice_chunk("feet", {0, 2, 2, 4, 4, 2, 4, 2, 0, 0, 4, 4, 0, 2});
    const source::Sprites sprites = read_frames({8, 8}, {{{feet}}, {}, {}}).value();
    EXPECT_EQ(sprites.slices.at(0).keys.at(0).rect, (PixelRect{2, 2, 4, 4}));
    EXPECT_EQ(sprites.frames[1].pivot, Vec2(0.5f, 0.75f));
    EXPECT_EQ(sprites.frames[2].pivot, Vec2(0, 0.25f));

    const auto read_pivot_with_second_slice = [&](const std::string& name) {
        return read_single_frame({8, 8}, {feet, make_pivot_slice_chunk(name, {0, 0, 0, 1, 1, 8, 8})})
            .value()
            .frames[0]
            .pivot;
    };
    EXPECT_EQ(read_pivot_with_second_slice("hand"), Vec2(0.5f));
    EXPECT_EQ(read_pivot_with_second_slice("Pivot"), Vec2(1));
}

TEST(Aseprite, RejectsInputThatExceedsLimits) {
    const Frame corners{
        {make_layer_chunk(), make_layer_chunk(), make_image_cel({}, "r"), make_image_cel({1, 16383, 16383}, "g")}};
    EXPECT_THAT(format_ascii_frames(read_frames({16384, 16384}, std::vector(5, corners))),
                HasSubstr("pixels to blend"));
    EXPECT_THAT(read_ascii_frames({}, {make_layer_chunk(), make_image_cel({}, 16000, 16000, "")}),
                HasSubstr("cannot hold 16000x16000 pixels"));
    EXPECT_THAT(read_ascii_frames({}, {make_layer_chunk(), make_image_cel({}, 1, 1, make_zero_bytes(1 << 20))}),
                HasSubstr("corrupt"));
    EXPECT_THAT(read_ascii_frames({}, {make_tileset_chunk(INT32_MAX, "r")}), HasSubstr("bytes of tiles"));

    EXPECT_EQ(read_single_frame({}, {make_tileset_chunk(INT32_MAX, "r")}).error().code, ErrorCode::limit_exceeded);
    std::vector<Frame> linked(2000, Frame{{make_linked_cel({}, 0)}});
    linked[0] = {{make_layer_chunk(), make_image_cel({}, 1024, 1024, make_zero_bytes(4 << 20))}};
    EXPECT_THAT(format_ascii_frames(read_frames({}, linked)), HasSubstr("pixels to blend"));

    std::vector<std::string> groups(100);
    for (int depth = 0; depth < 100; ++depth) groups[depth] = make_layer_chunk({visible, group, depth});
    EXPECT_THAT(read_ascii_frames({}, groups), HasSubstr("levels of nested groups"));
}

TEST(Aseprite, HandlesCorruptInput) {
    const Frame first{{make_palette_chunk(0, "rg"), make_tileset_chunk(2, "../../rg/bw"),
                       make_layer_chunk({.type = group}), make_layer_chunk({.depth = 1, .mode = 12}),
                       make_layer_chunk({.type = tilemap}), make_tag_chunk("a", 0, 1),
                       make_pivot_slice_chunk("s", {0, 0, 0, 1, 1, 0, 0}), make_image_cel({1}, "rg/b."),
                       make_user_data_chunk("step"), make_tilemap_cel({2}, {1})}};
    expect_handles_corruption(FileHeader{.width = 2, .height = 2, .flags = 3}.encode(
                                  {first, {{make_linked_cel({1}, 0), make_linked_cel({2}, 0)}}}),
                              read_bytes);
}

}  // namespace
}  // namespace kineo::test::ase

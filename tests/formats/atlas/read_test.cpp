#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "kineo/formats/atlas.h"
#include "kineo/formats/image.h"
#include "kineo/load/flipbook.h"
#include "support/corpus.h"

namespace kineo::formats {
namespace {

using source::Sprites;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::byte> to_bytes(std::string_view text) {
    const std::span bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

/// Red is x and green is y.
std::vector<std::byte> make_gradient_png(uint8_t side) {
    Image image(side, side);
    for (uint8_t y = 0; y < side; ++y) {
        for (uint8_t x = 0; x < side; ++x) image.at(x, y) = {x, y, 0, 255};
    }
    return write_png(image).value();
}

using Files = std::map<std::string, std::vector<std::byte>>;

Result<Sprites> read_json(std::string_view json, Files files = {}) {
    files.emplace("a.png", make_gradient_png(8));
    return read_atlas(to_bytes(json), "a.json", [&](std::string_view path) -> Result<std::vector<std::byte>> {
        const auto found = files.find(std::string(path));
        if (found == files.end()) return make_error(std::string(path) + " is missing");
        return found->second;
    });
}

/// A hash of one-pixel frames.
std::string make_sheet_json(const std::vector<std::string>& names, std::string_view extra_members = R"("meta": {})") {
    std::string frames;
    for (const std::string& name : names) {
        frames +=
            fmt::format(R"({}"{}": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}})", frames.empty() ? "" : ",", name);
    }
    return fmt::format(R"({{"frames": {{{}}}, {}}})", frames, extra_members);
}

/// Reads a hash of one-pixel frames with the tags "a" and "b".
Result<Sprites> read_with_two_tags(const std::vector<std::string>& names, int a_from, int a_to, int b_from, int b_to) {
    return read_json(
        make_sheet_json(names, fmt::format(R"("meta": {{"frameTags": [{{"name": "a", "from": {}, "to": {}}},
                                            {{"name": "b", "from": {}, "to": {}}}]}})",
                                           a_from, a_to, b_from, b_to)));
}

/// Such as "a: 0 - 1; b: 2; ".
std::string format_clips(const Result<Sprites>& sprites) {
    if (!sprites) return sprites.error().message;
    std::string text;
    for (const SpriteSequence& clip : sprites->clips) {
        text += clip.name + ":";
        for (const SpriteKey& key : clip.keys) text += key.frame ? fmt::format(" {}", *key.frame) : " -";
        text += "; ";
    }
    return text;
}

TEST(ReadAtlas, PreservesHashOrderWithDuplicateAndEscapedKeys) {
    const Sprites sprites =
        read_json("\xEF\xBB\xBF" + make_sheet_json({"z", "10", "2", "z", R"(\u8dd1 \":)", ""})).value();
    std::vector<std::string> names;
    for (const AtlasRegion& frame : sprites.frames) names.push_back(frame.name);
    EXPECT_THAT(names, ElementsAre("z", "10", "2", "z", "跑 \":", ""));
}

TEST(ReadAtlas, ReadsTwentyThousandFrames) {
    std::vector<std::string> names(20'000);
    for (size_t frame = 0; frame < names.size(); ++frame) names[frame] = fmt::format("f{}", names.size() - frame);
    const Sprites sprites = read_json(make_sheet_json(names)).value();
    EXPECT_EQ(sprites.frames.back().name, "f1");
    EXPECT_EQ(sprites.clips.at(0).keys.front().frame, 19'999);
}

TEST(ReadAtlas, RestoresTrimAndRotation) {
    const Sprites sprites = read_json(R"({"meta": {"scale": "0.5"}, "frames": [{"filename": "f", "duration": 250,
        "frame": {"x": 1, "y": 2, "w": 3, "h": 2}, "rotated": true, "trimmed": true, "anchor": {"x": 0.25, "y": 1},
        "spriteSourceSize": {"x": 2, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 6, "h": 4}}]})")
                                .value();
    Image expected(6, 4);
    for (uint8_t x = 0; x < 3; ++x) {
        // Turned clockwise, the top row runs down the right side.
        expected.at(2 + x, 1) = {2, static_cast<uint8_t>(2 + x), 0, 255};
        expected.at(2 + x, 2) = {1, static_cast<uint8_t>(2 + x), 0, 255};
    }
    EXPECT_EQ(sprites.get_frame_image(0), expected);
    EXPECT_EQ(sprites.frames[0].pivot, Vec2(0.25f, 1));
    EXPECT_EQ(sprites.frames[0].seconds, 0.25);
    EXPECT_EQ(sprites.resolution, 0.5);
}

TEST(ReadAtlas, RemovesInnerPadding) {
    const Sprites sprites = read_json(R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 7, "h": 6}, "trimmed": false,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 3, "h": 2}, "sourceSize": {"w": 3, "h": 2}}]})")
                                .value();
    EXPECT_EQ(sprites.frames[0].rect, (PixelRect{2, 2, 3, 2}));
}

TEST(ReadAtlas, ReadsDirectionsAndRepeats) {
    const Sprites sprites = read_json(make_sheet_json({"p", "q"}, R"("meta": {"frameTags": [
        {"name": "a", "from": 0, "to": 1, "direction": "reverse", "repeat": "3"},
        {"name": "b", "from": 0, "to": 1, "direction": "pingpong_reverse"}]})"))
                                .value();
    EXPECT_EQ(sprites.clips.at(0).playback, (SpritePlayback{Wrap::loop, true, 3}));
    EXPECT_EQ(sprites.clips.at(1).playback, (SpritePlayback{Wrap::ping_pong, true, 0}));
}

TEST(ReadAtlas, ReadsPivotsFromSlice) {
    const std::string json = make_sheet_json({"p"}, R"("meta": {"slices": [{"name": "feet", "keys": [
        {"frame": 0, "bounds": {"x": 1, "y": 2, "w": 3, "h": 4}, "pivot": {"x": 1, "y": 1}}]}]})");
    EXPECT_EQ(read_json(json).value().frames[0].pivot, Vec2(2, 3));
}

TEST(ReadAtlas, CreatesClipsFromNumberedNames) {
    EXPECT_EQ(format_clips(read_json(
                  make_sheet_json({"run_10.png", "run_9.png", "rock1.png", "fly/2@2x.png", "fly/1@2x.png", "7", "8"}))),
              "run: 1 0; fly: 4 3; a: 5 6; ");
}

TEST(ReadAtlas, MapsTagsCorrectlyWhenEmptyFramesAreOmitted) {
    EXPECT_EQ(format_clips(read_with_two_tags({"a:0", "a:2", "b:3"}, 0, 2, 3, 3)), "a: 0 - 1; b: 2; ");
    EXPECT_EQ(format_clips(read_with_two_tags({"f 0", "f 2", "f 3", "f 4", "f 5"}, 0, 2, 3, 3)), "a: 0 - 1; b: 2; ");
    EXPECT_EQ(format_clips(read_with_two_tags({"f 1", "f 2", "f 3"}, 0, 1, 2, 3)), "a: - 0; b: 1 2; ");
    EXPECT_EQ(format_clips(read_with_two_tags({"f 0", "f 1"}, 0, 2, 3, 4)), "a: 0 1 -; ");
    EXPECT_THAT(format_clips(read_with_two_tags({"a:0", "a:2", "b:0", "c:0"}, 0, 2, 3, 3)), HasSubstr("Ignore Empty"));
    EXPECT_THAT(format_clips(read_with_two_tags({"p", "q", "r"}, 0, 2, 3, 3)), HasSubstr("frameTags[1]: \"to\" is 3"));
}

TEST(ReadAtlas, MapsTagsForAnyFirstFrameNumber) {
    EXPECT_EQ(format_clips(read_with_two_tags({"f 1", "f 2", "f 3"}, 0, 1, 2, 2)), "a: 0 1; b: 2; ");
    EXPECT_EQ(format_clips(read_with_two_tags({"a 0", "a 1", "b 0"}, 0, 1, 2, 2)), "a: 0 1; b: 2; ");
    EXPECT_EQ(format_clips(read_with_two_tags({"a 0", "a 1", "a 2"}, 0, 1, 2, 2)), "a: 0 1; b: 2; ");
}

TEST(ReadAtlas, RestoresNumericOrderOfSortedKeys) {
    const Sprites sprites = read_with_two_tags({"f 10", "f 8", "f 9"}, 8, 9, 10, 10).value();
    EXPECT_EQ(sprites.frames.at(sprites.clips.at(1).keys.at(0).frame.value()).name, "f 10");
}

struct TagRange {
    std::string name;
    int from = 0;
    int to = 0;
};

/// An Aseprite export with a frame for each of `names`. `extra_meta` ends in a comma.
Result<Sprites> read_export(const std::vector<std::string>& names, const std::vector<TagRange>& tags,
                            std::string_view extra_meta = "") {
    std::string list;
    for (const auto& [name, from, to] : tags) {
        list += fmt::format(R"({}{{"name": "{}", "from": {}, "to": {}}})", list.empty() ? "" : ",", name, from, to);
    }
    return read_json(make_sheet_json(
        names, fmt::format(R"("meta": {{"app": "aseprite", {} "frameTags": [{}]}})", extra_meta, list)));
}

TEST(ReadAtlas, CountsTagsFromZeroInEachSprite) {
    const std::vector<std::string> names{"hero 0.ase",  "hero 1.ase",  "coin.ase",
                                         "slime 0.ase", "slime 1.ase", "slime 2.ase"};
    EXPECT_EQ(format_clips(read_export(names, {{"walk", 0, 1}, {"hop", 0, 1}, {"hit", 2, 2}})),
              "walk: 0 1; hop: 3 4; hit: 5; ");
    EXPECT_EQ(format_clips(read_export(names, {{"idle", 0, 1}, {"idle", 0, 2}})),
              "hero/idle: 0 1; slime/idle: 3 4 5; ");
    EXPECT_EQ(format_clips(read_export(names, {{"hop", 0, 2}})), "hero: 0 1; hop: 3 4 5; ");
    EXPECT_EQ(format_clips(read_export(names, {{"hero/sit", 0, 0}, {"slime/hop", 1, 1}})),
              "hero/sit: 0; slime/hop: 4; ");
    EXPECT_THAT(format_clips(read_export({"a 0", "a 1", "b 0", "b 1"}, {{"hop", 0, 1}})),
                HasSubstr("--tagname-format"));
}

TEST(ReadAtlas, ReadsSplitTagsAndSplitLayers) {
    EXPECT_EQ(format_clips(read_export({"a #up 0", "a #down 1", "b #up 0", "b #up 1"},
                                       {{"up", 0, 0}, {"down", 1, 1}, {"up", 0, 1}})),
              "a/up: 0; down: 1; b/up: 2 3; ");
    EXPECT_EQ(format_clips(read_export({"a (body) 0", "a (body) 1", "a (hat) 0", "a (hat) 1"}, {{"walk", 0, 1}})),
              "walk: 0 1; hat/walk: 2 3; ");
    EXPECT_EQ(format_clips(read_export({"left 0", "left 1", "right 0", "right 1"}, {{"x", 0, 1}, {"y", 2, 3}})),
              "x: 0 1; y: 2 3; ");
}

TEST(ReadAtlas, KeepsOneTimelineForFramesThatWereRenamed) {
    EXPECT_EQ(format_clips(read_export({"old 2", "hero 1"}, {{"walk", 0, 1}})), "walk: 0 1; ");
    EXPECT_EQ(format_clips(read_export({"old 39", "hero 1", "end"}, {{"walk", 0, 1}})), "walk: 0 1; ");
}

TEST(ReadAtlas, AssignsPivotSlicePerSprite) {
    const auto make_slice = [](int x) {
        return fmt::format(R"({{"name": "pivot", "keys": [{{"frame": 0, "bounds": {{"x": 0, "y": 0, "w": 1, "h": 1}},
                              "pivot": {{"x": {}, "y": 0}}}}]}})",
                           x);
    };
    const Sprites sprites = read_export({"a 0", "a 1", "b 0", "b 1"}, {{"walk", 0, 1}, {"hop", 0, 1}},
                                        fmt::format(R"("slices": [{}, {}],)", make_slice(1), make_slice(3)))
                                .value();
    EXPECT_EQ(sprites.frames.at(1).pivot, Vec2(1, 0));
    EXPECT_EQ(sprites.frames.at(2).pivot, Vec2(3, 0));
}

TEST(ReadAtlas, MasksFramesByPolygon) {
    const auto read_polygon = [](std::string_view triangle) {
        return read_json(fmt::format(R"({{"frames": [{{"frame": {{"x": 2, "y": 1, "w": 4, "h": 4}},
            "verticesUV": [[2, 1], [6, 1], [2, 5]], "triangles": [{}]}}]}})",
                                     triangle));
    };
    Image expected(4, 4);
    for (uint8_t y = 0; y < 4; ++y) {
        for (uint8_t x = 0; x + y < 4; ++x)
            expected.at(x, y) = {static_cast<uint8_t>(2 + x), static_cast<uint8_t>(1 + y), 0, 255};
    }
    EXPECT_EQ(read_polygon("[0, 1, 2]").value().get_frame_image(0), expected);
    EXPECT_EQ(read_polygon("[2, 1, 0]").value().get_frame_image(0), expected);
    EXPECT_THAT(format_clips(read_polygon("[0, 1, 3]")), HasSubstr("triangles[0]: vertex index is 3"));
}

TEST(ReadAtlas, ReadsKineoTagsWithoutReversedEntries) {
    const std::string first_page =
        make_sheet_json({"0"}, R"("meta": {"app": "Kineo", "related_multi_packs": ["a-1.json"],
        "multiPageTags": [{"name": "sway", "from": 0, "to": 1, "direction": "pingpong_reverse", "index": 0}]})");
    const Result<Sprites> sprites =
        read_json(first_page, {{"a-1.json", to_bytes(make_sheet_json({"1"}))}, {"a-1.png", make_gradient_png(4)}});
    ASSERT_EQ(format_clips(sprites), "sway: 0 1; ");
    EXPECT_EQ(sprites->clips[0].playback, (SpritePlayback{Wrap::ping_pong, true, 0}));
    EXPECT_EQ(sprites->frames[1].page, 1);
}

TEST(ReadAtlas, MergesRelatedPagesAndAnimations) {
    const std::string second =
        make_sheet_json({"r2"}, R"("animations": {"run": ["r2"]}, "meta": {"related_multi_packs": ["a.json"]})");
    const Result<Sprites> sprites =
        read_json(make_sheet_json({"r1", "r3"}, R"("animations": {"run": ["r1", "r3"], "hop": ["r2", "r2", "r1"]},
                               "meta": {"related_multi_packs": ["b.json", "a.json", "b.json"]})"),
                  {{"b.json", to_bytes(second)}, {"b.png", make_gradient_png(4)}});
    ASSERT_EQ(format_clips(sprites), "run: 0 2 1; hop: 2 2 0; ");
    EXPECT_EQ(sprites->pages.at(sprites->frames[2].page).image.width, 4);
}

TEST(ReadAtlas, ReadsPhasersMultiAtlas) {
    const Result<Sprites> sprites = read_json(R"({"textures": [
        {"image": "a.png", "scale": 2, "frames": [{"filename": "r2", "frame": {"x": 0, "y": 0, "w": 8, "h": 8}}]},
        {"image": "b.png", "frames": [{"filename": "r1", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}}]}]})",
                                              {{"b.png", make_gradient_png(4)}});
    ASSERT_EQ(format_clips(sprites), "r: 1 0; ");
    EXPECT_EQ(sprites->frames[1].page, 1);
    EXPECT_EQ(sprites->resolution, 2);
}

TEST(ReadAtlas, ResolvesImageByNameAndSize) {
    const auto resolve_image = [](std::string_view image, int side) {
        const std::string meta =
            fmt::format(R"("meta": {{"image": "{0}", "size": {{"w": {1}, "h": {1}}}}})", image, side);
        return read_json(make_sheet_json({"f"}, meta), {{"b.png", make_gradient_png(4)}}).value().pages[0].name;
    };
    EXPECT_EQ(resolve_image(R"(G:\\art\\b.png)", 4), "b.png");
    EXPECT_EQ(resolve_image("gone.png", 8), "a.png");
    EXPECT_EQ(resolve_image("b.png", 8), "a.png");
}

TEST(ReadAtlas, ReportsErrorLocation) {
    EXPECT_EQ(format_clips(read_json(R"({"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1}}}})")),
              "frames.f.frame.h is missing; expected a number");
    EXPECT_THAT(format_clips(read_json(R"({"frames": {"f": {"frame": {"x": 8, "y": 0, "w": 1, "h": 1}}}})")),
                HasSubstr("frame 0 \"f\": the 1x1 rectangle at (8, 0) is not inside"));
    EXPECT_EQ(format_clips(read_json(make_sheet_json({"f"}, R"("animations": {"run": ["g"]})"))),
              "animations.run[0]: there is no frame \"g\"");
    EXPECT_EQ(format_clips(read_json(make_sheet_json({"f"}, R"("meta": {"related_multi_packs": ["b.json"]})"))),
              "b.json is missing");
    EXPECT_THAT(format_clips(read_with_two_tags({"f0"}, 0, 2'000'000'000, 0, 0)), HasSubstr("less than the limit"));
}

TEST(ReadAtlas, RejectsEveryTruncation) {
    const std::string complete_file = make_sheet_json({"f0", "f1"});
    for (size_t size = 0; size < complete_file.size(); ++size)
        EXPECT_FALSE(read_json(complete_file.substr(0, size))) << size;
}

TEST(AtlasCorpus, KeepsRotatedPixelsRepeatedTagsAndRelatedPages) {
    const auto directory = test::get_corpus_path("sprites");
    KINEO_SKIP_WITHOUT(directory);
    const auto load_corpus_flipbook = [&](const char* file) { return load_flipbook(directory / file).value(); };
    const auto load_frame_image = [&](const char* file) {
        const Flipbook flipbook = load_corpus_flipbook(file);
        const auto cell = std::ranges::find(flipbook.cells, "100px-1,202,0,200-Scythescraper.png", &AtlasRegion::name);
        return flipbook.get_frame_image(cell - flipbook.cells.begin());
    };
    EXPECT_EQ(load_frame_image("texturepacker/flixel/test-trim-rotation.json"),
              load_frame_image("texturepacker/flixel/test-trim.json"));
    EXPECT_TRUE(load_corpus_flipbook("aseprite-json/flixel-player/player.json").clip("fall (2)"));
    EXPECT_EQ(load_corpus_flipbook("aseprite-json/hash/man.json").cells.at(2).name, "man 2.aseprite");
    EXPECT_EQ(load_corpus_flipbook("aseprite-json/array/faces.json").slices.size(), 5);
    EXPECT_EQ(load_corpus_flipbook("texturepacker/pixi/building1-1.json").cells.size(), 5);
    EXPECT_TRUE(load_corpus_flipbook("texturepacker/pixi/fighter.json").clip("rollSequence"));
}

}  // namespace
}  // namespace kineo::formats

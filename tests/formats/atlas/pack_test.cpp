#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <random>

#include "kineo/cook/atlas.h"
#include "kineo/formats/atlas.h"
#include "kineo/load/flipbook.h"
#include "support/corpus.h"
#include "support/temporary_directory.h"

namespace kineo {
namespace {

using source::Sprites;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Rgba8 red{255, 0, 0, 255};

/// Frames of noise, in boxes of random sizes within 24x24 images.
Sprites make_noise_sprites(size_t frames, std::string name = "noise") {
    std::mt19937 random(frames);
    Sprites sprites{.name = std::move(name)};
    for (size_t frame = 0; frame < frames; ++frame) {
        Image image(24, 24);
        const glm::uvec4 box{random() % 10, random() % 10, 11 + random() % 14, 11 + random() % 14};
        for (uint32_t y = box.y; y < box.w; ++y) {
            for (uint32_t x = box.x; x < box.z; ++x) image.at(x, y) = std::bit_cast<Rgba8>(uint32_t(random()));
        }
        sprites.add_frame(fmt::format("f{}", frame), std::move(image));
    }
    return sprites;
}

SpriteSequence make_range_clip(std::string name, uint32_t first, uint32_t count) {
    SpriteSequence clip{.name = std::move(name)};
    for (uint32_t frame = first; frame < first + count; ++frame) clip.keys.push_back({frame});
    return clip;
}

Sprites pack_or_throw(const Sprites& sprites, const PackOptions& options = {}) {
    return pack({&sprites, 1}, options).value();
}

Sprites round_trip_atlas(const Sprites& sprites) {
    const test::TemporaryDirectory directory;
    const auto files = formats::write_atlas(sprites, "图 集.json").value();
    for (const formats::AtlasFile& file : files) directory.write(file.name, file.bytes);
    return load_sprites(directory.path() / "图 集.json").value();
}

void expect_same_frames(const Sprites& actual, const Sprites& expected) {
    ASSERT_EQ(actual.frames.size(), expected.frames.size());
    for (size_t frame = 0; frame < expected.frames.size(); ++frame) {
        std::array images{actual.get_frame_image(frame), expected.get_frame_image(frame)};
        for (Image& image : images) image.zero_transparent_pixels();
        EXPECT_TRUE(images[0] == images[1]) << frame;
        EXPECT_EQ(actual.frames[frame].name, expected.frames[frame].name);
        EXPECT_EQ(actual.frames[frame].pivot, expected.frames[frame].pivot);
        EXPECT_DOUBLE_EQ(actual.frames[frame].seconds, expected.frames[frame].seconds);
    }
}

void expect_min_gap(const Sprites& atlas, int32_t gap) {
    for (const AtlasRegion& first : atlas.frames) {
        for (const AtlasRegion& second : atlas.frames) {
            if (&first == &second || first.page != second.page) continue;
            const PixelRect &a = first.rect, &b = second.rect;
            ASSERT_GE(std::max({a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height}),
                      gap);
        }
    }
}

TEST(Pack, PreservesPixelsAndPaddingForAllOptions) {
    const Sprites sprites = make_noise_sprites(150);
    for (const PackOptions& options :
         std::vector<PackOptions>{{},
                                  {.max_size = 26},
                                  {.max_size = 100, .padding = 5, .extrude = 3},
                                  {.padding = 0, .extrude = 0, .rotate = true},
                                  {.max_size = 200, .trim = false, .power_of_two = true}}) {
        const Sprites atlas = pack_or_throw(sprites, options);
        expect_same_frames(atlas, sprites);
        expect_min_gap(atlas, static_cast<int32_t>(options.padding + 2 * options.extrude));
        EXPECT_TRUE(options.rotate || std::ranges::none_of(atlas.frames, &AtlasRegion::rotated));
        for (const auto& [name, page] : atlas.pages) {
            EXPECT_LE(std::max(page.width, page.height), options.max_size.value_or(4096));
            EXPECT_TRUE(!options.power_of_two || std::has_single_bit(page.pixels.size()));
        }
    }
}

TEST(Pack, OccupiesOver95PercentOfPage) {
    const Sprites atlas = pack_or_throw(make_noise_sprites(1000), {.padding = 0, .extrude = 0});
    double used_area = 0;
    for (const AtlasRegion& frame : atlas.frames) used_area += frame.rect.width * frame.rect.height;
    EXPECT_GT(used_area / static_cast<double>(atlas.pages.at(0).image.pixels.size()), 0.95);
}

TEST(Pack, DeduplicatesAndExtrudesEqualImages) {
    Sprites sprites;
    for (uint8_t frame = 0; frame < 3; ++frame) {
        Image image(8, 8, {frame, 9, 9, 0});
        image.at(frame, 2) = red;
        sprites.add_frame("", image);
    }
    sprites.add_frame("clear", Image(4, 4));
    const Sprites atlas = pack_or_throw(sprites, {.extrude = 2});
    EXPECT_EQ(atlas.pages.at(0).image, Image(5, 5, red));
    expect_same_frames(atlas, sprites);
}

TEST(Pack, StoresEqualImagesSeparatelyWithoutSharing) {
    Sprites duplicates;
    duplicates.add_frame("a", Image(4, 4, red));
    duplicates.add_frame("b", Image(4, 4, red));
    expect_min_gap(pack_or_throw(duplicates, {.deduplicate = false}), 4);
}

TEST(Pack, BleedsColorIntoTransparentPixels) {
    Sprites sprites;
    Image image(3, 3);
    image.at(1, 1) = red;
    sprites.add_frame("dot", image);
    Image expected(3, 3, {255, 0, 0, 0});
    expected.at(1, 1) = red;
    EXPECT_EQ(pack_or_throw(sprites, {.extrude = 0, .trim = false}).pages.at(0).image, expected);
}

TEST(Pack, KeepsEachClipThatFitsOnOnePage) {
    Sprites sprites = make_noise_sprites(60);
    sprites.clips.push_back(make_range_clip("all", 0, 60));
    for (uint32_t first = 0; first < 60; first += 6) sprites.clips.push_back(make_range_clip("", first, 6));
    const Sprites atlas = pack_or_throw(sprites, {.max_size = 90});
    ASSERT_EQ(atlas.clips.size(), sprites.clips.size());
    for (const SpriteSequence& clip : atlas.clips) EXPECT_EQ(atlas.spans_multiple_pages(clip), clip.name == "all");
}

TEST(Pack, EnlargesOnlyThePageOfAClipThatNeedsIt) {
    // With their margins, 16 of these frames fit a page of 4096 pixels a side, and 17 do not.
    Sprites sprites;
    for (uint8_t frame = 0; frame < 18; ++frame) sprites.add_frame("", Image(4000, 1, {frame, 0, 0, 255}));
    sprites.clips = {make_range_clip("long", 0, 17)};
    PackOptions options{.padding = 256, .extrude = 0};
    const Sprites atlas = pack_or_throw(sprites, options);
    ASSERT_EQ(atlas.pages.size(), 2);
    EXPECT_FALSE(atlas.spans_multiple_pages(atlas.clips.at(0)));
    EXPECT_EQ(atlas.pages[1].image.width, 4000);

    options.max_size = 4096;
    const Sprites limited = pack_or_throw(sprites, options);
    EXPECT_TRUE(limited.spans_multiple_pages(limited.clips.at(0)));
}

TEST(Pack, TrimsRotatedFrames) {
    Sprites sprites = make_noise_sprites(1);
    sprites.frames[0].rotated = true;
    expect_same_frames(pack_or_throw(sprites), sprites);
}

TEST(Pack, PrefixesClipNamesAndLimitsSlicesToTheirInput) {
    std::vector inputs{make_noise_sprites(2, "hero"), make_noise_sprites(2, "orc"), make_noise_sprites(3, "fire"),
                       make_noise_sprites(1), make_noise_sprites(1)};
    inputs[0].clips = {make_range_clip("walk", 0, 2), make_range_clip("jump", 1, 1)};
    inputs[1].clips = {make_range_clip("walk", 0, 2)};
    inputs[1].slices = {{"hit", {{.rect = {1, 2, 3, 4}}}}};
    inputs[3].frames[0].name = "coin_10";
    inputs[4].frames[0].name = "coin_9";
    const Sprites atlas = pack(inputs).value();
    std::vector<std::string> clips;
    for (const SpriteSequence& clip : atlas.clips)
        clips.push_back(fmt::format("{} {}", clip.name, *clip.keys[0].frame));
    EXPECT_THAT(clips, ElementsAre("hero/walk 0", "jump 1", "orc/walk 2", "fire 4", "coin 8"));
    EXPECT_EQ(atlas.slices.at(0).keys.at(0).frame, 2);
    EXPECT_EQ(atlas.slices.at(0).keys.at(1).frame, 4);
    EXPECT_TRUE(atlas.slices.at(0).keys.at(1).rect.empty());
}

TEST(Pack, RejectsInvalidInput) {
    EXPECT_FALSE(pack({}));
    std::vector inputs{make_noise_sprites(1), make_noise_sprites(2)};
    EXPECT_THAT(pack(inputs, {.max_size = 25, .trim = false}).error().message, HasSubstr("\"f0\" needs 26 pixels"));
    inputs[1].resolution = 2;
    EXPECT_THAT(pack(inputs).error().message, HasSubstr("one scale"));
    EXPECT_EQ(pack(inputs, {.resolution = 2}).value().resolution, 2);
}

TEST(Pack, CookPacksUnpackedFramesOfAnySize) {
    Sprites sprites = make_noise_sprites(3);
    sprites.add_frame("wide", Image(16384, 1, red));
    const Flipbook flipbook = cook(sprites).value();
    EXPECT_EQ(flipbook.pages.size(), 1);
    EXPECT_TRUE(flipbook.get_frame_image(3) == sprites.get_frame_image(3));
}

TEST(WriteAtlas, RoundTripsAllFields) {
    Sprites sprites = make_noise_sprites(20);
    sprites.resolution = 0.5;
    sprites.add_frame("</\"\\\n清>", Image(5, 3), 1.0 / 12);
    sprites.frames[3].pivot = {1.0f / 3, -2};
    sprites.clips = {
        make_range_clip("late", 17, 3),
        make_range_clip("all", 0, 20),
        make_range_clip("back", 2, 2),
        {"odd \"one\"", {{5, 0.25}, {std::nullopt, 0.5}, {5, 0.125}, {1, 1}}, {Wrap::once}, {{"step", 0.3}}}};
    sprites.clips[2].playback = {Wrap::ping_pong, true, 3};
    sprites.slices = {{"hit", {{4, {-1, 2, 3, 4}, PixelRect{1, 1, 1, 2}, glm::ivec2(5, -6)}}}};
    const Sprites atlas = pack_or_throw(sprites, {.max_size = 64, .rotate = true});
    ASSERT_GT(atlas.pages.size(), 1);

    const Sprites reloaded = round_trip_atlas(atlas);
    expect_same_frames(reloaded, sprites);
    EXPECT_EQ(reloaded.resolution, 0.5);
    const auto tie_fields = [](const SpriteSequence& clip) {
        return std::tie(clip.name, clip.keys, clip.playback, clip.events);
    };
    EXPECT_TRUE(std::ranges::equal(reloaded.clips, sprites.clips, {}, tie_fields, tie_fields));
    const SpriteSlice::Key key = reloaded.slices.at(0).keys.at(0);
    EXPECT_EQ(key.frame, 4);
    EXPECT_EQ(key.rect, (PixelRect{-1, 2, 3, 4}));
    EXPECT_EQ(key.centre, (PixelRect{1, 1, 1, 2}));
    EXPECT_EQ(key.pivot, glm::ivec2(5, -6));
}

TEST(WriteAtlas, WritesTagRangeAndAnimationListForEachClip) {
    Sprites sprites = make_noise_sprites(3);
    sprites.clips = {{"hop", {{2, 0.5}, {0, 0.25}, {1, 1}}, {Wrap::ping_pong}}};
    const auto json =
        nlohmann::ordered_json::parse(formats::write_atlas(pack_or_throw(sprites), "a.json").value().back().bytes);
    EXPECT_EQ(json["animations"]["hop"].dump(), R"(["3","4","5","4"])");
    EXPECT_EQ(json["meta"]["frameTags"][0]["from"], 3);
    EXPECT_EQ(json["frames"]["3"]["frame"], json["frames"]["2"]["frame"]);
    EXPECT_EQ(json["frames"]["3"]["duration"], 500);
}

TEST(WriteAtlas, WritesPhaserPageKeysAndRepeatCounts) {
    Sprites sprites = make_noise_sprites(3);
    sprites.clips = {make_range_clip("loop", 0, 3), make_range_clip("thrice", 0, 3), make_range_clip("once", 0, 3),
                     make_range_clip("sway", 0, 3)};
    sprites.clips[1].playback.repeats = 3;
    sprites.clips[2].playback.wrap = Wrap::once;
    sprites.clips[3].playback = {Wrap::ping_pong, true, 2};
    const Sprites atlas = pack_or_throw(sprites, {.max_size = 26, .trim = false});
    const auto json = nlohmann::ordered_json::parse(formats::write_atlas(atlas, "a.json").value().back().bytes);
    std::vector<std::string> animations;
    for (const auto& animation : json["anims"]) {
        std::string& text = animations.emplace_back(animation["repeat"].dump() + ":");
        for (const auto& frame : animation["frames"]) text.append(" ").append(frame["key"].get<std::string>());
    }
    EXPECT_THAT(animations, ElementsAre("-1: a a-1 a-2", "2: a a-1 a-2", "0: a a-1 a-2", "0: a-2 a-1 a a-1 a-2"));
}

TEST(WriteAtlas, WritesKeysInOrderWithShortestNumbers) {
    Sprites sprites;
    for (int frame = 0; frame < 11; ++frame) sprites.add_frame("f", Image(1, 1, red));
    sprites.frames[0].pivot = {0.1f, 1};
    const auto json =
        nlohmann::ordered_json::parse(formats::write_atlas(pack_or_throw(sprites), "a.json").value().back().bytes);
    const auto list_keys = [](const nlohmann::ordered_json& object) {
        std::string keys;
        for (const auto& member : object.items()) keys += member.key() + " ";
        return keys;
    };
    EXPECT_EQ(list_keys(json), "frames animations anims meta ");
    EXPECT_EQ(list_keys(json["frames"]), "0 1 2 3 4 5 6 7 8 9 10 ");
    EXPECT_EQ(list_keys(json["frames"]["0"]),
              "filename frame rotated trimmed spriteSourceSize sourceSize anchor pivot duration ");
    EXPECT_EQ(json["frames"]["0"]["pivot"].dump(), R"({"x":0.1,"y":1})");
}

TEST(WriteAtlas, RejectsFileNameWithoutJsonExtension) {
    EXPECT_EQ(formats::write_atlas(pack_or_throw(make_noise_sprites(1)), "a.png").error().code,
              ErrorCode::invalid_argument);
}

TEST(AtlasCorpus, RoundTripsEveryAtlas) {
    KINEO_SKIP_WITHOUT(test::get_corpus_path("sprites"));
    size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::get_corpus_path("sprites"))) {
        if (entry.path().extension() != ".json") continue;
        SCOPED_TRACE(entry.path());
        const Result<Sprites> sprites = load_sprites(entry.path());
        ASSERT_TRUE(sprites) << sprites.error().message;
        EXPECT_THAT(sprites->warnings, ElementsAre());
        expect_same_frames(round_trip_atlas(pack_or_throw(*sprites, {.max_size = 1024})), *sprites);
        ++count;
    }
    EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace kineo

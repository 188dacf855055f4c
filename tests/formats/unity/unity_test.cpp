#include "kineo/formats/unity.h"

#include <fmt/format.h>

#include "formats/unity/yaml.h"
#include "kineo/load/flipbook.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// All digits but for an "e", so that it looks like a number.
constexpr std::string_view guid = "0000000000000000e000000000000012";

std::string format_key(std::string_view time, int64_t id) {
    return fmt::format("    - time: {}\n      value: {{fileID: {}{}}}\n", time, id,
                       id == 0 ? "" : fmt::format(", guid: {}, type: 3", guid));
}

std::string format_curve(const std::string& keys, std::string_view path = "") {
    return fmt::format("  - curve:\n{}    attribute: m_Sprite\n    path: {}\n    classID: 212\n", keys, path);
}

std::string format_clip(const std::string& curves, std::string_view suffix = "    m_LoopTime: 1") {
    return fmt::format(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  m_Name: \"\\u8DD1 run\"\n"
        "  m_PPtrCurves:\n{}  m_SampleRate: 12\n  m_AnimationClipSettings:\n{}",
        curves, suffix);
}

std::string format_sprite(std::string_view name, int x, int y, std::string_view extra_fields = "") {
    return fmt::format("    - name: {}\n      rect: {{x: {}, y: {}, width: 2, height: 1}}\n{}", name, x, y,
                       extra_fields);
}

std::string format_meta(const std::string& importer) {
    return fmt::format("fileFormatVersion: 2\nguid: {}\nTextureImporter:\n{}", guid, importer);
}

std::string format_sheet_meta(const std::string& sprites, const std::string& table = "") {
    return format_meta("  spriteMode: 2\n  spriteSheet:\n    sprites:\n" + sprites + table);
}

std::string format_two_sprite_meta() {
    return format_sheet_meta(format_sprite("low", 0, 0, "      internalID: -2463261615376184777\n") +
                             format_sprite("high", 0, 1, "      internalID: 7\n"));
}

Result<source::Sprites> read_clip(const std::string& text, const std::string& texture_meta = format_two_sprite_meta()) {
    return formats::read_unity_clip(
        copy_to_bytes(text), [&](std::string_view requested_guid) -> Result<formats::UnityAsset> {
            if (requested_guid != guid) return make_error("no such texture");
            return formats::UnityAsset{"hero.png", encode_ascii_png("rg/bw"), copy_to_bytes(texture_meta)};
        });
}

TEST(UnityClip, HoldsEachSpriteUntilTheNextKey) {
    const auto sprites =
        read_clip(format_clip(format_curve(format_key("0", 7) + format_key("0.083333336", -2463261615376184777) +
                                           format_key("0.25", 0) + format_key("0.41666666", 7)),
                              "    m_LoopTime: 0\n  m_Events:\n  - time: 0.41666666\n    functionName: Step\n"));
    ASSERT_EQ(format_ascii_frames(sprites), "rg bw");
    const SpriteSequence& run = sprites->clips.at(0);
    const auto matches_key = [](std::optional<uint32_t> frame, double samples) {
        return testing::FieldsAre(frame, testing::DoubleNear(samples / 12, 1e-15));
    };
    EXPECT_EQ(run.name, "跑 run");
    EXPECT_THAT(run.keys,
                ElementsAre(matches_key(0, 1), matches_key(1, 2), matches_key(std::nullopt, 2), matches_key(0, 1)));
    EXPECT_EQ(run.playback.wrap, Wrap::once);
    EXPECT_EQ(run.events, (std::vector<Event>{{"Step", 5.0 / 12}}));
    EXPECT_EQ(sprites->frames[1].name, "low");
}

TEST(UnityClip, TrimsPerFrameTextures) {
    std::string keys;
    for (const char frame : {'0', '1'}) {
        keys += fmt::format("    - time: {0}\n      value: {{fileID: 21300000, guid: a{0}, type: 3}}\n", frame);
    }
    const std::string flips =
        "  m_FloatCurves:\n  - attribute: m_FlipX\n    curve:\n      m_Curve:\n"
        "      - {time: 0, value: 0}\n      - {time: 1.05, value: 1}\n";
    const auto sprites =
        formats::read_unity_clip(copy_to_bytes(format_clip(format_curve(keys) + flips)), [](std::string_view) {
            return Result<formats::UnityAsset>(
                {"hero.png", encode_ascii_png(".../rg."), copy_to_bytes(format_meta("  spriteMode: 1\n"))});
        });
    ASSERT_EQ(format_ascii_frames(sprites), ".../rg. .../rg. .../.gr");
    EXPECT_EQ(format_ascii_image(sprites->pages.at(1).image), "rg");
    EXPECT_EQ(format_ascii_image(sprites->pages.at(2).image), "gr");
}

TEST(UnityClip, PreservesOffSampleTimesAndStopTime) {
    const auto sprites = read_clip(format_clip(format_curve(format_key("0.1", 7) + format_key("0.375", 0)),
                                               "    m_StopTime: 1\n    m_LoopTime: 1"));
    EXPECT_EQ(sprites.value().clips.at(0).keys, (std::vector<SpriteKey>{{0, 0.375}, {std::nullopt, 0.625}}));
    EXPECT_EQ(sprites->clips[0].playback.wrap, Wrap::loop);
}

TEST(UnityClip, SelectsCurveNearestRoot) {
    const auto sprites = read_clip(
        format_clip(format_curve(format_key("0", -2463261615376184777), "Shadow") + format_curve(format_key("0", 7))));
    ASSERT_EQ(format_ascii_frames(sprites), "rg");
    EXPECT_THAT(sprites->warnings, ElementsAre(HasSubstr("left out")));
}

TEST(UnityClip, MirrorsFlippedSpritesAboutTheirPivots) {
    const auto format_flip_curve = [](std::string_view axis, std::string_view keys) {
        return fmt::format("  - curve: {{m_Curve: [{}]}}\n    attribute: m_Flip{}\n    path:\n", keys, axis);
    };
    const std::string flips =
        "  m_FloatCurves:\n" +
        format_flip_curve("X", "{time: 0, value: 0}, {time: 0.25, value: 1}, {time: 0.75, value: 1}") +
        format_flip_curve("Y", "{time: 0, value: 0}, {time: 0.5, value: 1}");
    const auto sprites =
        read_clip(format_clip(format_curve(format_key("0", 21300000)) + flips, "    m_StopTime: 1\n    m_LoopTime: 1"),
                  format_meta("  alignment: 6\n"));
    ASSERT_EQ(format_ascii_frames(sprites), "rg/bw gr/wb wb/gr");
    EXPECT_EQ(sprites->clips[0].keys, (std::vector<SpriteKey>{{0, 0.25}, {1, 0.25}, {2, 0.5}}));
    EXPECT_EQ(sprites->frames[1].pivot, Vec2(1, 1));
    EXPECT_THAT(sprites->warnings, testing::IsEmpty());
}

TEST(UnityClip, FindsSpritesByTheTablesOfEachVersion) {
    const std::string sprites = format_sprite("low", 0, 0) + format_sprite("high", 0, 1);
    const std::string second = format_clip(format_curve(format_key("0", 21300002)));
    EXPECT_EQ(format_ascii_frames(read_clip(second, format_sheet_meta(sprites))), "rg");
    for (const char* table : {"  fileIDToRecycleName:\n    21300000: high\n    21300002: low\n",
                              "  internalIDToNameTable:\n  - first:\n      213: 21300002\n    second: low\n",
                              "    nameFileIdTable:\n      low: 21300002\n"}) {
        EXPECT_EQ(format_ascii_frames(read_clip(second, format_sheet_meta(sprites, table))), "bw") << table;
    }
    EXPECT_EQ(format_ascii_frames(
                  read_clip(format_clip(format_curve(format_key("0", 21300000))), format_meta("  spriteMode: 1\n"))),
              "rg/bw");
    EXPECT_EQ(format_ascii_frames(read_clip(
                  second, format_sheet_meta(format_sprite("a", 0, 0) + format_sprite("over the edge", -1, 1)))),
              ".r");
}

TEST(UnityClip, UsesTheStoredPivotOnlyWithCustomAlignment) {
    const std::vector<Vec2> pivots{{0.5, 0.5}, {0, 0}, {0.5, 0}, {1, 0}, {0, 0.5},
                                   {1, 0.5},   {0, 1}, {0.5, 1}, {1, 1}, {0.25, 0.875}};
    for (size_t alignment = 0; alignment < pivots.size(); ++alignment) {
        const std::string texture = format_sheet_meta(format_sprite(
            "a", 0, 0, fmt::format("      alignment: {}\n      pivot: {{x: .25, y: 0.125}}\n", alignment)));
        EXPECT_EQ(read_clip(format_clip(format_curve(format_key("0", 21300000))), texture).value().frames[0].pivot,
                  pivots[alignment]);
    }
}

TEST(UnityClip, ReportsErrorLocationAndCause) {
    EXPECT_EQ(format_ascii_frames(read_clip(format_clip(format_curve(format_key("soon", 7))))),
              "line 8: time is \"soon\"; expected a number from -1e+15 to 1e+15");
    EXPECT_EQ(format_ascii_frames(read_clip(format_clip(format_curve(format_key("0", 8))))),
              "key 0: hero.png.meta has no sprite with the ID 8");
    EXPECT_THAT(format_ascii_frames(read_clip(format_clip(""))), HasSubstr("switches no sprites"));
    EXPECT_EQ(format_ascii_frames(read_clip(format_clip(format_curve(format_key("0", 7))),
                                            format_sheet_meta(format_sprite("a", 5, 0)))),
              "key 0: hero.png.meta: line 8: rect has no pixels inside the 2x2 texture");
    EXPECT_THAT(format_ascii_frames(read_clip(format_clip("    " + std::string(100'000, '[')))),
                HasSubstr("levels of nesting"));
    EXPECT_THAT(format_ascii_frames(read_clip(format_clip("  - &a [1]\n  - *a\n"))),
                HasSubstr("line 8: Unity's files have no aliases"));
}

TEST(UnityClip, HandlesCorruptInput) {
    const std::string complete = format_clip(format_curve(format_key("0", 7) + format_key("0.25", 0)));
    expect_handles_corruption(complete, [](const std::string& text) { return read_clip(text); });
    expect_handles_corruption(format_sheet_meta(format_sprite("a", 0, 0)) + "      internalID: 7",
                              [&](const std::string& text) { return read_clip(complete, text); });
}

TEST(UnityYaml, ReadsEveryObjectWithItsId) {
    const auto objects = formats::unity::parse_yaml(copy_to_bytes(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!91 &9100000\nA:\n  to: {fileID: -5, guid: AB}\n"
        "--- !u!1102 &-5 stripped\nB:\n  name: null\n"));
    ASSERT_EQ(objects.size(), 2);
    EXPECT_THAT(objects[0]["A"]["to"].as_reference(), testing::FieldsAre(-5, "ab"));
    EXPECT_EQ(objects[1].file_id, -5);
    EXPECT_TRUE(objects[1]["B"]["name"]);
}

class UnityProject : public testing::Test {
protected:
    UnityProject() {
        directory.write("Assets/Art/角色 1/Hero.PNG", encode_ascii_png("rg/bw"));
        directory.write("Assets/Art/角色 1/hero.png.meta", add_bom_and_crlf(format_two_sprite_meta()));
    }

    static std::string add_bom_and_crlf(const std::string& text) {
        std::string converted = "\xEF\xBB\xBF";
        for (const char character : text) converted += character == '\n' ? "\r\n" : std::string(1, character);
        return converted;
    }

    std::string load_ascii_frames(const std::string& name) const {
        return format_ascii_frames(
            load_sprites(directory.write(name, add_bom_and_crlf(format_clip(format_curve(format_key("0", 7)))))));
    }

    TemporaryDirectory directory;
};

TEST_F(UnityProject, FindsTexturesAnywhereInAssets) {
    std::filesystem::create_directory_symlink(directory.path(), directory.path() / "Assets/loop");
    EXPECT_EQ(load_ascii_frames("Assets/Vendor/Assets/Clips/run.anim"), "rg");
    EXPECT_EQ(load_ascii_frames("run.anim"), "rg");
    EXPECT_THAT(load_ascii_frames("Elsewhere/run.anim"), HasSubstr("run.anim: key 0: no .meta file below"));
}

TEST_F(UnityProject, SlicesTextureByMetaFile) {
    const auto texture = directory.path() / "Assets/Art/角色 1/Hero.PNG";
    EXPECT_EQ(format_ascii_frames(load_sprites(texture)), "bw rg");
    EXPECT_EQ(format_ascii_frames(load_sprites(texture, {.grid = SpriteGrid{2, 1}})), "r/b g/w");

    directory.write("Assets/Art/角色 1/hero.png.meta", "a: [");
    const auto complete = load_sprites(texture);
    ASSERT_EQ(format_ascii_frames(complete), "rg/bw");
    EXPECT_THAT(complete->warnings, ElementsAre(HasSubstr("Hero.PNG: the image is read as one frame")));
}

}  // namespace
}  // namespace kineo::test

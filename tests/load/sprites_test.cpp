#include <fstream>
#include <limits>

#include "kineo/flipbook.h"
#include "kineo/load/asset_kind.h"
#include "support/ascii_image.h"
#include "support/corpus.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(LoadSprites, DetectsImageByContentsAndUsesFileStem) {
    const TemporaryDirectory directory;
    const fs::path file = directory.write("my hero.dat", encode_ascii_png("rg/b."));
    EXPECT_EQ(format_ascii_frames(load_sprites(file)), "rg/b.");
    EXPECT_EQ(load_flipbook(file).value().clips.at(0).get_name(), "my hero");
    EXPECT_THAT(format_ascii_frames(load_sprites(directory.write("a.png", "hello"))),
                HasSubstr("a.png: this is not an image"));
    EXPECT_THAT(format_ascii_frames(load_sprites(directory.write("b.png", ""))), HasSubstr("b.png: the file is empty"));
}

TEST(LoadSprites, SplitsGridInRowMajorOrder) {
    const auto load_grid = [](SpriteGrid grid) {
        return format_ascii_frames(load_sprites(encode_ascii_png("rgb/wk."), {.grid = grid}));
    };
    EXPECT_EQ(load_grid({3, 2}), "r g b w k .");
    EXPECT_EQ(load_grid({3, 1}), "r/w g/k b/.");
    EXPECT_EQ(load_grid({3, 2, 2, 2}), "b w");
    EXPECT_EQ(load_grid({2, 2}), "grid is 2x2; expected divisors of the image size 3x2");
    EXPECT_THAT(load_grid({3, 2, 7}), HasSubstr("do not fit"));
    EXPECT_THAT(load_grid({0, 2}), HasSubstr("the grid is 0x2"));
}

TEST(LoadSprites, GridPlaybackMatchesShader) {
    const Flipbook flipbook =
        load_flipbook(encode_ascii_png("rgb/wk."), {.grid = SpriteGrid{3, 2, 5}, .fps = 8}).value();
    const GridFlipbook shader{.columns = 3, .rows = 2, .frame_count = 5, .rate = 8};
    for (int step = 0; step < 40; ++step) {
        EXPECT_EQ(flipbook.clips[0].sample(step / 16.0).index, shader.get_cell_index(step / 16.0));
    }
    EXPECT_FALSE(load_sprites(encode_ascii_png("r"), {.fps = 0}));
}

TEST(LoadSprites, ReadsDirectoryImagesInNaturalOrder) {
    const TemporaryDirectory directory;
    directory.write("hero/run 10.png", encode_ascii_png("b"));
    directory.write("hero/RUN 2.PNG", encode_ascii_png("r"));
    directory.write("hero/run 009.png", encode_ascii_png("g"));
    directory.write("hero/run 99999999999999999999999.png", encode_ascii_png("ww"));
    for (const char* unrelated_name : {"run 10.png.meta", "Thumbs.db", "._run 2.png", ".DS_Store", "old.png/1.png"}) {
        directory.write(fs::path("hero") / unrelated_name, "stray");
    }
    const auto sprites = load_sprites(directory.path() / "hero/");
    ASSERT_EQ(format_ascii_frames(sprites), "r g b ww");
    EXPECT_EQ(sprites->name, "hero");
    EXPECT_TRUE(sprites->clips.empty());

    directory.write("hero/run 3.png", "broken");
    EXPECT_THAT(format_ascii_frames(load_sprites(directory.path() / "hero")),
                HasSubstr("hero: run 3.png: this is not an image"));
    EXPECT_THAT(format_ascii_frames(load_sprites(directory.path())), HasSubstr("the directory contains no"));
}

TEST(LoadSprites, FindsMetaFileCaseInsensitively) {
    for (const char* meta : {"HERO.PNG.meta", "HERO.PNG.META", "HERO.png.meta", "Hero.png.Meta"}) {
        const TemporaryDirectory directory;
        directory.write(meta, "TextureImporter: {alignment: 7}");
        EXPECT_EQ(load_sprites(directory.write("HERO.PNG", encode_ascii_png("r"))).value().frames.at(0).pivot,
                  Vec2(0.5f, 1))
            << meta;
    }
}

TEST(LoadSprites, InvalidatesListingCacheWhenMetaFileIsAdded) {
    const TemporaryDirectory directory;
    const auto image = directory.write("HERO.PNG", encode_ascii_png("r"));
    last_write_time(directory.path(), last_write_time(directory.path()) - std::chrono::hours(1));
    EXPECT_EQ(load_sprites(image).value().frames.at(0).pivot, Vec2(0.5f));
    directory.write("hero.png.meta", "TextureImporter: {alignment: 7}");
    EXPECT_EQ(load_sprites(image).value().frames.at(0).pivot, Vec2(0.5f, 1));
}

TEST(LoadSprites, CreatesClipPerImageSeries) {
    const TemporaryDirectory directory;
    for (const char* name : {"walk_1.png", "walk_2.png", "jump (1).png"}) directory.write(name, encode_ascii_png("r"));
    const Flipbook flipbook = load_flipbook(directory.path(), {.fps = 4}).value();
    EXPECT_EQ(flipbook.clip("jump").value().get_sequence().keys, (std::vector<SpriteKey>{{0, 0.25}}));
    EXPECT_EQ(flipbook.clip("walk").value().get_sequence().keys, (std::vector<SpriteKey>{{1, 0.25}, {2, 0.25}}));
}

TEST(AssetKinds, AreDetectedByContents) {
    const TemporaryDirectory directory;
    EXPECT_EQ(detect_asset_kind(directory.path()).value(), AssetKind::sprites);
    EXPECT_EQ(detect_asset_kind(directory.write("a.glb", encode_ascii_png("r"))).value(), AssetKind::sprites);
    const std::string text_with_late_key = R"({"extras": ")" + std::string(100'000, 'x') + R"(", "asset": {}})";
    EXPECT_EQ(detect_asset_kind(directory.write("b.json", text_with_late_key)).value(), AssetKind::model);
    EXPECT_THAT(detect_asset_kind(directory.write("c.txt", "hello")).error().message, HasSubstr("c.txt: this is not"));
}

/// The rows of a table, without its heading.
std::vector<std::string> read_table_rows(const fs::path& table) {
    std::ifstream file(table);
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    std::vector<std::string> rows;
    for (std::string row; std::getline(file, row);) rows.push_back(row);
    EXPECT_FALSE(rows.empty()) << table;
    return rows;
}

TEST(SpriteCorpus, MatchesAsepriteReferenceImages) {
    const fs::path table = get_corpus_path("sprites/aseprite/asefile/EXPECTED.tsv");
    KINEO_SKIP_WITHOUT(table);
    for (const std::string& row : read_table_rows(table)) {
        std::string source;
        size_t frame = 0;
        std::string reference;
        std::istringstream(row) >> source >> frame >> reference;
        const Image actual = load_sprites(table.parent_path() / source).value().get_frame_image(frame);
        const Image expected = load_sprites(table.parent_path() / reference).value().get_frame_image(0);
        ASSERT_EQ(std::pair(actual.width, actual.height), std::pair(expected.width, expected.height)) << row;
        size_t mismatch_count = 0;
        for (size_t index = 0; index < actual.pixels.size(); ++index) {
            const bool are_both_transparent = actual.pixels[index].a == 0 && expected.pixels[index].a == 0;
            mismatch_count += are_both_transparent || actual.pixels[index] == expected.pixels[index] ? 0 : 1;
        }
        EXPECT_EQ(mismatch_count, 0) << row;
    }
}

TEST(SpriteCorpus, SplitsSheetsAsInGridTable) {
    const fs::path table = get_corpus_path("sprites/grid/GRIDS.tsv");
    KINEO_SKIP_WITHOUT(table);
    for (const std::string& row : read_table_rows(table)) {
        std::string sheet;
        SpriteGrid grid;
        glm::ivec2 size;
        std::istringstream(row) >> sheet >> grid.columns >> grid.rows >> size.x >> size.y >> grid.count;
        const Flipbook flipbook = load_flipbook(table.parent_path() / sheet, {.grid = grid}).value();
        ASSERT_EQ(flipbook.cells.size(), grid.count) << row;
        EXPECT_EQ(flipbook.cells.back().size, size) << row;
        for (size_t frame = 0; sheet.starts_with("synthetic") && frame < grid.count; ++frame) {
            EXPECT_EQ(flipbook.get_frame_image(frame).at(0, 0).r, 16 * frame) << row;
        }
    }
}

TEST(SpriteCorpus, LoadsEveryFile) {
    const fs::path root = get_corpus_path("sprites");
    KINEO_SKIP_WITHOUT(root);
    constexpr std::array extensions{".anim", ".ase", ".aseprite", ".gif", ".png"};
    size_t file_count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
        const bool is_frames = entry.path().parent_path() == root / "frames";
        if (!is_frames && !std::ranges::contains(extensions, entry.path().extension())) continue;
        const Result<Flipbook> flipbook = load_flipbook(entry.path());
        EXPECT_TRUE(flipbook) << flipbook.error().message;
        ++file_count;
    }
    EXPECT_GT(file_count, 0);
}

}  // namespace
}  // namespace kineo::test

#include "kineo/load/sprite_inputs.h"

#include <fmt/format.h>

#include "kineo/cook/atlas.h"
#include "kineo/formats/atlas.h"
#include "kineo/load/flipbook_info.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class SpriteInputFiles : public testing::Test {
protected:
    fs::path get_path(const fs::path& name) const { return directory.path() / name; }
    fs::path write_image(const fs::path& name, std::string_view art) const {
        return directory.write(name, encode_ascii_png(art));
    }

    /// What the shell makes of `name/*`.
    std::vector<fs::path> expand_glob(const fs::path& name) const {
        std::vector<fs::path> paths;
        for (const auto& entry : fs::directory_iterator(get_path(name))) {
            if (!entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
        }
        std::ranges::sort(paths);
        return paths;
    }

    static source::Sprites load_paths(const std::vector<fs::path>& paths, const fs::path& output = {}) {
        return load_sprite_inputs(find_sprite_inputs(paths, output).value().files).value();
    }

    /// Such as "run: r g; idle: b; ".
    static std::string describe_clips(const source::Sprites& sprites) {
        std::string text;
        for (const SpriteSequence& clip : sprites.clips) {
            text += clip.name + ":";
            for (const SpriteKey& key : clip.keys)
                text += " " + format_ascii_image(sprites.get_frame_image(key.frame.value()));
            text += "; ";
        }
        return text;
    }

    static std::vector<std::string> list_frame_names(const source::Sprites& sprites) {
        std::vector<std::string> names(sprites.frames.size());
        std::ranges::transform(sprites.frames, names.begin(), &AtlasRegion::name);
        return names;
    }

    static std::map<std::string, std::string> list_skipped(const FileListing& inputs) {
        std::map<std::string, std::string> reasons;
        for (const auto& [path, reason] : inputs.skipped) reasons[path.filename().string()] = reason;
        return reasons;
    }

    /// Packs `sprites` one frame to a page, as `name` and its further pages.
    void write_paged_atlas(source::Sprites sprites, const fs::path& name) const {
        const source::Sprites atlas = pack_sprites(std::move(sprites), {.max_size = 3}).value();
        const auto files = formats::write_atlas(atlas, name.filename().string()).value();
        for (const auto& file : files) directory.write(name.parent_path() / file.name, file.bytes);
    }

    void write_mixed_directory() const {
        write_image("art/run_10.png", "g");
        write_image("art/run_9.png", "r");
        write_image("art/idle.png", "w");
        write_image("art/effects/fire/0.png", "b");
        write_image("art/effects/fire/1.png", "k");
        write_image("art/cut.png", "rw");
        directory.write("art/cut.png.meta", R"(TextureImporter:
  spriteMode: 2
  spriteSheet:
    sprites:
    - {name: left, rect: {x: 0, y: 0, width: 1, height: 1}}
    - {name: right, rect: {x: 1, y: 0, width: 1, height: 1}}
)");
        write_image("art/pages/sheet.png", "bg");
        directory.write("art/orc.json", R"({"meta": {"image": "pages/sheet.png"}, "frames": {
            "hop_0": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}, "hop_1": {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}}}})");
        directory.write("art/notes.txt", "hello");
        directory.write("art/settings.json", R"({"frames": 8})");
        directory.write("art/source.psd", "8BPS");
        directory.write("art/hero.gltf", R"({"asset": {"version": "2.0"}})");
        write_image("art/run_9.png~", "k");
        directory.write("art/._run_9.png", "resource fork");
    }

    TemporaryDirectory directory;
};

TEST_F(SpriteInputFiles, DirectoryAndGlobLoadAllSpriteFiles) {
    write_mixed_directory();
    const source::Sprites sprites = load_paths({get_path("art")});
    EXPECT_EQ(describe_clips(sprites), "cut: r w; hop: b g; idle: w; run: r g; fire: b k; ");
    EXPECT_EQ(format_ascii_frames(sprites), "r w w b g r g b k");

    const source::Sprites glob_sprites = load_paths(expand_glob("art"));
    EXPECT_EQ(describe_clips(glob_sprites), describe_clips(sprites));
    EXPECT_EQ(list_frame_names(glob_sprites), list_frame_names(sprites));
    EXPECT_EQ(describe_clips(load_sprites(get_path("art"), {.recursive = true}).value()), describe_clips(sprites));
}

TEST_F(SpriteInputFiles, SkippedFilesHaveReasons) {
    write_mixed_directory();
    using testing::Pair;
    EXPECT_THAT(
        list_skipped(find_sprite_inputs(std::array{get_path("art")}).value()),
        ElementsAre(Pair("._run_9.png", "the name starts with a dot"), Pair("hero.gltf", HasSubstr("a model")),
                    Pair("notes.txt", testing::StartsWith("this is not")), Pair("run_9.png~", "the file is a backup"),
                    Pair("settings.json", HasSubstr("not an atlas")), Pair("source.psd", HasSubstr("PSD"))));
}

TEST_F(SpriteInputFiles, RejectsCorruptOrMissingFrame) {
    write_image("art/run_1.png", "r");
    directory.write("art/run_2.png", "");
    const FileListing inputs = find_sprite_inputs(std::array{get_path("art")}).value();
    EXPECT_THAT(format_ascii_frames(load_sprite_inputs(inputs.files)), HasSubstr("run_2.png: the file is empty"));
    EXPECT_THAT(find_sprite_inputs(std::array{get_path("art/run_3.png")}).error().message, HasSubstr("run_3.png"));
}

TEST_F(SpriteInputFiles, NamedFilesKeepTheirOrder) {
    EXPECT_EQ(format_ascii_frames(load_paths({write_image("b.png", "r"), write_image("a.png", "g")})), "r g");
}

TEST_F(SpriteInputFiles, MultiPageAtlasIsOneInputUnlessPreviousOutput) {
    write_image("art/run_1.png", "r");
    write_image("art/run_2.png", "g");
    write_paged_atlas(load_paths({get_path("art")}), "art/all.json");
    ASSERT_TRUE(fs::exists(get_path("art/all-1.png")));

    for (const auto& paths : {std::vector{get_path("art")}, expand_glob("art")}) {
        EXPECT_EQ(describe_clips(load_paths(paths, get_path("art/all.json"))), "run: r g; ");
        EXPECT_EQ(find_sprite_inputs(paths, get_path("art/all.json")).value().skipped.size(), 4);
        EXPECT_EQ(describe_clips(load_paths(paths, get_path("other.json"))), "all/run: r g; run: r g; ");
    }
    const std::array named{get_path("art/all.json"), get_path("art/run_1.png")};
    EXPECT_EQ(find_sprite_inputs(named, named[0]).value().files.size(), 2);
}

TEST_F(SpriteInputFiles, SkipsOutputDirectoryAndSymlinkCycle) {
    write_image("art/run_1.png", "r");
    write_image("art/out/000.png", "g");
    fs::create_directory_symlink(get_path("art"), get_path("art/again"));
    EXPECT_EQ(format_ascii_frames(load_paths({get_path("art")}, get_path("art/out"))), "r");
    EXPECT_EQ(format_ascii_frames(load_paths(expand_glob("art"), get_path("art/out"))), "r");
}

TEST_F(SpriteInputFiles, PrefixesDuplicateNamesWithDirectory) {
    write_image("desktop/idle/0.png", "r");
    write_image("desktop/idle/1.png", "g");
    write_image("mobile/idle/0.png", "b");
    write_image("mobile/idle/1.png", "w");
    const source::Sprites sprites = load_paths({get_path("desktop/idle"), get_path("mobile/idle/")});
    EXPECT_EQ(describe_clips(sprites), "desktop/idle: r g; mobile/idle: b w; ");
    EXPECT_THAT(list_frame_names(sprites),
                ElementsAre("desktop/idle/0", "desktop/idle/1", "mobile/idle/0", "mobile/idle/1"));
}

TEST_F(SpriteInputFiles, UsesDirectoryNameForGenericImageNames) {
    for (const char* name : {"a/walk/frame_1.png", "a/walk/frame_2.png", "a/run/frame_1.png", "a/run/frame_2.png",
                             "a/spin/east.png", "a/spin/west.png"}) {
        write_image(name, "r");
    }
    EXPECT_EQ(describe_clips(load_paths({get_path("a")})), "run: r r; spin: r r; walk: r r; ");

    write_image("a/spin/sheet.png", "g");
    directory.write("a/spin/sheet.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]})");
    EXPECT_EQ(describe_clips(load_paths({get_path("a/spin")})), "east: r; west: r; ");
}

TEST_F(SpriteInputFiles, ReadsFrameDurationFromFileName) {
    write_image("frame_1_delay-0.25s.png", "r");
    write_image("frame_10_delay-0.5s.png", "g");
    write_image("frame_2_delay-0s.png", "b");
    EXPECT_EQ(load_flipbook(directory.path(), {.fps = 8}).value().clips.at(0).get_sequence().keys,
              (std::vector<SpriteKey>{{0, 0.25}, {1, 0.125}, {2, 0.5}}));
}

TEST_F(SpriteInputFiles, StoresOnlyTrimmedUniqueImages) {
    for (const char* name : {"a_1.png", "a_2.png"}) write_image(name, "..../.rg./....");
    write_image("a_3.png", "rg../..../....");
    const source::Sprites sprites = load_sprites(directory.path()).value();
    EXPECT_EQ(format_ascii_frames(sprites), "..../.rg./.... ..../.rg./.... rg../..../....");
    ASSERT_EQ(sprites.pages.size(), 1);
    EXPECT_EQ(format_ascii_image(sprites.pages[0].image), "rg");

    const source::Sprites untrimmed = pack_sprites(sprites, {.trim = false}).value();
    EXPECT_EQ(untrimmed.frames.at(2).get_trim_rect(), (PixelRect{0, 0, 4, 3}));
    EXPECT_EQ(format_ascii_frames(untrimmed), format_ascii_frames(sprites));
}

TEST_F(SpriteInputFiles, InfoMatchesLoadedFlipbook) {
    write_mixed_directory();
    const Flipbook flipbook = load_flipbook(get_path("art"), {.recursive = true}).value();
    const FlipbookInfo info = load_flipbook_info(get_path("art"), {.recursive = true}).value();
    EXPECT_THAT(info.page_sizes, ElementsAre(glm::uvec2(flipbook.pages.at(0).width, flipbook.pages.at(0).height)));
    EXPECT_TRUE(std::ranges::equal(info.cells, flipbook.cells, {}, &AtlasRegion::rect, &AtlasRegion::rect));
    EXPECT_EQ(info.clips.size(), 5);
    EXPECT_THAT(info.warnings, testing::Contains(HasSubstr("skipped notes.txt")));
}

}  // namespace
}  // namespace kineo::test

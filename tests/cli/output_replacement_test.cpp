// Which existing files a command replaces or removes.
#include "kineo/formats/exr.h"
#include "working_directory.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::Key;

class OutputReplacement : public WorkingDirectoryTest {
protected:
    static constexpr const char* pack_two_pages = "pack sheet.png --grid 1x2 --max-size 5 -o out/hero.json";
    static constexpr const char* bake_sprites = "bake sprites hero.glb --directions 2 --size 16x16 -o out";
};

/// A command that writes to `out`. Only `pack` is given a file name: `named.json`.
class WritingCommand : public OutputReplacement, public testing::WithParamInterface<std::string> {
protected:
    /// Runs the command, and returns the files whose names it chose.
    std::map<std::string, std::string> write_outputs() const {
        expect_success(GetParam());
        std::map<std::string, std::string> files = read_tree("out");
        files.erase("named.json");
        EXPECT_GE(files.size(), 3);
        return files;
    }
};

INSTANTIATE_TEST_SUITE_P(, WritingCommand,
                         testing::Values("frames sheet.png --grid 3x1 -o out",
                                         "pack sheet.png --grid 1x2 --max-size 5 -o out/named.json",
                                         "bake sprites hero.glb --directions 1 --size 16x16 --normals -o out",
                                         "bake bones hero.glb -o out", "bake vat hero.glb --compress -o out"));

TEST_P(WritingCommand, PreservesUnrelatedFileWithoutForce) {
    for (const auto& [name, contents] : write_outputs()) {
        std::filesystem::remove_all("out");
        directory.write("out/" + name, "unrelated");
        expect_failure(GetParam(), 1,
                       name + ": the output would replace an existing file, but the file has no Kineo checksum");
        expect_success(GetParam() + " --force");
        EXPECT_TRUE(directory.read("out/" + name) == contents) << name;
    }
}

TEST_P(WritingCommand, PreservesFileWithChecksumMismatch) {
    for (const auto& [name, contents] : write_outputs()) {
        for (const size_t offset : {size_t{0}, contents.size() - 1, contents.size()}) {
            std::string edited = contents;
            directory.write("out/" + name, edited.replace(offset, 1, "#"));
            expect_failure(GetParam(), 1,
                           name + ": the output would replace an existing file, but the file was edited");
        }
        directory.write("out/" + name, contents);
    }
}

TEST_P(WritingCommand, ReplacesOutputWithCrLfLineEndings) {
    const auto files = write_outputs();
    std::filesystem::remove_all("out");
    for (const auto& [name, contents] : files) {
        std::string converted;
        for (const char byte : contents) converted += byte == '\n' ? "\r\n" : std::string(1, byte);
        directory.write("out/" + name, contents.contains('\0') ? contents : converted);
    }
    EXPECT_TRUE(write_outputs() == files);
}

TEST_F(OutputReplacement, AlwaysReplacesNamedOutput) {
    for (const std::string name : {"atlas.json", "cooked.kineo", "still.png"}) directory.write(name, "unrelated");
    expect_success("pack sheet.png -o atlas.json");
    expect_success("import sheet.png -o cooked.kineo");
    expect_success("render sheet.png -o still.png");
    for (const auto& [name, contents] : read_tree(".")) EXPECT_NE(contents, "unrelated") << name;
}

TEST_F(OutputReplacement, ForceNeverReplacesAnInput) {
    expect_failure("pack sheet.png -o sheet.json --force", 1, "sheet.png: the output would replace an input");
    expect_failure("render sheet.png -o sheet.png --force", 1, "sheet.png: the output would replace an input");
    expect_failure("import hero.glb -o hero.glb --force", 1, "hero.glb: the output would replace an input");
}

TEST_F(OutputReplacement, DetectsConflictThroughMissingDirectoryOrSymlink) {
    directory.write("deep/000.png", "unrelated");
    std::filesystem::create_directory("deep/inner");
    std::filesystem::create_directory_symlink("deep/inner", "link");
    expect_failure("frames sheet.png -o missing/../deep", 1, "no Kineo checksum");
    expect_failure("frames sheet.png -o missing/../link/..", 1, "no Kineo checksum");
    std::filesystem::create_symlink("absent.png", "000.png");
    expect_failure("frames sheet.png -o .", 1, "the file is a symbolic link");
}

TEST_F(OutputReplacement, ReplacesFileWithoutChecksumOnlyIfIdentical) {
    directory.write("out/000.png", encode_ascii_png("k"));
    expect_failure("frames sheet.png -o out", 1, "--force");
    directory.write("out/000.png", encode_ascii_png("rgb/wkr"));
    expect_success("frames sheet.png -o out");
}

TEST_F(OutputReplacement, RemovesOnlyUnmodifiedStaleOutputs) {
    expect_success("frames sheet.png --grid 3x2 -o out");
    std::filesystem::remove("out/002.png");
    directory.write("out/004.png", directory.read("out/004.png") + "edited");
    std::filesystem::copy("out/000.png", "out/009.png");
    expect_success("frames out/005.png -o out");
    EXPECT_THAT(read_tree("out"), ElementsAre(Key("000.png"), Key("004.png"), Key("005.png"), Key("009.png")));
}

TEST_F(OutputReplacement, ExcludesOutputBelowInputDirectory) {
    directory.write("art/run_0.png", encode_ascii_png("r"));
    for (int run = 0; run < 2; ++run) expect_success("frames art -o art/out");
    EXPECT_THAT(read_tree("art/out"), ElementsAre(Key("000.png")));
    expect_failure("pack art -o art/run_0.json --force", 1, "run_0.png: the output would replace an input");
}

TEST_F(OutputReplacement, RemovesStalePagesAndPreservesCopies) {
    expect_success(pack_two_pages);
    std::filesystem::copy("out/hero-1.png", "out/hero-2.png");
    expect_success("pack sheet.png -o out/hero.json");
    EXPECT_THAT(read_tree("out"), ElementsAre(Key("hero-2.png"), Key("hero.json"), Key("hero.png")));
}

TEST_F(OutputReplacement, PreservesAtlasWithPageLikeName) {
    expect_success("pack sheet.png -o out/hero-1.json");
    expect_success("pack sheet.png -o out/hero.json");
    EXPECT_EQ(read_tree("out").size(), 4);
    expect_failure(pack_two_pages, 1, "hero-1.png");
}

TEST_F(OutputReplacement, BakesOfOtherModelsAndKindsShareADirectory) {
    std::filesystem::copy("hero.glb", "hero_n.glb");
    for (const char* command : {"bake bones hero.glb", "bake bones hero_n.glb", "bake vat hero.glb"}) {
        expect_success(std::string(command) + " -o out");
    }
    expect_success("frames sheet.png -o out");
    expect_success(bake_sprites);
    const auto expected = read_tree("out");
    // Two bone bakes of 3 files, a vertex bake of 4, 4 decoders, a frame, and 3 files of sprites.
    EXPECT_EQ(expected.size(), 18);

    expect_success(std::string(bake_sprites) + " --normals --max-size 18");
    EXPECT_TRUE(std::filesystem::exists("out/hero-1_n.png"));
    expect_success(bake_sprites);
    EXPECT_TRUE(read_tree("out") == expected);
}

TEST_F(OutputReplacement, ChecksumKeepsExrOffsetTableValid) {
    expect_success("bake bones hero.glb --fps 100 -o out");
    const auto image = unwrap(formats::read_exr(copy_to_bytes(directory.read("out/hero.bones.exr"))));
    // The fourth value of a matrix's first row is its X translation: 2 m at the end of the clip.
    EXPECT_NEAR(image.channels.at(3).at(size_t{image.width} * (image.height - 1)), 2, 1e-3);
}

}  // namespace
}  // namespace kineo::test

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "command.h"
#include "support/ascii_image.h"
#include "support/corpus.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class SpriteCommands : public testing::Test {
protected:
    CommandResult run_frames(std::vector<std::string> options) const {
        options.insert(options.begin(), {"frames", file, "-o", out});
        return run_kineo(options);
    }

    /// Reads the numbered images in the output directory.
    std::vector<Image> read_output_images() const {
        std::vector<Image> images;
        while (fs::exists(out / fmt::format("{:03}.png", images.size()))) {
            const std::string png = directory.read(fmt::format("out/{:03}.png", images.size()));
            images.push_back(formats::read_image(copy_to_bytes(png)).value());
        }
        return images;
    }

    std::string read_output_art() const {
        std::string art;
        for (const Image& image : read_output_images()) art += format_ascii_image(image);
        return art;
    }

    TemporaryDirectory directory;
    fs::path file = directory.write("my sheet.png", encode_ascii_png("rgb/wk."));
    fs::path out = directory.path() / "out";
};

TEST_F(SpriteCommands, InfoListsGridClip) {
    const nlohmann::json info =
        run_kineo({"info", file, "--json", "--grid", "3x2", "--count", "5", "--fps", "4"}).parse_json();
    EXPECT_EQ(info["clips"][0]["name"], "my sheet");
    EXPECT_EQ(info["clips"][0]["source_index"], 0);
    EXPECT_EQ(info["clips"][0]["duration"], 1.25);
    EXPECT_THAT(run_kineo({"info", file}).stdout_text, HasSubstr("1 frame of 3x2 pixels"));
}

TEST_F(SpriteCommands, FramesReplacesOnlyPreviousOutput) {
    EXPECT_EQ(run_frames({"--grid", "3x2"}).exit_status, 0);
    EXPECT_EQ(read_output_art(), "rgbwk.");
    EXPECT_EQ(run_frames({"--grid", "3x2", "--count", "3", "--first", "1"}).stderr_text, "");
    EXPECT_EQ(read_output_art(), "gbw");

    directory.write("out/notes.txt", "mine");
    directory.write("out/002.png", directory.read("out/002.png") + "edited");
    EXPECT_THAT(run_frames({}).stderr_text, HasSubstr("002.png is not one of the 1 output frames"));
    EXPECT_EQ(read_output_art(), "rgb/wk.");
    EXPECT_THAT(directory.read("out/002.png"), testing::EndsWith("edited"));
    EXPECT_EQ(directory.read("out/notes.txt"), "mine");
}

TEST_F(SpriteCommands, FramesNeverModifiesInput) {
    directory.write("out/000.png", encode_ascii_png("k"));
    file = directory.write("out/001.png", encode_ascii_png("rg"));
    EXPECT_THAT(run_frames({"--grid", "2x1", "--force"}).stderr_text,
                HasSubstr("001.png: the output would replace an input"));
    EXPECT_EQ(read_output_art(), "krg");
    EXPECT_EQ(run_frames({"--force"}).exit_status, 0);
    EXPECT_EQ(read_output_art(), "rgrg");
    file = out / ".";
    EXPECT_EQ(run_frames({}).exit_status, 1);
}

TEST_F(SpriteCommands, DistinguishesUsageErrorFromInputError) {
    for (const char* grid : {"3", "0x2", "-3x2", "3x2x1"})
        EXPECT_EQ(run_frames({"--grid", grid}).exit_status, 2) << grid;
    EXPECT_EQ(run_frames({"--count", "2"}).exit_status, 2);
    EXPECT_EQ(run_frames({"--grid", "3x2", "--count", "0"}).exit_status, 2);
    EXPECT_EQ(run_frames({"--fps", "0"}).exit_status, 2);
    EXPECT_EQ(run_frames({"--grid", "2x2"}).exit_status, 1);
    EXPECT_THAT(run_frames({"--clip", "run"}).stderr_text, HasSubstr("my sheet"));
    EXPECT_FALSE(fs::exists(out));
}

TEST_F(SpriteCommands, FramesWritesClipInPlaybackOrder) {
    // An Aseprite file: three raw cels on one layer, and a tag that plays them as a ping-pong from the last.
    const auto make_block = [](const std::string& body) {
        return encode_little_endian(4, {std::ssize(body) + 4}) + body;
    };
    const auto make_frame = [&](int count, const std::string& chunks, int64_t rgba) {
        const std::string cel =
            encode_little_endian(2, {0x2005, 0, 0, 0, 255, 0, 0, 0, 0, 1, 1}) + encode_little_endian(4, {rgba});
        return make_block(encode_little_endian(2, {0xF1FA, count + 1, 100, 0, 0, 0}) + chunks + make_block(cel));
    };
    const std::string layer = make_block(encode_little_endian(2, {0x2004, 1, 0, 0, 0, 0, 0, 255, 0, 0}));
    const std::string tag = make_block(encode_little_endian(2, {0x2018, 1, 0, 0, 0, 0, 0, 2, 3, 0, 0, 0, 0, 0}) + '\0' +
                                       encode_little_endian(2, {1}) + "t");
    file = directory.write("a.ase", encode_little_endian(2, {0, 0, 0xA5E0, 3, 1, 1, 32}) + std::string(114, '\0') +
                                        make_frame(2, layer + tag, 0xFF0000FF) + make_frame(0, "", 0xFF00FF00) +
                                        make_frame(0, "", 0xFFFF0000));
    EXPECT_EQ(run_frames({"--clip", "t"}).stderr_text, "");
    EXPECT_EQ(read_output_art(), "bgrg");
    run_frames({});
    EXPECT_EQ(read_output_art(), "rgb");
}

TEST_F(SpriteCommands, FramesWritesEmptyKeyAsTransparentImage) {
    file = get_corpus_path("sprites/unity/explosion/explosion.anim");
    KINEO_SKIP_WITHOUT(file);
    run_frames({"--clip", "explosion"});
    ASSERT_EQ(read_output_images().size(), 8);
    EXPECT_EQ(read_output_images().back(), Image(16, 16));
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include "command.h"
#include "kineo/formats/image.h"
#include "kineo/load/flipbook.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

class PackCommand : public testing::Test {
protected:
    static Image make_image(uint8_t shade) {
        Image image(6, 4);
        image.at(1, 1) = image.at(3, 2) = {shade, 50, 200, 255};
        return image;
    }
    std::string write_image(const std::string& name, uint8_t shade) const {
        std::filesystem::create_directories((directory.path() / name).parent_path());
        return directory.write(name, formats::write_png(make_image(shade)).value());
    }
    std::string get_path(const std::string& name) const { return directory.path() / name; }

    TemporaryDirectory directory;
};

TEST_F(PackCommand, GroupsImagesIntoClipsDeterministically) {
    const std::vector<std::string> arguments{"pack",
                                             write_image("run_10.png", 1),
                                             write_image("run_9.png", 2),
                                             write_image("a/0.png", 3),
                                             write_image("a/1.png", 4),
                                             write_image("b/0.png", 5),
                                             write_image("b/1.png", 6),
                                             "--fps",
                                             "4",
                                             "-o",
                                             get_path("out/all.json")};
    ASSERT_EQ(run_kineo(arguments).stderr_text, "");
    const Flipbook flipbook = load_flipbook(get_path("out/all.json")).value();
    for (uint8_t frame = 0; frame < 6; ++frame) EXPECT_EQ(flipbook.get_frame_image(frame), make_image(frame + 1));
    EXPECT_EQ(flipbook.clip("run").value().sample(0.2).index, 1);
    EXPECT_EQ(flipbook.clip("b").value().sample(0.3).index, 5);

    const std::string first = directory.read("out/all.json") + directory.read("out/all.png");
    ASSERT_EQ(run_kineo(arguments).exit_status, 0);
    EXPECT_EQ(directory.read("out/all.json") + directory.read("out/all.png"), first);
}

TEST_F(PackCommand, GlobAndDirectoryMatchAndSkipPreviousOutput) {
    const std::vector<std::string> frames{write_image("art/run_10.png", 1), write_image("art/run_9.png", 2),
                                          write_image("art/sub/0.png", 3)};
    const std::string text_file = directory.write("art/notes.txt", "hello");
    const CommandResult first = run_kineo({"pack", get_path("art"), "-o", get_path("art/all.json")});
    ASSERT_EQ(first.exit_status, 0) << first.stderr_text;
    EXPECT_THAT(first.stderr_text, HasSubstr("skipped " + text_file + ": "));
    const Flipbook flipbook = load_flipbook(get_path("art/all.json")).value();
    ASSERT_EQ(flipbook.cells.size(), 3U);
    EXPECT_EQ(flipbook.get_frame_image(flipbook.clip("run").value().sample(0).index), make_image(2));

    const std::string expected = directory.read("art/all.json") + directory.read("art/all.png");
    const CommandResult second = run_kineo({"pack", get_path("art/all.json"), get_path("art/all.png"), text_file,
                                            frames[0], frames[1], get_path("art/sub"), "-o", get_path("art/all.json")});
    ASSERT_EQ(second.exit_status, 0) << second.stderr_text;
    EXPECT_EQ(directory.read("art/all.json") + directory.read("art/all.png"), expected);
}

TEST_F(PackCommand, FailsWhenEveryInputIsSkipped) {
    const CommandResult result = run_kineo({"pack", directory.write("a.psd", "8BPS"), "-o", get_path("out/b.json")});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.stderr_text, HasSubstr("a.psd: PSD"));
}

TEST_F(PackCommand, RejectsNanScale) {
    EXPECT_EQ(run_kineo({"pack", write_image("a.png", 1), "-o", get_path("b.json"), "--scale", "nan"}).exit_status, 2);
}

TEST_F(PackCommand, NeverReplacesAnInputOrItsPage) {
    EXPECT_THAT(run_kineo({"pack", write_image("a.png", 1), "-o", get_path("a.json")}).stderr_text,
                HasSubstr("would replace an input"));
    const std::string atlas = directory.write(
        "b.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "meta": {"image": "a.png"}})");
    EXPECT_EQ(run_kineo({"pack", atlas, "-o", get_path("a.json")}).exit_status, 1);
    EXPECT_FALSE(std::filesystem::exists(get_path("a.json")));
    EXPECT_EQ(load_flipbook(get_path("a.png")).value().get_frame_image(0), make_image(1));
}

TEST_F(PackCommand, WritesAllFilesOrNone) {
    std::filesystem::create_directories(get_path("out/a.json"));
    const CommandResult result = run_kineo(
        {"pack", write_image("f1.png", 1), write_image("f2.png", 2), "--max-size", "5", "-o", get_path("out/a.json")});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.stderr_text, HasSubstr("clip \"f\" spans several pages"));
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(get_path("out"))), 1);
}

TEST_F(PackCommand, DistinguishesUsageErrorFromInputError) {
    EXPECT_EQ(run_kineo({"pack", write_image("a.png", 1), "-o", get_path("b.png")}).exit_status, 2);
    EXPECT_EQ(run_kineo({"pack", get_path("a.png"), "-o", get_path("b.json"), "--padding", "-1"}).exit_status, 2);
    EXPECT_EQ(run_kineo({"pack", get_path("gone.png"), "-o", get_path("b.json")}).exit_status, 1);
}

TEST_F(PackCommand, ParsesLeadingZerosAsDecimal) {
    ASSERT_EQ(run_kineo({"pack", write_image("a.png", 1), "--grid", "6x4", "--first", "010", "--count", "09",
                         "--padding", "08", "-o", get_path("b.json")})
                  .stderr_text,
              "");
    const Flipbook flipbook = load_flipbook(get_path("b.json")).value();
    EXPECT_EQ(flipbook.cells.size(), 9U);
    // The image's pixel (3, 2) is cell 15.
    EXPECT_EQ(flipbook.get_frame_image(5).at(0, 0), make_image(1).at(3, 2));
}

}  // namespace
}  // namespace kineo::test

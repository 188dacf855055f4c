#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bake/test_models.h"
#include "cli/command.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/load/flipbook.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

class BakeSprites : public testing::Test {
protected:
    CommandResult run_bake(std::vector<std::string> options, const std::string& output_name = "out") const {
        options.insert(options.begin(), {"bake", "sprites", model, "-o", directory.path() / output_name});
        return run_kineo(options);
    }

    TemporaryDirectory directory;
    std::string model = directory.write("走 a.glb", unwrap(formats::write_glb(make_sliding_triangle({0, 1, 2}))));
};

TEST_F(BakeSprites, WritesLoadableAtlas) {
    const CommandResult result = run_bake({"--directions", "4", "--size", "40x30", "--fps", "10", "--clip", "slide"});
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    EXPECT_THAT(result.stdout_text, HasSubstr("走 a.json: 8 frames"));
    const Flipbook flipbook = unwrap(load_flipbook(directory.path() / "out/走 a.json", {}));
    ASSERT_EQ(flipbook.clips.size(), 4);
    EXPECT_EQ(flipbook.clips[3].get_name(), "slide_3");
    EXPECT_NEAR(flipbook.clips[3].cycle(), 0.2, 1e-6);
    EXPECT_EQ(flipbook.cells[0].size, glm::ivec2(40, 30));
}

TEST_F(BakeSprites, ExtractsRootMotionByDefault) {
    ASSERT_EQ(run_bake({"--directions", "1", "--pixels-per-metre", "10"}).exit_status, 0);
    const auto clip = nlohmann::json::parse(directory.read("out/走 a.sprites.json"))["clips"][0];
    EXPECT_NEAR(clip["directions"][0]["root_motion"].back()[0].get<double>(), 20, 0.01);
}

TEST_F(BakeSprites, OutputIsDeterministic) {
    for (const char* output_name : {"one", "two"})
        ASSERT_EQ(run_bake({"--normals", "--fps", "60"}, output_name).exit_status, 0);
    for (const std::string suffix : {".json", ".png", "_n.png", ".sprites.json"}) {
        EXPECT_FALSE(directory.read("one/走 a" + suffix).empty());
        EXPECT_TRUE(directory.read("one/走 a" + suffix) == directory.read("two/走 a" + suffix)) << suffix;
    }
}

TEST_F(BakeSprites, UsesPaletteWithoutOverwritingIt) {
    constexpr Rgba8 palette_color{0, 128, 128, 255};
    const std::string palette = directory.write("走 a.png", unwrap(formats::write_png(Image(1, 1, palette_color))));
    ASSERT_EQ(run_bake({"--pixel-art", "--palette", palette, "--outline", "none"}).exit_status, 0);
    const Image image = unwrap(load_flipbook(directory.path() / "out/走 a.json", {})).get_frame_image(0);
    EXPECT_THAT(image.pixels, testing::Contains(palette_color));
    EXPECT_THAT(image.pixels, testing::Each(testing::AnyOf(palette_color, Rgba8())));

    EXPECT_EQ(run_bake({"--pixel-art", "--palette", palette}, ".").exit_status, 1);
    EXPECT_FALSE(std::filesystem::exists(directory.path() / "走 a.json"));
}

TEST_F(BakeSprites, RejectsInvalidUsageAndInputWithoutWriting) {
    const std::vector<std::vector<std::string>> invalid_options{
        {"--directions", "0"}, {"--size", "4096x8"}, {"--elevation", "nan"},
        {"--foot", "1,2"},     {"--colours", "8"},   {"--pixel-art", "--outline", "red"}};
    for (const auto& options : invalid_options) EXPECT_EQ(run_bake(options).exit_status, 2) << options[0];
    const CommandResult result = run_bake({"--pixels-per-metre", "1000"});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.stderr_text, HasSubstr("走 a.glb: pixels_per_metre is 1000, which would crop the character"));
    EXPECT_FALSE(std::filesystem::exists(directory.path() / "out"));
}

}  // namespace
}  // namespace kineo::test

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "support/temporary_directory.h"

namespace kineo {
namespace {

TEST(Example, OpenGlDrawsACharacterBetweenSprites) {
    const test::TemporaryDirectory directory;
    const std::string command =
        fmt::format("cd '{}' && '{}' import '{}' '{}' -o game.kineo && xvfb-run -a '{}' game.kineo picture.ppm",
                    directory.path().string(), KINEO_COMMAND, KINEO_MANNEQUIN, KINEO_WALKER, KINEO_OPENGL);
    ASSERT_EQ(std::system(command.c_str()), 0);

    constexpr size_t width = 800;
    constexpr size_t height = 500;
    const std::string file = directory.read("picture.ppm");
    const std::string_view pixels = std::string_view(file).substr(file.size() - 3 * width * height);
    const auto count_column_colors = [&](size_t x) {
        std::set<std::string_view> colors;
        for (size_t y = 0; y < height; ++y) colors.insert(pixels.substr(3 * (y * width + x), 3));
        return colors.size();
    };
    // At the sprites' 5 m from the camera, a metre is 250 / tan(0.3) / 5 = 162 pixels.
    EXPECT_GT(count_column_colors(400), 30) << "the character, lit and textured";
    EXPECT_GT(count_column_colors(400 - 243), 4) << "the sprite at -1.5 m";
    EXPECT_GT(count_column_colors(400 + 243), 4) << "the sprite at 1.5 m";
    EXPECT_EQ(count_column_colors(400 + 194), 1) << "the gap at 1.2 m";
}

}  // namespace
}  // namespace kineo

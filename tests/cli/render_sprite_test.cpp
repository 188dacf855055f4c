#include <gmock/gmock.h>

#include "command.h"
#include "kineo/formats/gif.h"
#include "kineo/formats/image.h"
#include "kineo/load/files.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

/// Two frames of 3x2 pixels, each with one pixel set, that show for 0.1 and 0.35 s.
class RenderSprite : public testing::Test {
protected:
    RenderSprite() {
        frames[0].at(0, 0) = {200, 30, 1, 255};
        frames[1].at(2, 1) = {7, 90, 250, 255};
        formats::AnimationWriter writer(formats::AnimationFormat::gif);
        EXPECT_TRUE(writer.add(frames[0], 0.1) && writer.add(frames[1], 0.35));
        file = directory.write("blink.gif", unwrap(writer.finish()));
    }

    std::vector<std::byte> render_to_bytes(const std::string& name, const std::string& seconds) const {
        const CommandResult result = run_kineo({"render", file, "-o", directory.path() / name, "--time", seconds});
        EXPECT_EQ(result.exit_status, 0) << result.stderr_text;
        return unwrap(read_file(directory.path() / name));
    }

    TemporaryDirectory directory;
    std::array<Image, 2> frames{Image(3, 2), Image(3, 2)};
    std::string file;
};

TEST_F(RenderSprite, StillEqualsSourceFrame) {
    EXPECT_EQ(unwrap(formats::read_image(render_to_bytes("out.png", "0.09"))), frames[0]);
    EXPECT_EQ(unwrap(formats::read_image(render_to_bytes("out.png", "0.1"))), frames[1]);
}

TEST_F(RenderSprite, AnimationPreservesFrameDurations) {
    const source::Sprites gif_sprites = unwrap(formats::read_gif(render_to_bytes("out.gif", "0")));
    ASSERT_EQ(gif_sprites.frames.size(), 2);
    EXPECT_DOUBLE_EQ(gif_sprites.frames[0].seconds, 0.1);
    EXPECT_DOUBLE_EQ(gif_sprites.frames[1].seconds, 0.35);
    EXPECT_EQ(gif_sprites.get_frame_image(1).at(2, 1), frames[1].at(2, 1));
}

TEST_F(RenderSprite, RejectsAnimatedPng) {
    std::vector<std::byte> png = unwrap(formats::write_png(frames[0]));
    const std::string_view chunk(
        "\0\0\0\x08"
        "acTL\0\0\0\x02\0\0\0\0crc.",
        20);
    const std::span<const std::byte> control = std::as_bytes(std::span(chunk));
    const std::ptrdiff_t ihdr_end = 33;
    png.insert(png.begin() + ihdr_end, control.begin(), control.end());
    EXPECT_THAT(run_kineo({"info", directory.write("a.png", png)}).stderr_text,
                testing::HasSubstr("a.png: an animated PNG"));
}

TEST_F(RenderSprite, EffectRequiresSceneForRendering) {
    const std::string effect = directory.write("glow.json", R"({"parameters": {"heat": 0.5}, "colour": "heat"})");
    EXPECT_THAT(run_kineo({"info", effect}).stdout_text, testing::HasSubstr("heat  0.5"));
    EXPECT_THAT(run_kineo({"render", effect, "-o", directory.path() / "out.png"}).stderr_text,
                testing::HasSubstr("in a scene"));
}

}  // namespace
}  // namespace kineo::test

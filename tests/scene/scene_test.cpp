#include <fmt/format.h>

#include "art.h"
#include "kineo/cook/flipbook.h"
#include "kineo/formats/image.h"
#include "kineo/scene/sprite_preview.h"
#include "kineo/scene/stage.h"
#include "render/render_fixture.h"
#include "scene/load/resolve.h"
#include "scene/playback/environment.h"
#include "support/temporary_directory.h"

namespace kineo::scene {
namespace {

using test::unwrap;
using testing::HasSubstr;

constexpr double thirty_days_seconds = 30 * 86400;
constexpr std::array frame_selection_stages{"batch", "vertex", "fragment"};

Rgba8 get_cell_color(uint32_t cell) {
    return {static_cast<uint8_t>(10 + 16 * cell), static_cast<uint8_t>(250 - 13 * cell), 77, 255};
}

class SceneTest : public render::RendererTest {
protected:
    void write_sheet(const Image& image) const { directory.write("sheet.png", unwrap(formats::write_png(image))); }

    /// Cells of 2x2 pixels, each of one colour.
    void write_grid(uint32_t columns, uint32_t rows) const {
        Image image(2 * columns, 2 * rows);
        for (uint32_t y = 0; y < image.height; ++y) {
            for (uint32_t x = 0; x < image.width; ++x) image.at(x, y) = get_cell_color(y / 2 * columns + x / 2);
        }
        write_sheet(image);
    }

    /// A scene of the sheet alone, which fills the picture.
    Image render_sprite(const std::string& keys, double seconds, render::Size size = {16, 16}) {
        const std::string text =
            fmt::format(R"({{"background": "transparent", "objects": [{{"sprite": "Sheet.PNG", {}}}]}})", keys);
        const SceneFile file = unwrap(load_scene(directory.write("scene.json", text)));
        return unwrap(unwrap(Stage::create(renderer, file, size)).draw(seconds));
    }

    /// The whole picture is the cell's colour, with the default linear filter, wherever the frame is chosen.
    void expect_cell(const GridFlipbook& grid, double seconds, uint32_t cell, double start = 0) {
        EXPECT_EQ(grid.get_cell_index(seconds, start), cell);
        for (const char* frame_selection : frame_selection_stages) {
            const std::string keys = fmt::format(
                R"("grid": {{"columns": {}, "rows": {}, "count": {}}}, "fps": {}, "play": "{}", "copies": [{{"start": {}}}])",
                grid.columns, grid.rows, grid.get_frame_count(), grid.rate, frame_selection, start);
            EXPECT_EQ(render_sprite(keys, seconds), Image(16, 16, get_cell_color(cell))) << keys << " at " << seconds;
        }
    }

    /// A whole turn from 0 s, and one from 30 days.
    void expect_playback_order(const GridFlipbook& grid) {
        write_grid(grid.columns, grid.rows);
        for (const double base_seconds : {0.0, thirty_days_seconds}) {
            for (uint32_t step = 0; step <= grid.get_frame_count(); ++step) {
                const auto elapsed_frame_count = static_cast<uint64_t>(base_seconds * grid.rate) + step;
                expect_cell(grid, base_seconds + step / grid.rate, elapsed_frame_count % grid.get_frame_count());
            }
        }
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneTest, PlaysNonSquareGridInOrder) {
    expect_playback_order({4, 2});
    expect_playback_order({2, 4});
}

TEST_F(SceneTest, SkipsUnusedGridCells) {
    expect_playback_order({5, 3, 13});
}

TEST_F(SceneTest, WrapsNegativeTime) {
    write_grid(5, 3);
    expect_cell({5, 3, 13}, -0.5 / 12, 12);
}

TEST_F(SceneTest, DelayedSpriteStartsAtFirstFrame) {
    write_grid(5, 3);
    const double start = thirty_days_seconds + 0.37;
    for (uint32_t frame = 0; frame < 3; ++frame)
        expect_cell({5, 3, 13, 0, 30}, start + (frame + 0.5) / 30, frame, start);
}

TEST_F(SceneTest, FilteringDoesNotBleedBetweenCells) {
    write_grid(3, 3);
    expect_cell({3, 3}, 4.0 / 12, 4);
}

TEST_F(SceneTest, FlipsTrimmedRotatedFrames) {
    // The second page holds a frame of 2x1 stored pixels, turned, that lies at (1, 2) in a picture of 8x4.
    source::Sprites sprites{.pages = {{"", Image(1, 1)}, {"", Image(2, 2, get_cell_color(9))}}, .is_prepacked = true};
    sprites.pages[1].image.at(1, 0) = get_cell_color(0);
    sprites.pages[1].image.at(1, 1) = get_cell_color(1);
    sprites.frames = {{.page = 1, .rect = {1, 0, 1, 2}, .rotated = true, .size = {8, 4}, .offset = {1, 2}}};
    const std::array<SpriteInstance, 1> flipped{{{{.scale = {-1, 1}}, 0}}};
    const render::BatchSprites batch{unwrap(renderer.add(unwrap(cook(sprites)))), flipped};
    Image expected(8, 4);
    expected.at(6, 2) = get_cell_color(0);
    expected.at(5, 2) = get_cell_color(1);
    EXPECT_EQ(unwrap(renderer.draw({.camera = {.view_height = 4}, .transparent = true, .sprites = {batch}}, {8, 4})),
              expected);
}

TEST_F(SceneTest, PreservesColorsAtEveryAlpha) {
    const auto to_byte = [](uint32_t value) { return static_cast<uint8_t>(value); };
    Image image(256, 255);
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x)
            image.at(x, y) = {to_byte(x), to_byte(255 - x), to_byte(x * 7), to_byte(y + 1)};
    }
    write_sheet(image);
    EXPECT_TRUE(render_sprite(R"("filter": "point")", 0, {256, 255}) == image);
    EXPECT_TRUE(render_sprite(R"("filter": "linear")", 0, {256, 255}) == image);
}

TEST_F(SceneTest, TransparentPixelsLeaveNoFringe) {
    Image image(2, 2);
    image.at(0, 0) = {255, 255, 255, 255};
    write_sheet(image);
    for (const Rgba8 pixel : render_sprite(R"("alpha": "blend")", 0).pixels) EXPECT_EQ(pixel.r, pixel.a > 0 ? 255 : 0);
    EXPECT_THAT(render_sprite(R"("alpha": "test")", 0).pixels, testing::Each(testing::AnyOf(Rgba8{}, image.at(0, 0))));
}

TEST_F(SceneTest, AddressModeAppliesToTiles) {
    write_grid(2, 1);
    for (const auto& [name, third_cell, fourth_cell] :
         {std::tuple{"repeat", 0, 1}, {"clamp", 1, 1}, {"mirror", 1, 0}}) {
        const Image image = render_sprite(fmt::format(R"("tiles": [2, 1], "addressing": "{}")", name), 0, {8, 2});
        EXPECT_EQ(image.at(4, 0), get_cell_color(third_cell)) << name;
        EXPECT_EQ(image.at(7, 0), get_cell_color(fourth_cell)) << name;
    }
}

TEST_F(SceneTest, CrossFadeBlendsInLinearSpace) {
    write_grid(2, 1);
    const Image image =
        render_sprite(R"("grid": {"columns": 2, "rows": 1}, "fps": 1, "play": "vertex", "cross_fade": true)", 0.25);
    EXPECT_THAT(image.at(8, 8), render::has_color(glm::mix(render::to_linear_color(get_cell_color(0)),
                                                           render::to_linear_color(get_cell_color(1)), 0.25f)));
}

TEST_F(SceneTest, ErrorsIncludePathAndSuggestion) {
    write_grid(2, 1);
    for (const auto& [object, message] :
         {std::pair{R"({"sprit": "sheet.png"})", R"(did you mean "sprite"?)"},
          {R"({"sprite": "sheet.png", "filtre": 1})", R"(did you mean "filter"?)"},
          {R"({"sprite": "sheet.png", "fps": 1, "fps": 2})", R"(objects[0]: duplicate key "fps")"},
          {R"({"sprite": "gone.png"})", "objects[0].sprite: "},
          {R"({"sprite": "sheet.png", "clip": "x"})", "objects[0].clip: there is no clip"},
          {R"({"sprite": "sheet.png", "play": "vertex"})", R"(with a "grid")"},
          {R"({"sprite": "sheet.png", "tint": "red"})", R"(tint is "red"; expected a colour)"},
          {R"({"sprite": "sheet.png", "scale": 1e30})", "scale is 1e+30; expected -100000000 to 100000000"}}) {
        const auto scene = load_scene(directory.write("scene.json", fmt::format(R"({{"objects": [{}]}})", object)));
        ASSERT_FALSE(scene) << object;
        EXPECT_THAT(scene.error().message, HasSubstr(message));
    }
}

TEST_F(SceneTest, ReadsLightAndGround) {
    write_grid(1, 1);
    const auto load_with_settings = [&](std::string_view keys) {
        const std::string_view sprite = R"({"sprite": "sheet.png", "cast_shadows": true, "billboard": true})";
        return load_scene(directory.write("scene.json", fmt::format(R"({{{}, "objects": [{}]}})", keys, sprite)));
    };
    const SceneFile file = unwrap(load_with_settings(R"("ground": {"colour": "#00ff00", "height": -3, "radius": 7},
        "light": {"direction": [1, -2, 3], "colour": "#ff0000", "strength": 2, "sky": "#0000ff", "bounce": "#000000",
                  "shadow_distance": 40, "softness": 3, "shadow_resolution": 512})"));
    const render::Scene environment = build_environment(file, std::array{Bounds{Vec3(0), Vec3(1)}}, 1);
    const float full_intensity = to_linear({255, 0, 0, 255}).r;
    EXPECT_THAT(environment.lighting, testing::FieldsAre(Vec3(-1, 2, -3), Vec3(2 * full_intensity, 0, 0),
                                                         Vec3(0, 0, full_intensity), render::black, 40.0f, 3.0f, 512u));
    EXPECT_THAT(environment.ground.value(), testing::FieldsAre(Vec3(0.5f, -3, 0.5f), 7.0f, Vec3(0, full_intensity, 0)));
    const render::SpriteStyle style = std::get<SpriteObject>(file.objects[0].content).style;
    EXPECT_EQ(style.cast_shadows, render::CastShadows::on);
    EXPECT_TRUE(style.billboard);
    EXPECT_FALSE(style.receive_shadows);

    for (const auto& [keys, message] : {std::pair{R"("light": {"direction": [0, 0, 0]})", "expected a non-zero vector"},
                                        {R"("light": {"softness": 9})", "light.softness is 9; expected 0 to 4"},
                                        {R"("light": {"strenght": 1})", "strength"},
                                        {R"("ground": {"radius": 0})", "radius"}}) {
        const auto scene = load_with_settings(keys);
        ASSERT_FALSE(scene) << keys;
        EXPECT_THAT(scene.error().message, HasSubstr(message));
    }
}

TEST_F(SceneTest, ExampleScenesAnimateAndLoop) {
    for (const char* name : {"explosion.json", "walkers.json", "parallax.json", "water.json"}) {
        const SceneFile file = unwrap(load_scene(std::filesystem::path(KINEO_SCENES) / name));
        Stage stage = unwrap(Stage::create(renderer, file, {256, 144}));
        const Image first_image = unwrap(stage.draw(0.31));
        EXPECT_FALSE(unwrap(stage.draw(0.9)) == first_image) << name;
        EXPECT_TRUE(unwrap(stage.draw(0.31 + file.duration)) == first_image) << name;
    }
}

TEST_F(SceneTest, ControllerTimelineSelectsSpriteFrame) {
    write_grid(4, 1);
    directory.write("scrub.json", R"({"parameters": {"at": 0}, "states": {"Sheet": {"time_parameter": "at"}}})");
    const std::string keys = R"("grid": {"columns": 4, "rows": 1}, "controller": "scrub.json",
        "timeline": [{"time": 1, "set": {"at": 0.8}, "over": 2}])";
    EXPECT_EQ(render_sprite(keys, 0.9).at(8, 8), get_cell_color(0));
    EXPECT_EQ(render_sprite(keys, 2).at(8, 8), get_cell_color(1));
    EXPECT_EQ(render_sprite(keys, 5).at(8, 8), get_cell_color(3));
}

TEST_F(SceneTest, ControllerCurvesDriveEffectParameters) {
    directory.write("flat.json", R"({"parameters": {"tint": [0, 0, 0]}, "colour": "tint"})");
    directory.write("glow.json",
                    R"({"states": {"on": {}}, "clips": {"on": {"curves": {"tint.y": [[0, 0], [0.5, 1]]}}}})");
    const std::string_view text = R"({"objects": [{"effect": "flat.json", "controller": "glow.json"}]})";
    const SceneFile file = unwrap(load_scene(directory.write("scene.json", text)));
    Stage stage = unwrap(Stage::create(renderer, file, {16, 16}));
    EXPECT_EQ(unwrap(stage.draw(0.75)).at(8, 8), (Rgba8{0, 255, 0, 255}));
    EXPECT_EQ(unwrap(stage.draw(0)).at(8, 8), (Rgba8{0, 0, 0, 255}));
}

TEST(ExampleArt, GeneratorReproducesExampleImages) {
    const std::filesystem::path directory = std::filesystem::path(KINEO_SCENES) / "art";
    for (const auto& [file, image] : art::make_all_images()) {
        EXPECT_TRUE(unwrap(formats::read_image(unwrap(read_file(directory / file)))) == image) << file;
    }
    const std::string atlas = art::make_walker_atlas();
    EXPECT_TRUE(std::ranges::equal(unwrap(read_file(directory / "walker.json")), std::as_bytes(std::span(atlas))));
}

TEST(SpritePreview, AlignsPivotsAndUpscalesWithNearestFilter) {
    source::Sprites sprites;
    sprites.add_frame("small", Image(2, 2, get_cell_color(0)));
    sprites.add_frame("large", Image(4, 4, get_cell_color(1)));
    const Flipbook flipbook = unwrap(cook(sprites));
    const Image small_frame = unwrap(SpritePreview::create(flipbook, flipbook.clips[0], render::Size{8, 8})).draw(0);
    EXPECT_EQ(std::ranges::count(small_frame.pixels, get_cell_color(0)), 16);
    EXPECT_EQ(small_frame.at(2, 2), get_cell_color(0));
    EXPECT_EQ(unwrap(SpritePreview::create(flipbook, flipbook.clips[0])).draw(0.1), Image(4, 4, get_cell_color(1)));
}

}  // namespace
}  // namespace kineo::scene

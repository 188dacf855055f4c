#include <nlohmann/json.hpp>
#include "kineo/core/math.h"

#include "kineo/formats/image.h"
#include "support/unwrap.h"
#include "viewer_fixture.h"

namespace kineo::test {
namespace {

constexpr Rgba8 red{200, 20, 20, 255};
constexpr Rgba8 green{20, 200, 20, 255};
constexpr Rgba8 blue{20, 20, 200, 255};

/// Returns a PNG file with one 8x8 square for each of `colors`, from left to right.
std::vector<std::byte> encode_color_strip(const std::vector<Rgba8>& colors) {
    Image image(8 * static_cast<uint32_t>(colors.size()), 8);
    for (size_t index = 0; index < image.pixels.size(); ++index) image.pixels[index] = colors[index % image.width / 8];
    return unwrap(formats::write_png(image));
}

TEST_F(ViewerTest, StepsThroughSheetAndHighlightsFrame) {
    start_viewer({directory.write("sheet.png", encode_color_strip({red, green, blue})), "--grid", "3x1", "--fps", "2",
                  "--time", "0"});
    // The playhead and the selection are elsewhere, so the highlight here is the frame's outline.
    const auto wait_for_frame = [&](Rgba8 color) {
        wait_for_color(viewport_region, color, 10000);
        wait_for_screen("the frame's outline", details_region, [&](const Image& screen_image) {
            const std::vector<glm::ivec2> cell = find_pixels(screen_image, color);
            const std::vector<glm::ivec2> highlight = find_pixels(screen_image, theme::highlight);
            return !cell.empty() && !highlight.empty() &&
                   glm::distance(Vec2(cell.front()), Vec2(highlight.front())) < 6;
        });
    };
    wait_for_frame(red);
    press_keys("Right");
    wait_for_title("paused at 0.50 s");
    wait_for_frame(green);
    press_keys("Left Left");
    wait_for_frame(blue);
}

TEST_F(ViewerTest, ReloadsDependenciesAndKeepsSceneOnError) {
    directory.write("art.png", encode_color_strip({red}));
    start_viewer({directory.write("scene.json", R"({"objects": [{"sprite": "art.png"}]})")});
    wait_for_color(viewport_region, red, 10000);
    directory.write("art.png", encode_color_strip({green}));
    wait_for_color(viewport_region, green, 10000);

    directory.write("scene.json", R"({"objects": [{"sprite": "later.png"}]})");
    wait_for_error("later.png");
    EXPECT_GT(find_pixels(wait_for_color(viewport_region, theme::error, 1000), green).size(), 10000);
    directory.write("later.png", encode_color_strip({blue}));
    wait_for_color(viewport_region, blue, 10000);
    wait_for_no_color(viewport_region, theme::error);

    display.drop_files({directory.write("notes.txt", "not an animation")});
    wait_for_error("notes.txt");
    EXPECT_GT(find_pixels(wait_for_color(viewport_region, theme::error, 1000), blue).size(), 10000);
    enter_path("ctrl+o", R"("art.png" )");
    wait_for_color(viewport_region, green, 10000);
}

TEST_F(ViewerTest, ShowsACrowd) {
    const nlohmann::json crowd{{"count", 9}, {"clips", "run"}, {"tints", "#ff0000"}, {"impostor_pixels", 8}};
    const nlohmann::json scene{{"objects", {{{"model", KINEO_MANNEQUIN}, {"crowd", crowd}}}}};
    start_viewer({directory.write("scene.json", scene.dump()), "--time", "0"});
    wait_for_screen("red members", viewport_region, [](const Image& screen_image) {
        return std::ranges::count_if(screen_image.pixels, [](Rgba8 pixel) { return pixel.r > 2 * pixel.g + 60; }) > 300;
    });
}

TEST_F(ViewerTest, RejectsDuplicateKey) {
    directory.write("art.png", encode_color_strip({red}));
    start_viewer({directory.write("scene.json", R"({"objects": [{"sprite": "art.png"}]})")});
    directory.write("scene.json", R"({"objects": [{"sprite": "art.png", "flip": "x", "flip": "y"}]})");
    wait_for_error(R"("flip")");
}

TEST_F(ViewerTest, RefitsCameraWhenReloadedAssetGrows) {
    start_viewer({directory.write("art.png", encode_color_strip({red}))});
    wait_for_color(viewport_region, red, 10000);
    directory.write("art.png", encode_color_strip({blue, green, green, green, green, green}));
    wait_for_color(viewport_region, blue, 1000);
}

TEST_F(ViewerTest, ProtectsAssetsAndConfirmsOverwrite) {
    directory.write("art.png", encode_color_strip({red}));
    const std::string original_bytes = directory.read("art.png");
    const std::string scene = R"({"about": "art.png", "objects": [{"sprite": "art.png", "tint": "#80ffff"}]})";
    start_viewer({directory.write("scene.json", scene)});
    enter_path("ctrl+p", "art.png");
    wait_for_error("would replace an input");
    press_keys("Escape");
    wait_for_color({0, 0, 4, 4}, theme::panel, 16);
    EXPECT_EQ(directory.read("art.png"), original_bytes);

    enter_path("ctrl+s", "scene.json", {SaveOption::view});
    wait_for_error("scene.json exists");
    EXPECT_EQ(directory.read("scene.json"), scene);
    wait_for_color({220, 235, 100, 25}, theme::selection);
    press_keys("Return");
    wait_until("the scene to be replaced", [&] { return directory.read("scene.json") != scene; });
    const auto saved_output = nlohmann::json::parse(directory.read("scene.json"));
    EXPECT_EQ(saved_output["objects"], nlohmann::json::parse(scene)["objects"]);
    EXPECT_TRUE(saved_output.contains("camera"));
}

TEST_F(ViewerTest, EditsEffectParameter) {
    start_viewer({directory.write(
        "grey.json", R"({"parameters": {"level": 0}, "nodes": {"out": {"clamp": ["level"]}}, "colour": "out"})")});
    wait_for_color(viewport_region, {0, 0, 0, 255}, 10000);
    drag_mouse({760, 87}, {1270, 87});
    wait_for_color(viewport_region, {255, 255, 255, 255}, 10000);
    save_file("ctrl+s", "white.json");
    const Image rendered = run_render_command({"white.json"});
    EXPECT_EQ(rendered.at(rendered.width / 2, rendered.height / 2), (Rgba8{255, 255, 255, 255}));
}

TEST_F(ViewerTest, RunsControllerWithoutAssets) {
    start_viewer({directory.write("door.json", R"({"parameters": {"knock": "trigger"},
        "states": {"shut": {"transitions": {"to": "open", "when": "knock"}}, "open": {}}})")});
    wait_for_title(": shut");
    const PixelRect chart{215, 45, 380, 500};
    const int initial_x = find_pixels(wait_for_color(chart, theme::selection, 500), theme::selection).front().x;
    click_mouse(760, get_inspector_row_y(1));
    wait_for_title(": open");
    wait_for_screen("the next state lit", chart, [&](const Image& screen_image) {
        const std::vector<glm::ivec2> highlighted_pixels = find_pixels(screen_image, theme::selection);
        return !highlighted_pixels.empty() && highlighted_pixels.front().x > initial_x + 50;
    });
}

TEST_F(ViewerTest, ShowsProbes) {
    directory.write("art.png", encode_color_strip({red}));
    start_viewer({directory.write("scene.json", R"({"objects": [{"sprite": "art.png"}],
        "probes": {"light": [[0, 0, 1]], "resolution": 4, "bounces": 1}})")});
    wait_for_color(viewport_region, red, 10000);
    press_keys("p");
    const glm::ivec2 top = find_pixels(wait_for_color(viewport_region, theme::probe, 10), theme::probe).front();
    EXPECT_LT(glm::distance(Vec2(top), Vec2(viewport_region.width, viewport_region.height) / 2.0f), 0.6 * 15);
}

TEST_F(ViewerTest, HandlesResizeAndMinimize) {
    start_viewer({directory.write("art.png", encode_color_strip({red}))});
    const unsigned long window = display.find_window();
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {1200, 40}, {30, 800}, {1270, 880}, {200, 150}}) {
        run_xdotool({"windowsize", std::to_string(window), std::to_string(size.x), std::to_string(size.y)});
        wait_for_screen("the new size", {0, 0, size.x, size.y}, [&](const Image& screen_image) {
            return screen_image.width < 100 || screen_image.height < 100 ||
                   screen_image.at(screen_image.width / 2, screen_image.height / 3) == red;
        });
    }
    display.set_minimized(window, true);
    directory.write("art.png", encode_color_strip({green}));
    display.set_minimized(window, false);
    wait_for_color({0, 0, 200, 150}, green, 5000);
}

TEST_F(ViewerTest, AppliesScaleOption) {
    start_viewer({directory.write("art.png", encode_color_strip({red})), "--scale", "2"});
    // The toolbar is a line of text, with padding, at twice its usual 39 pixels.
    wait_for_screen("a taller toolbar", {0, 0, 1, 100},
                    [](const Image& edge) { return find_pixels(edge, theme::panel).size() == 78; });
}

TEST_F(ViewerTest, ResizesDetailsPanel) {
    start_viewer({directory.write("art.png", encode_color_strip({red})), "--time", "0"});
    drag_mouse({500, details_region.y + 20}, {500, details_region.y - 80});
    EXPECT_EQ(load_png(save_file("ctrl+p", "shorter.png")).height, viewport_region.height - 100);
}

TEST_F(ViewerTest, FitsFullWidthOfWideScene) {
    directory.write("art.png", encode_color_strip({red, green, green, blue}));
    start_viewer({directory.write("scene.json", R"({"size": [400, 100], "camera": {"position": [0, 0, 5], "height": 8},
        "objects": [{"sprite": "art.png", "filter": "point"}]})"),
                  "--time", "0"});
    const Image saved_output = load_png(save_file("ctrl+p", "wide.png"));
    EXPECT_EQ(saved_output.at(2, saved_output.height / 2), red);
    EXPECT_EQ(saved_output.at(saved_output.width - 3, saved_output.height / 2), blue);
    EXPECT_NEAR(static_cast<double>(find_pixels(saved_output, red).size()), std::pow(saved_output.width / 4.0, 2),
                saved_output.width);
}

}  // namespace
}  // namespace kineo::test

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "kineo/formats/glb_writer.h"
#include "kineo/load/character.h"
#include "support/unwrap.h"
#include "viewer_fixture.h"

namespace kineo::test {
namespace {

const std::string mannequin = KINEO_MANNEQUIN;
const std::string locomotion = KINEO_SCENES "/locomotion.controller.json";

/// Rows of the mannequin's properties in the inspector.
constexpr int cast_shadows_y = 499;
constexpr int receive_shadows_y = 527;

/// Returns a GLB file with only the mannequin's walk clip, renamed to `name`, and no mesh.
std::vector<std::byte> encode_clip_file(const std::string& name) {
    source::Model model = unwrap(load_model(mannequin));
    std::erase_if(model.clips, [](const source::Clip& clip) { return clip.name != "walk"; });
    model.clips[0].name = name;
    model.clips[0].morph_tracks.clear();
    model.meshes.clear();
    model.instances.clear();
    return unwrap(formats::write_glb(model));
}

/// Weights near 1 are red, and the background never is.
size_t count_red_pixels(const Image& image) {
    return std::ranges::count_if(
        image.pixels, [](Rgba8 pixel) { return pixel.r > 120 && pixel.r > 2 * pixel.g && pixel.r > 2 * pixel.b; });
}

size_t count_blue_pixels(const Image& image) {
    return std::ranges::count_if(
        image.pixels, [](Rgba8 pixel) { return pixel.b > 100 && pixel.b > 2 * pixel.r && pixel.b > 2 * pixel.g; });
}

TEST(ViewCommand, SuggestsRenderCommandWithoutDisplay) {
    Process command({KINEO_COMMAND, "view", mannequin}, "");
    EXPECT_EQ(command.wait_for_exit(), 1);
    EXPECT_THAT(command.read_stderr(),
                testing::AllOf(testing::HasSubstr("no display"), testing::HasSubstr("kineo render")));
}

TEST(ViewCommand, RejectsInvalidInputAtStartup) {
    const XDisplay display;
    Process missing({KINEO_COMMAND, "view", "missing.glb"}, display.get_name());
    EXPECT_EQ(missing.wait_for_exit(), 1);
    EXPECT_THAT(missing.read_stderr(), testing::HasSubstr("missing.glb"));
    Process misspelled({KINEO_COMMAND, "view", mannequin, "--clip", "wlak"}, display.get_name());
    EXPECT_EQ(misspelled.wait_for_exit(), 1);
    EXPECT_THAT(misspelled.read_stderr(), testing::HasSubstr("walk"));
}

TEST(ViewCommand, RejectsUnknownDevice) {
    const XDisplay display;
    Process command({KINEO_COMMAND, "view", mannequin, "--device", "no such device"}, display.get_name());
    EXPECT_EQ(command.wait_for_exit(), 1);
    EXPECT_THAT(command.read_stderr(), testing::HasSubstr("no such device"));
}

TEST_F(ViewerTest, PlaysStepsScrubsAndChangesClips) {
    const Character character = unwrap(load_character(mannequin));
    start_viewer({mannequin, "--clip", character.clips[0].get_name(), "--time", "0"});
    press_keys("Right Right Right Right Left");
    wait_for_title("paused at 0.10 s");

    drag_mouse({ruler_region.x, ruler_region.y + 20}, {ruler_region.x + ruler_region.width / 3, ruler_region.y + 20});
    wait_for_title(fmt::format("paused at {:.2f} s", character.clips[0].get_duration() / 3));
    press_keys("Down");
    wait_for_title(character.clips[1].get_name() + ", paused at 0.00 s");
    click_mouse(100, 122);
    wait_for_title(character.clips[2].get_name() + ", paused");

    // Without looping, playback pauses at the end.
    press_keys("l bracketright space");
    wait_for_title(fmt::format("paused at {:.2f} s", character.clips[2].get_duration()));
}

TEST_F(ViewerTest, ScreenshotMatchesViewportAndRenderCommand) {
    start_viewer({mannequin, "--clip", "walk", "--time", "0.25"});
    const Image initial_image = load_png(save_file("ctrl+p", "before.png"));
    drag_mouse({400, 200}, {450, 220});
    drag_mouse({400, 200}, {380, 200}, 3);
    click_mouse(400, 200, 4);
    const Image saved_output = load_png(save_file("ctrl+p", "after.png"));
    EXPECT_GT(compute_difference(saved_output, initial_image), 0.05);
    save_file("ctrl+s", "elsewhere/hero.json");
    EXPECT_LT(compute_difference(run_render_command({"elsewhere/hero.json", "--time", "0.25"}), saved_output), 0.002);
    press_keys("Escape");
    wait_for_screen("the saved picture", viewport_region,
                    [&](const Image& screen_image) { return compute_difference(screen_image, saved_output) == 0; });
    press_keys("r");
    wait_for_screen("the first view", viewport_region,
                    [&](const Image& screen_image) { return compute_difference(screen_image, initial_image) == 0; });
}

TEST_F(ViewerTest, OrbitsAroundPrimaryModel) {
    nlohmann::json scene = nlohmann::json::parse(R"({"camera": {"position": [0, 1, 5]}, "objects": [
        {"effect": "sky.json", "size": 100, "position": [0, 0, -80]}, {"clip": ""}]})");
    scene["objects"][1]["model"] = mannequin;
    directory.write("sky.json",
                    R"({"parameters": {"level": 1}, "nodes": {"out": {"clamp": ["level"]}}, "colour": "out"})");
    start_viewer({directory.write("scene.json", scene.dump()), "--time", "0"});
    drag_mouse({300, 200}, {430, 200});
    save_file("ctrl+s", "turned.json", {SaveOption::view});
    const nlohmann::json position = nlohmann::json::parse(directory.read("turned.json"))["camera"]["position"];
    // The drag rotates the camera by about 90 degrees.
    EXPECT_NEAR(position[0].get<double>(), -5, 0.3);
    EXPECT_NEAR(position[2].get<double>(), 0, 0.3);
}

TEST_F(ViewerTest, DrawsOverlays) {
    start_viewer({mannequin, "--clip", "run", "--time", "0.1"});
    const Image without_overlays = load_png(save_file("ctrl+p", "plain.png"));
    const auto measure_skeleton_width = [](const Image& image) {
        const std::vector<glm::ivec2> bones = find_pixels(image, theme::bone);
        return bones.empty()
                   ? 0
                   : std::ranges::max(bones, {}, &glm::ivec2::x).x - std::ranges::min(bones, {}, &glm::ivec2::x).x;
    };
    press_keys("s");
    const int running_width = measure_skeleton_width(wait_for_color(viewport_region, theme::bone, 100));
    press_keys("t");
    wait_for_screen("outstretched arms", viewport_region, [&](const Image& screen_image) {
        return measure_skeleton_width(screen_image) > running_width + 20;
    });
    press_keys("t s b");
    wait_for_color(viewport_region, theme::box, 300);
    press_keys("b");
    wait_for_screen("no overlay", viewport_region,
                    [&](const Image& screen_image) { return compute_difference(screen_image, without_overlays) == 0; });

    press_keys("w");
    wait_for_screen("no weight", viewport_region, [](const Image& screen_image) {
        return count_blue_pixels(screen_image) > 1000 && count_red_pixels(screen_image) == 0;
    });
    // The head, in the joint tree.
    click_mouse(100, 364);
    const PixelRect above_legend{viewport_region.x, viewport_region.y, viewport_region.width,
                                 viewport_region.height - 30};
    wait_for_screen("the head's weight", above_legend,
                    [](const Image& screen_image) { return count_red_pixels(screen_image) > 100; });
}

TEST_F(ViewerTest, SavesInspectorEdits) {
    start_viewer({mannequin, "--clip", "idle", "--time", "0"});
    const Image initial_image = load_png(save_file("ctrl+p", "before.png"));
    click_mouse(860, get_inspector_row_y(1));
    click_mouse(753, receive_shadows_y);
    const Image saved_output = load_png(save_file("ctrl+p", "after.png"));
    save_file("ctrl+s", "hero.json");
    const nlohmann::json object = nlohmann::json::parse(directory.read("hero.json"))["objects"][0];
    EXPECT_EQ(object["morphs"].size(), 1);
    EXPECT_EQ(object["receive_shadows"], false);
    EXPECT_GT(compute_difference(saved_output, initial_image), 0);
    EXPECT_LT(compute_difference(run_render_command({"hero.json"}), saved_output), 0.002);
}

TEST_F(ViewerTest, HandlesShortcutImmediatelyAfterDialog) {
    start_viewer({mannequin, "--clip", "idle", "--time", "0"});
    press_keys("ctrl+p");
    wait_for_color({220, 235, 100, 25}, theme::selection);
    press_keys("Return Right");
    wait_for_title("paused at 0.03 s");
}

TEST_F(ViewerTest, EscapeClosesComboBox) {
    start_viewer({mannequin, "--clip", "idle", "--time", "0"});
    const PixelRect popup_region{750, cast_shadows_y + 14, 130, 50};
    wait_for_no_color(popup_region, theme::selection);
    click_mouse(800, cast_shadows_y);
    wait_for_color(popup_region, theme::selection, 500);
    press_keys("Escape");
    wait_for_no_color(popup_region, theme::selection);
}

TEST_F(ViewerTest, AppliesEffectFileToModel) {
    start_viewer({mannequin, directory.write("gone.json", R"({"alpha": 0, "alpha_cutoff": 0.5})"), "--time", "0"});
    EXPECT_EQ(count_red_pixels(load_png(save_file("ctrl+p", "gone.png"))), 0) << "the suit has orange trim";
    save_file("ctrl+s", "hero.json");
    const nlohmann::json objects = nlohmann::json::parse(directory.read("hero.json"))["objects"];
    ASSERT_EQ(objects.size(), 1);
    EXPECT_EQ(objects[0]["materials"]["*"]["effect"], "gone.json");
}

TEST_F(ViewerTest, ScalesSpriteToModelHeight) {
    start_viewer({mannequin, KINEO_SCENES "/art/walker.json", "--time", "0"});
    press_keys("s");
    const std::vector<glm::ivec2> bones = find_pixels(wait_for_color(viewport_region, theme::bone), theme::bone);
    EXPECT_GT(bones.back().y - bones.front().y, viewport_region.height / 3);
}

TEST_F(ViewerTest, EditsAMaterial) {
    start_viewer({mannequin, "--clip", "idle", "--time", "0"});
    const Image initial_image = load_png(save_file("ctrl+p", "before.png"));
    // Expands the material, and checks its "Toon".
    click_mouse(650, 167);
    click_mouse(753, 471);
    const Image saved_output = load_png(save_file("ctrl+p", "after.png"));
    save_file("ctrl+s", "hero.json");
    const nlohmann::json object = nlohmann::json::parse(directory.read("hero.json"))["objects"][0];
    EXPECT_EQ(object["materials"]["Mannequin"]["toon"], true);
    EXPECT_GT(compute_difference(saved_output, initial_image), 0.01);
    EXPECT_LT(compute_difference(run_render_command({"hero.json"}), saved_output), 0.002);
}

TEST_F(ViewerTest, HidesAndShowsMeshes) {
    const nlohmann::json model_object{
        {"model", mannequin}, {"wear", KINEO_SCENES "/art/clothes.glb"}, {"hide", "kilt"}};
    start_viewer({directory.write("scene.json", nlohmann::json{{"objects", {model_object}}}.dump()), "--time", "0"});
    const Image initial_image = load_png(save_file("ctrl+p", "before.png"));
    // With the materials collapsed, the meshes start in row 5: Mannequin, belt, hat, kilt.
    click_mouse(700, get_inspector_row_y(3));
    click_mouse(753, get_inspector_row_y(7));
    click_mouse(753, get_inspector_row_y(8));
    const Image saved_output = load_png(save_file("ctrl+p", "after.png"));
    save_file("ctrl+s", "hatless.json", {SaveOption::view});
    EXPECT_EQ(nlohmann::json::parse(directory.read("hatless.json"))["objects"][0]["hide"], nlohmann::json({"hat"}));
    EXPECT_GT(compute_difference(saved_output, initial_image), 0.01);
    EXPECT_LT(compute_difference(run_render_command({"hatless.json"}), saved_output), 0.002);
}

TEST_F(ViewerTest, RecordsParameterChangesInTimeline) {
    start_viewer({mannequin, locomotion});
    wait_for_title(": idle");
    click_mouse(758, get_inspector_row_y(2));
    wait_for_title(": wave");
    save_file("ctrl+s", "waving.json");
    const nlohmann::json timeline = nlohmann::json::parse(directory.read("waving.json"))["objects"][0]["timeline"];
    ASSERT_EQ(timeline.size(), 1);
    EXPECT_EQ(timeline[0]["set"], (nlohmann::json{{"waving", true}}));
    EXPECT_EQ(run_render_command({"waving.json"}).width, viewport_region.width);
}

TEST_F(ViewerTest, DrawsClipFileAsSkeletonAndMergesDroppedClips) {
    start_viewer({directory.write("stroll.glb", encode_clip_file("stroll")), "--time", "0"});
    wait_for_screen("the bones' orange joints", viewport_region, [](const Image& screen_image) {
        return std::ranges::count_if(screen_image.pixels, [](Rgba8 pixel) { return pixel.r > pixel.b + 80; }) > 50;
    });
    display.drop_files({mannequin});
    wait_for_title("mannequin.glb: ");
    display.drop_files({directory.path() / "stroll.glb"});
    wait_for_title("mannequin.glb + 1");
    press_keys("Up Up");
    wait_for_title(": stroll");
}

TEST_F(ViewerTest, RendersNonLatinNames) {
    // A font without these letters would show the same boxes for both names.
    start_viewer({directory.write("clip.glb", encode_clip_file("歩く")), "--time", "0"});
    const PixelRect row{outline_region.x, 75, 120, 20};
    const Image first = wait_for_color(row, theme::selection);
    directory.write("clip.glb", encode_clip_file("走る"));
    wait_for_title("走る");
    wait_for_screen("other letters", row,
                    [&](const Image& screen_image) { return compute_difference(screen_image, first) > 0.02; });
}

}  // namespace
}  // namespace kineo::test

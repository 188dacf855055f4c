// What saving a scene file changes, and what it preserves.
#include <fmt/format.h>

#include "kineo/document/value.h"
#include "kineo/formats/image.h"
#include "support/unwrap.h"
#include "viewer_fixture.h"

namespace kineo::test {
namespace {

using document::Value;

constexpr Rgba8 opaque_black{0, 0, 0, 255};
constexpr Rgba8 opaque_white{255, 255, 255, 255};
constexpr Rgba8 opaque_red{255, 0, 0, 255};

/// The text before and after the value of "level" in a scene of one effect plane.
constexpr std::string_view plane_scene_prefix =
    "// A comment before the scene.\r\n{\r\n\t\"size\":[64,  48],\r\n\t\"objects\": [{\r\n"
    "\t\t\"parameters\": {\"level\": /* brightness */ ";
constexpr std::string_view plane_scene_suffix =
    "}, // A trailing comment.\r\n\t\t\"effect\": \"level.json\"\r\n\t}],\r\n\t\"fps\": 2.50e1\r\n}";

std::string make_plane_scene(std::string_view level) {
    return fmt::format("{}{}{}", plane_scene_prefix, level, plane_scene_suffix);
}

std::string make_controller_scene() {
    return fmt::format(R"({{
  // The keys are not sorted.
  "size": [320, 200],
  "objects": [
    {{"timeline": [{{"time": 1.0, "set": {{"speed": 3}}, "over": 0.50}}],  /* starts running */
     "model": "{}",
     "controller": "{}/locomotion.controller.json", "root_motion": false}}
  ]
}}
)",
                       KINEO_MANNEQUIN, KINEO_SCENES);
}

class ViewerEditingTest : public ViewerTest {
protected:
    /// The effect's color is `tint` times its parameter "level", clamped to 1.
    void write_effect(std::string_view tint) const {
        directory.write("level.json", fmt::format(R"({{"parameters": {{"level": 0}}, "colour": "out",
            "nodes": {{"clamped": {{"clamp": ["level"]}}, "out": {{"multiply": ["clamped", {}]}}}}}})",
                                                  tint));
    }

    /// Opens a black plane, and makes it white in the inspector.
    void open_and_edit_plane(const std::string& scene) {
        write_effect("[1, 1, 1]");
        start_viewer({directory.write("scene.json", scene)});
        wait_for_color(viewport_region, opaque_black, 10000);
        drag_mouse({760, get_inspector_row_y(1)}, {1270, get_inspector_row_y(1)});
        wait_for_color(viewport_region, opaque_white, 10000);
    }

    /// Opens the scene with a controller, and previews the model's first clip.
    void open_and_preview_clip() {
        start_viewer({directory.write("scene.json", make_controller_scene()), "--time", "0.5"});
        wait_for_title("paused at 0.50 s");
        press_keys("Down");
        wait_for_title("paused at 0.00 s");
    }

    Value read_json(const std::string& name) const { return unwrap(Value::parse(directory.read(name))); }
};

TEST_F(ViewerEditingTest, PreviewScrubOrbitAndResizeLeaveSavedBytesUnchanged) {
    open_and_preview_clip();
    drag_mouse({ruler_region.x, ruler_region.y + 20}, {ruler_region.x + ruler_region.width / 2, ruler_region.y + 20});
    drag_mouse({400, 200}, {450, 220});
    // The width stays, so that the dialog is at its usual position.
    run_xdotool({"windowsize", std::to_string(display.find_window()), "900", "642"});
    wait_for_color({0, 641, 4, 1}, theme::panel, 4);
    save_file("ctrl+s", "copy.json");
    EXPECT_EQ(directory.read("copy.json"), make_controller_scene());
}

TEST_F(ViewerEditingTest, ControllerResumesAfterPreviewAndReload) {
    open_and_preview_clip();
    press_keys("Down");
    wait_for_title(": walk");
    press_keys("F5 Right");
    wait_for_title(": walk, paused at 0.04 s");
    // The timeline has raised "speed" by the end of the scene.
    press_keys("Up Up End");
    wait_for_title(": move, paused at 3.50 s");
    save_file("ctrl+s", "copy.json");
    EXPECT_EQ(directory.read("copy.json"), make_controller_scene());
}

TEST_F(ViewerEditingTest, StoresViewAndPreviewedClipOnRequest) {
    open_and_preview_clip();
    press_keys("Down");
    wait_for_title(": walk");
    const Image screenshot = load_png(save_file("ctrl+p", "preview.png"));
    save_file("ctrl+s", "stored.json", {SaveOption::view, SaveOption::previews});
    const Value scene = read_json("stored.json");
    EXPECT_EQ(scene["size"], Value::make_array({viewport_region.width, viewport_region.height}));
    EXPECT_EQ(scene["objects"].get_elements()[0], Value::make_object({{"model", KINEO_MANNEQUIN}, {"clip", "walk"}}));
    EXPECT_THAT(directory.read("stored.json"), testing::HasSubstr("// The keys are not sorted."));
    EXPECT_LT(compute_difference(run_render_command({"stored.json"}), screenshot), 0.002);
}

TEST_F(ViewerEditingTest, InsertsTimelineKeyInTimeOrder) {
    start_viewer({directory.write("scene.json", make_controller_scene()), "--time", "0.5"});
    click_mouse(758, get_inspector_row_y(2));
    save_file("ctrl+s", "waving.json");
    EXPECT_EQ(read_json("waving.json")["objects"].get_elements()[0]["timeline"],
              unwrap(Value::parse(R"([{"time": 0.5, "set": {"waving": true}},
                                      {"time": 1, "set": {"speed": 3}, "over": 0.5}])")));
    EXPECT_THAT(directory.read("waving.json"),
                testing::HasSubstr(R"({"time": 1.0, "set": {"speed": 3}, "over": 0.50})"));
}

TEST_F(ViewerEditingTest, SavingChangesOnlyTheEditedValue) {
    open_and_edit_plane(make_plane_scene("0.00"));
    save_file("ctrl+s", "edited.json");
    const Value level = read_json("edited.json")["objects"].get_elements()[0]["parameters"]["level"];
    EXPECT_GE(level.as_number(), 1);
    EXPECT_EQ(directory.read("edited.json"), make_plane_scene(fmt::format("{}", level.as_number())));
}

TEST_F(ViewerEditingTest, ResettingAnAddedValueRestoresTheOriginalBytes) {
    const std::string scene = R"({"objects": [ {"effect": "level.json"} ]} // No parameters.)";
    open_and_edit_plane(scene);
    click_mouse(620, get_inspector_row_y(1), 3);
    // The first item of the context menu.
    click_mouse(660, get_inspector_row_y(1) + 15);
    wait_for_color(viewport_region, opaque_black, 10000);
    save_file("ctrl+s", "copy.json");
    EXPECT_EQ(directory.read("copy.json"), scene);
}

TEST_F(ViewerEditingTest, RejectsInvalidEditAndAcceptsTheNext) {
    directory.write("art.png", unwrap(formats::write_png(Image(8, 8, opaque_red))));
    const std::string scene = R"({"size": [100, 100], "camera": {"height": 16}, "objects": [{"sprite": "art.png"}]})";
    start_viewer({directory.write("scene.json", scene), "--time", "0"});
    // "Cross fade" is valid only if a shader selects the frame.
    click_mouse(748, get_inspector_row_y(18));
    wait_for_color(viewport_region, theme::error, 1000);
    save_file("ctrl+s", "copy.json");
    EXPECT_EQ(directory.read("copy.json"), scene);

    // Drags the x coordinate of "Position".
    drag_mouse({640, get_inspector_row_y(5)}, {1240, get_inspector_row_y(5)});
    wait_for_no_color(viewport_region, theme::error);
    const Image screenshot = load_png(save_file("ctrl+p", "moved.png"));
    save_file("ctrl+s", "moved.json");
    const Value object = read_json("moved.json")["objects"].get_elements()[0];
    ASSERT_EQ(object.get_members().size(), 2);
    ASSERT_EQ(object["position"].get_elements().size(), 3);
    const double x = object["position"].get_elements()[0].as_number();
    EXPECT_GT(x, 1);
    // The sprite is 8 m wide, and the view is 16 m high.
    const std::vector<glm::ivec2> sprite_pixels = find_pixels(screenshot, opaque_red);
    ASSERT_FALSE(sprite_pixels.empty());
    const double pixels_per_metre = screenshot.height / 16.0;
    EXPECT_NEAR(sprite_pixels.front().x, screenshot.width / 2.0 + (x - 4) * pixels_per_metre, 2);
}

TEST_F(ViewerEditingTest, ReloadKeepsEditsUnlessSceneValuesChange) {
    open_and_edit_plane(make_plane_scene("0"));
    write_effect("[1, 0, 0]");
    wait_for_color(viewport_region, opaque_red, 10000);

    directory.write("scene.json", "// A new comment.\r\n" + make_plane_scene("0"));
    write_effect("[1, 1, 1]");
    wait_for_color(viewport_region, opaque_white, 10000);
    save_file("ctrl+s", "edited.json");
    EXPECT_THAT(directory.read("edited.json"), testing::StartsWith("// A new comment."));

    directory.write("scene.json", make_plane_scene("-1"));
    wait_for_color(viewport_region, opaque_black, 10000);
}

TEST_F(ViewerEditingTest, ConfirmsBeforeDiscardingEdits) {
    constexpr PixelRect prompt_region{220, 220, 300, 20};
    open_and_edit_plane(make_plane_scene("0"));
    wait_for_title("scene.json*");
    press_keys("ctrl+q");
    wait_for_color(prompt_region, theme::highlight, 5);
    press_keys("Escape");
    wait_for_color({0, 0, 4, 4}, theme::panel, 16);

    display.drop_files({directory.write("other.json", make_plane_scene("0"))});
    wait_for_color(prompt_region, theme::highlight, 5);
    EXPECT_THAT(display.get_title(), testing::StartsWith("scene.json*"));
    // The "Discard" button.
    click_mouse(260, 254);
    wait_for_title("other.json - Kineo");
}

TEST_F(ViewerEditingTest, SaveDialogProposesOpenSceneAndClearsModifiedMark) {
    open_and_edit_plane(make_plane_scene("0"));
    wait_for_title("scene.json*");
    press_keys("ctrl+s");
    wait_for_color({220, 235, 100, 25}, theme::selection);
    press_keys("Return");
    wait_for_error("scene.json exists");
    // Until the warning is on the screen, the selection is that from before the text field lost the focus.
    wait_for_color({220, 298, 300, 20}, theme::highlight, 5);
    wait_for_color({220, 235, 100, 25}, theme::selection);
    press_keys("Return");
    wait_for_title("scene.json - Kineo");
    EXPECT_GE(read_json("scene.json")["objects"].get_elements()[0]["parameters"]["level"].as_number(), 1);
}

TEST_F(ViewerEditingTest, TimelineSpansPreviewedClip) {
    open_and_preview_clip();
    // The scene lasts 3.5 s, and the clip 6 s.
    press_keys("End");
    wait_for_title(": idle, paused at 6.00 s");
}

TEST_F(ViewerEditingTest, FailedReloadKeepsEdits) {
    open_and_edit_plane(make_plane_scene("0"));
    directory.write("level.json", "{");
    wait_for_error("level.json");
    write_effect("[1, 0, 0]");
    wait_for_color(viewport_region, opaque_red, 10000);
}

TEST_F(ViewerEditingTest, SavingToAnotherDirectoryChangesOnlyPaths) {
    write_effect("[1, 1, 1]");
    start_viewer({directory.write("scene.json", make_plane_scene("1"))});
    save_file("ctrl+s", "subdirectory/copy.json");
    std::string expected = make_plane_scene("1");
    expected.insert(expected.find("level.json"), "../");
    EXPECT_EQ(directory.read("subdirectory/copy.json"), expected);
}

}  // namespace
}  // namespace kineo::test

#include "viewer_fixture.h"

#include <sstream>

#include "kineo/formats/image.h"
#include "kineo/load/files.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

bool is_near_color(Rgba8 a, Rgba8 b) {
    return std::abs(a.r - b.r) <= 3 && std::abs(a.g - b.g) <= 3 && std::abs(a.b - b.b) <= 3;
}

}  // namespace

std::vector<glm::ivec2> find_pixels(const Image& image, Rgba8 color) {
    std::vector<glm::ivec2> positions;
    for (size_t index = 0; index < image.pixels.size(); ++index) {
        if (is_near_color(image.pixels[index], color)) positions.emplace_back(index % image.width, index / image.width);
    }
    return positions;
}

double compute_difference(const Image& a, const Image& b) {
    if (a.width != b.width || a.height != b.height) return 1;
    double different_pixel_count = 0;
    for (size_t index = 0; index < a.pixels.size(); ++index)
        different_pixel_count += is_near_color(a.pixels[index], b.pixels[index]) ? 0 : 1;
    return different_pixel_count / static_cast<double>(a.pixels.size());
}

Image load_png(const std::filesystem::path& file) {
    return unwrap(formats::read_image(unwrap(read_file(file))));
}

void ViewerTest::TearDown() {
    if (!viewer_) return;
    if (HasFailure()) {
        const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
        const std::filesystem::path file = std::filesystem::absolute(name + ".png");
        if (display.find_window() != 0)
            std::ignore = write_file(file, unwrap(formats::write_png(display.take_screenshot())));
        FAIL() << "The screen is in " << file << ", titled " << display.get_title() << "\n" << viewer_->read_stderr();
    }
    // With unsaved edits, the second shortcut confirms the first. Otherwise, no window receives it.
    press_keys("ctrl+q ctrl+q");
    EXPECT_EQ(viewer_->wait_for_exit(), 0) << viewer_->read_stderr();
}

void ViewerTest::wait_for_viewer(std::string_view description, const std::function<bool()>& condition) {
    wait_until(description, [&] {
        if (viewer_->poll_exit_status()) throw std::runtime_error("the viewer has exited");
        return condition();
    });
}

void ViewerTest::start_viewer(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {KINEO_COMMAND, "view", "--validate", "--size", "900x640"});
    viewer_.emplace(arguments, display.get_name(), directory.path());
    wait_for_title(" - Kineo");
    // Without a window manager, key events go to the window under the pointer.
    run_xdotool({"mousemove", "2", "2"});
}

void ViewerTest::run_xdotool(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    Process process(arguments, display.get_name());
    if (process.wait_for_exit() != 0) throw std::runtime_error("xdotool: " + process.read_stderr());
}

void ViewerTest::press_keys(const std::string& keys) {
    std::istringstream key_names(keys);
    // GLFW merges two presses of a key that have one timestamp. A longer delay is harmless, as auto-repeat is off.
    std::vector<std::string> arguments{"key", "--delay", "50"};
    for (std::string name; key_names >> name;) arguments.push_back(name);
    run_xdotool(arguments);
}

void ViewerTest::click_mouse(int x, int y, int button) {
    drag_mouse({x, y}, {x, y}, button);
}

void ViewerTest::drag_mouse(glm::ivec2 from, glm::ivec2 to, int button) {
    using std::to_string;
    run_xdotool({"mousemove", to_string(from.x), to_string(from.y), "mousedown", to_string(button), "mousemove",
                 to_string(to.x), to_string(to.y), "mouseup", to_string(button), "mousemove", "2", "2"});
}

void ViewerTest::enter_path(const std::string& key, const std::string& path, const std::vector<SaveOption>& options) {
    press_keys(key);
    // The default path is selected once the text field has the focus.
    wait_for_color({220, 235, 100, 25}, theme::selection);
    for (const SaveOption option : options) {
        const PixelRect checkbox_region{220, 271 + 28 * std::to_underlying(option), 23, 23};
        click_mouse(checkbox_region.x + 11, checkbox_region.y + 11);
        wait_for_color(checkbox_region, theme::accent);
        wait_for_color({220, 235, 100, 25}, theme::selection);
    }
    run_xdotool({"type", path});
    press_keys("Return");
}

std::filesystem::path ViewerTest::save_file(const std::string& key, const std::string& name,
                                            const std::vector<SaveOption>& options) {
    enter_path(key, name, options);
    wait_for_viewer(name, [&] { return viewer_->read_stdout().ends_with(name + "\n"); });
    wait_for_color({0, 0, 4, 4}, theme::panel, 16);
    return directory.path() / name;
}

void ViewerTest::wait_for_title(const std::string& substring) {
    wait_for_viewer("the title " + substring, [&] { return display.get_title().contains(substring); });
}

void ViewerTest::wait_for_error(const std::string& substring) {
    wait_for_viewer("the error " + substring, [&] { return viewer_->read_stderr().contains(substring); });
}

Image ViewerTest::wait_for_screen(std::string_view description, const PixelRect& region,
                                  const std::function<bool(const Image&)>& predicate) {
    Image screen_image;
    wait_for_viewer(description, [&] {
        const Image screen = display.take_screenshot();
        if (!region.is_inside_image(screen.width, screen.height)) return false;
        screen_image = AtlasRegion{.rect = region, .size = {region.width, region.height}}.extract_image(screen);
        return predicate(screen_image);
    });
    return screen_image;
}

Image ViewerTest::wait_for_color(const PixelRect& region, Rgba8 color, size_t min_pixel_count) {
    return wait_for_screen(testing::PrintToString(color), region, [&](const Image& screen_image) {
        return find_pixels(screen_image, color).size() >= min_pixel_count;
    });
}

Image ViewerTest::wait_for_no_color(const PixelRect& region, Rgba8 color) {
    return wait_for_screen("no " + testing::PrintToString(color), region,
                           [&](const Image& screen_image) { return find_pixels(screen_image, color).empty(); });
}

Image ViewerTest::run_render_command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {KINEO_COMMAND, "render", "-o", "rendered.png"});
    Process command(arguments, "", directory.path());
    if (command.wait_for_exit() != 0) throw std::runtime_error(command.read_stderr());
    return load_png(directory.path() / "rendered.png");
}

}  // namespace kineo::test

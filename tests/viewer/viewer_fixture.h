#pragma once

#include <gmock/gmock.h>

#include "kineo/core/sprite.h"
#include "x_display.h"

namespace kineo::test {

/// A checkbox of the dialog that saves a scene. The values are in row order.
enum class SaveOption : uint8_t { view, previews };

/// Runs `kineo view` in a temporary directory, under the validation layers, and sends it key and mouse events. Each
/// test ends by quitting the viewer, and expects exit status 0.
class ViewerTest : public testing::Test {
protected:
    /// The regions of the window for a model or a sprite. Text is 15 pixels high.
    static constexpr PixelRect outline_region{0, 39, 225, 601};
    static constexpr PixelRect viewport_region{225, 39, 375, 338};
    static constexpr PixelRect ruler_region{243, 413, 339, 39};
    static constexpr PixelRect details_region{225, 460, 375, 180};

    /// Returns the center of a row of the inspector, counting section headers, from 0.
    static constexpr int get_inspector_row_y(int row_index) { return 59 + 28 * row_index; }

    void TearDown() override;

    /// Returns once the viewer has drawn a frame.
    void start_viewer(std::vector<std::string> arguments);
    /// `keys` are xdotool key names, separated by spaces.
    void press_keys(const std::string& keys);
    void click_mouse(int x, int y, int button = 1);
    void drag_mouse(glm::ivec2 from, glm::ivec2 to, int button = 1);
    void run_xdotool(std::vector<std::string> arguments);
    /// Opens a dialog with `key`, checks `options`, types `path` and presses Return.
    void enter_path(const std::string& key, const std::string& path, const std::vector<SaveOption>& options = {});
    /// Calls `enter_path`, and waits until the file `name` has been saved.
    std::filesystem::path save_file(const std::string& key, const std::string& name,
                                    const std::vector<SaveOption>& options = {});

    /// These throw on a timeout. An image is the region of the screen that satisfied the condition.
    void wait_for_title(const std::string& substring);
    void wait_for_error(const std::string& substring);
    Image wait_for_screen(std::string_view description, const PixelRect& region,
                          const std::function<bool(const Image&)>& predicate);
    Image wait_for_color(const PixelRect& region, Rgba8 color, size_t min_pixel_count = 20);
    Image wait_for_no_color(const PixelRect& region, Rgba8 color);

    /// Returns the image that `kineo render` draws.
    Image run_render_command(std::vector<std::string> arguments);

    TemporaryDirectory directory;
    XDisplay display;

private:
    /// Throws if the viewer has exited.
    void wait_for_viewer(std::string_view description, const std::function<bool()>& condition);

    std::optional<Process> viewer_;
};

/// The viewer's colors.
namespace theme {
inline constexpr Rgba8 panel{30, 32, 38, 255};
inline constexpr Rgba8 selection{44, 94, 158, 255};
inline constexpr Rgba8 accent{92, 164, 255, 255};
inline constexpr Rgba8 highlight{255, 176, 46, 255};
inline constexpr Rgba8 bone{80, 240, 255, 255};
inline constexpr Rgba8 box{130, 255, 110, 255};
inline constexpr Rgba8 probe{226, 130, 255, 255};
inline constexpr Rgba8 error{140, 36, 42, 255};
}  // namespace theme

/// Returns the positions of the pixels that equal `color`, within rounding error.
std::vector<glm::ivec2> find_pixels(const Image& image, Rgba8 color);
/// Returns the fraction of pixels that differ by more than rounding error, or 1 if the sizes differ.
double compute_difference(const Image& a, const Image& b);
Image load_png(const std::filesystem::path& file);

}  // namespace kineo::test

#pragma once

#include <imgui.h>

#include <array>
#include <string>
#include <string_view>

#include "kineo/core/math.h"

// The viewer's theme, and the controls that its panels share.
namespace kineo::viewer {

namespace palette {
inline constexpr ImU32 panel = IM_COL32(30, 32, 38, 255);
inline constexpr ImU32 inset = IM_COL32(20, 21, 26, 255);
inline constexpr ImU32 control = IM_COL32(48, 52, 62, 255);
inline constexpr ImU32 hovered = IM_COL32(64, 70, 84, 255);
inline constexpr ImU32 text = IM_COL32(218, 222, 230, 255);
inline constexpr ImU32 disabled_text = IM_COL32(132, 139, 154, 255);
inline constexpr ImU32 selection = IM_COL32(44, 94, 158, 255);
inline constexpr ImU32 accent = IM_COL32(92, 164, 255, 255);
/// The selected joint, the playhead and the current frame.
inline constexpr ImU32 highlight = IM_COL32(255, 176, 46, 255);
inline constexpr ImU32 bone = IM_COL32(80, 240, 255, 255);
inline constexpr ImU32 box = IM_COL32(130, 255, 110, 255);
inline constexpr ImU32 probe = IM_COL32(226, 130, 255, 255);
inline constexpr ImU32 error = IM_COL32(140, 36, 42, 255);
inline constexpr std::array<ImU32, 3> axes{IM_COL32(244, 104, 104, 255), IM_COL32(126, 212, 110, 255), accent};
}  // namespace palette

void apply_theme(float scale);

inline ImVec2 to_imgui(Vec2 point) {
    return {point.x, point.y};
}
inline Vec2 to_vec2(ImVec2 point) {
    return {point.x, point.y};
}
/// Converts a length in font heights to an integer number of pixels.
float em_to_pixels(float em_length = 1);

/// A rectangle in the window, in pixels.
struct ScreenRect {
    Vec2 min{0};
    Vec2 max{0};

    Vec2 get_size() const { return max - min; }
    /// `x` and `y` are fractions of the size.
    Vec2 get_point(float x, float y) const { return min + get_size() * Vec2(x, y); }
    /// Each removes a strip from one side of this rectangle, and returns the strip.
    ScreenRect split_left(float width);
    ScreenRect split_right(float width);
    ScreenRect split_top(float height);
    ScreenRect split_bottom(float height);
};

/// Adds one item to the current window, for custom drawing. A `height` of 0 takes the remaining height.
ScreenRect add_canvas(const char* id, float height = 0, ImU32 fill_color = palette::inset);
/// Aligns `anchor`, in fractions of the text's size, with `point`.
void draw_text(Vec2 point, ImU32 color, const std::string& text, Vec2 anchor = Vec2(0));

void add_text(std::string_view message, ImU32 color = palette::text);
void add_wrapped_text(std::string_view message, ImU32 color = palette::disabled_text);
/// Shows `message` while the previous item is hovered.
void add_tooltip(std::string_view message);
/// Adds a collapsing header, and returns whether it is open.
bool begin_section(const char* title, bool is_open_by_default = true);
/// Starts a row with `label`, and moves the cursor to the control's column. Returns whether the label is hovered.
bool add_row_label(std::string_view label, ImU32 color, bool is_checkbox);
/// Starts a row with `label`, and gives the next control the remaining width. Returns an id for that control.
std::string add_label(std::string_view label);
bool add_checkbox(std::string_view label, bool& is_on);
void add_labeled_text(std::string_view label, std::string_view value);
/// Begins a child window at the left of a wide panel. End it with `ImGui::EndChild`.
void begin_sidebar(const char* id);
/// Adds a selectable row, with `note` aligned right. Returns whether it was clicked.
bool add_list_row(size_t id, const std::string& name, const std::string& note, bool is_selected);
/// Calls `draw_row` with the index of each row that is not scrolled out of view.
template <class DrawRow>
void for_each_visible_row(size_t row_count, const DrawRow& draw_row) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(row_count));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index)
            draw_row(static_cast<size_t>(index));
    }
}
/// Adds a button that inverts `is_on` and is highlighted while it is true. Returns whether it was clicked.
bool add_toggle_button(const char* label, bool& is_on);

enum class Icon : uint8_t { play, pause, back, forward };
bool add_icon_button(const char* id, Icon icon);

}  // namespace kineo::viewer

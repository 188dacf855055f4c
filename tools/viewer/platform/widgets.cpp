#include "widgets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "imgui_compatibility.h"

namespace kineo::viewer {
namespace {

float compute_label_width(std::string_view label, bool is_checkbox) {
    const float available_width = ImGui::GetContentRegionAvail().x;
    const float default_width = std::round(available_width * 0.47f);
    if (!is_checkbox) return default_width;
    // A checkbox is narrow, so a long label may take more of the row.
    const float required_width = ImGui::CalcTextSize(std::string(label).c_str()).x + em_to_pixels(0.6f);
    return std::max(default_width, std::min(required_width, available_width - ImGui::GetFrameHeight()));
}

std::string begin_labeled_row(std::string_view label, bool is_checkbox) {
    const bool is_clipped = ImGui::CalcTextSize(std::string(label).c_str()).x >
                            compute_label_width(label, is_checkbox) - em_to_pixels(0.3f);
    if (add_row_label(label, palette::disabled_text, is_checkbox) && is_clipped)
        ImGui::SetTooltip("%s", std::string(label).c_str());
    ImGui::SetNextItemWidth(-FLT_MIN);
    return "##" + std::string(label);
}

}  // namespace

bool add_row_label(std::string_view label, ImU32 color, bool is_checkbox) {
    const float width = compute_label_width(label, is_checkbox);
    const Vec2 start = to_vec2(ImGui::GetCursorScreenPos());
    ImGui::PushClipRect(to_imgui(start), to_imgui(start + Vec2(width - em_to_pixels(0.3f), ImGui::GetFrameHeight())),
                        true);
    ImGui::AlignTextToFramePadding();
    add_text(label, color);
    const bool is_hovered = ImGui::IsItemHovered();
    ImGui::PopClipRect();
    ImGui::SameLine();
    ImGui::SetCursorScreenPos({start.x + width, start.y});
    return is_hovered;
}

void apply_theme(float scale) {
    ImGuiStyle style;
    ImGui::StyleColorsDark(&style);
    const auto set_colors = [&](ImU32 color, std::initializer_list<ImGuiCol> color_indices) {
        for (const ImGuiCol color_index : color_indices) style.Colors[color_index] = ImColor(color);
    };
    set_colors(palette::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_Tab});
    set_colors(palette::inset, {ImGuiCol_FrameBg});
    set_colors(palette::control,
               {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Border, ImGuiCol_Separator,
                get_selected_tab_color_index(), ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set_colors(palette::hovered,
               {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
    set_colors(palette::selection, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_SliderGrab,
                                    ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
    set_colors(palette::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
    set_colors(palette::text, {ImGuiCol_Text});
    set_colors(palette::disabled_text, {ImGuiCol_TextDisabled});
    set_colors(0, {ImGuiCol_ScrollbarBg});
    set_colors(IM_COL32(0, 0, 0, 170), {ImGuiCol_ModalWindowDimBg});
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
    style.ScrollbarSize = 11;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = {1, 1};
    // Overlay images are magnified with a nearest filter, which would break textured anti-aliased lines.
    style.AntiAliasedLinesUseTex = false;
    ImGui::GetStyle() = style;
}

float em_to_pixels(float em_length) {
    return std::round(em_length * ImGui::GetFontSize());
}

ScreenRect ScreenRect::split_left(float width) {
    const float left = std::exchange(min.x, min.x + width);
    return {{left, min.y}, {min.x, max.y}};
}

ScreenRect ScreenRect::split_right(float width) {
    const float right = std::exchange(max.x, max.x - width);
    return {{max.x, min.y}, {right, max.y}};
}

ScreenRect ScreenRect::split_top(float height) {
    const float top = std::exchange(min.y, min.y + height);
    return {{min.x, top}, {max.x, min.y}};
}

ScreenRect ScreenRect::split_bottom(float height) {
    const float bottom = std::exchange(max.y, max.y - height);
    return {{min.x, max.y}, {max.x, bottom}};
}

ScreenRect add_canvas(const char* id, float height, ImU32 fill_color) {
    const Vec2 available_size = to_vec2(ImGui::GetContentRegionAvail());
    const Vec2 min = to_vec2(ImGui::GetCursorScreenPos());
    const ScreenRect area{min, min + glm::max(Vec2(available_size.x, height > 0 ? height : available_size.y), 1.0f)};
    ImGui::InvisibleButton(
        id, to_imgui(area.get_size()),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(area.min), to_imgui(area.max), fill_color,
                                              ImGui::GetStyle().FrameRounding);
    return area;
}

void draw_text(Vec2 point, ImU32 color, const std::string& text, Vec2 anchor) {
    const Vec2 corner = glm::round(point - anchor * to_vec2(ImGui::CalcTextSize(text.c_str())));
    ImGui::GetWindowDrawList()->AddText(to_imgui(corner), color, text.c_str());
}

void add_text(std::string_view message, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(std::string(message).c_str());
    ImGui::PopStyleColor();
}

void add_wrapped_text(std::string_view message, ImU32 color) {
    ImGui::PushTextWrapPos();
    add_text(message, color);
    ImGui::PopTextWrapPos();
}

void add_tooltip(std::string_view message) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", std::string(message).c_str());
}

bool begin_section(const char* title, bool is_open_by_default) {
    ImGui::PushStyleColor(ImGuiCol_Header, palette::control);
    const bool is_open = ImGui::CollapsingHeader(title, is_open_by_default ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor();
    return is_open;
}

std::string add_label(std::string_view label) {
    return begin_labeled_row(label, false);
}

bool add_checkbox(std::string_view label, bool& is_on) {
    return ImGui::Checkbox(begin_labeled_row(label, true).c_str(), &is_on);
}

void add_labeled_text(std::string_view label, std::string_view value) {
    add_label(label);
    ImGui::AlignTextToFramePadding();
    add_text(value);
}

void begin_sidebar(const char* id) {
    ImGui::BeginChild(
        id, {std::clamp(std::round(ImGui::GetContentRegionAvail().x / 4), em_to_pixels(9), em_to_pixels(13)), 0});
}

bool add_list_row(size_t id, const std::string& name, const std::string& note, bool is_selected) {
    const Vec2 start = to_vec2(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    const float name_width = width - ImGui::CalcTextSize(note.c_str()).x - em_to_pixels(0.6f);
    ImGui::PushID(static_cast<int>(id));
    const bool was_clicked = ImGui::Selectable("##row", is_selected);
    ImGui::PopID();
    if (ImGui::CalcTextSize(name.c_str()).x > name_width) add_tooltip(name);
    ImGui::PushClipRect(to_imgui(start), to_imgui(start + Vec2(std::max(name_width, 0.0f), em_to_pixels())), true);
    draw_text(start + Vec2(em_to_pixels(0.2f), 0), palette::text, name);
    ImGui::PopClipRect();
    draw_text(start + Vec2(width - em_to_pixels(0.2f), 0), is_selected ? palette::text : palette::disabled_text, note,
              {1, 0});
    return was_clicked;
}

bool add_toggle_button(const char* label, bool& is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, is_on ? palette::selection : palette::control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, is_on ? palette::selection : palette::hovered);
    const bool was_clicked = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    is_on = is_on != was_clicked;
    return was_clicked;
}

bool add_icon_button(const char* id, Icon icon) {
    const bool was_clicked = ImGui::Button(id, {em_to_pixels(2), 0});
    const Vec2 center = (to_vec2(ImGui::GetItemRectMin()) + to_vec2(ImGui::GetItemRectMax())) / 2.0f;
    const Vec2 icon_scale = Vec2(icon == Icon::back ? -1 : 1) * em_to_pixels(0.35f);
    const auto to_screen = [&](float x, float y) { return to_imgui(glm::round(center + icon_scale * Vec2(x, y))); };
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const auto draw_bar = [&](float x) {
        draw_list.AddRectFilled(to_screen(x, -1), to_screen(x + 0.6f, 1), palette::text);
    };
    if (icon == Icon::pause) {
        draw_bar(-0.9f);
    } else {
        draw_list.AddTriangleFilled(to_screen(-0.9f, -1), to_screen(icon == Icon::play ? 1.1f : 0.4f, 0),
                                    to_screen(-0.9f, 1), palette::text);
    }
    if (icon != Icon::play) draw_bar(0.4f);
    return was_clicked;
}

}  // namespace kineo::viewer

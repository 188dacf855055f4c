#pragma once

#include <imgui.h>
#if __has_include(<imgui_impl_glfw.h>)
#include <imgui_impl_glfw.h>
#else
#include <backends/imgui_impl_glfw.h>
#endif

#include <optional>
#include <span>

#include "font_selector.h"
#include "kineo/render/window.h"
#include "platform_window.h"

// Every call that differs between Dear ImGui 1.86, which Debian has, and the current release.
namespace kineo::viewer {

/// Sets the options and backend flags of a new context.
void configure_imgui();

void submit_key_event(GLFWwindow* window, const KeyEvent& event);
void submit_scroll_event(float offset);
/// `position` is in framebuffer pixels. Call it once per frame, after `ImGui_ImplGlfw_NewFrame`.
void submit_mouse_state(Vec2 position, std::span<const bool> pressed_buttons);
bool is_escape_pressed();

ImGuiCol get_selected_tab_color_index();
void draw_rectangle_outline(ImVec2 min, ImVec2 max, ImU32 color, float thickness);
/// Draws the current window's path as an open polyline.
void stroke_path(ImU32 color, float thickness);
std::span<ImDrawList* const> get_draw_lists(const ImDrawData& data);

ImTextureID to_texture_id(render::OverlayImageId image);
render::OverlayImageId to_overlay_image_id(ImTextureID texture);

/// Replaces the font with `faces`, merged, at `font_size` pixels. Call it between frames.
void load_fonts(std::span<const FontFace> faces, float font_size, render::Window& window);
/// Uploads the glyphs that the frame has added to the font atlas. Call it after `ImGui::Render`.
void update_font_textures(render::Window& window);

}  // namespace kineo::viewer

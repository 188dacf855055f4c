#include "imgui_compatibility.h"

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "kineo/support/exception.h"

namespace kineo::viewer {
namespace {

ImTextureID upload_texture(const unsigned char* rgba_bytes, int width, int height, render::Window& window) {
    Image image(static_cast<uint32_t>(width), static_cast<uint32_t>(height));
    std::copy_n(reinterpret_cast<const Rgba8*>(rgba_bytes), image.pixels.size(), image.pixels.begin());
    return to_texture_id(value_or_throw(window.add_image(image)));
}

void remove_texture(ImTextureID texture, render::Window& window) {
    if (texture != ImTextureID{}) window.remove_image(to_overlay_image_id(texture));
}

void add_font_faces(std::span<const FontFace> faces, float font_size, bool uses_glyph_ranges) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = font_size;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    for (const FontFace& face : faces) {
        config.FontNo = face.index;
        atlas.AddFontFromFileTTF(face.file.c_str(), font_size, &config,
                                 uses_glyph_ranges ? face.ranges.data() : nullptr);
        config.MergeMode = true;
    }
    if (faces.empty()) atlas.AddFontDefault(&config);
}

}  // namespace

// ImTextureID is a pointer or, from 1.91.4, an integer. In both, 0 means no texture.
ImTextureID to_texture_id(render::OverlayImageId image) {
    return std::bit_cast<ImTextureID>(std::to_underlying(image) + 1);
}

render::OverlayImageId to_overlay_image_id(ImTextureID texture) {
    return render::OverlayImageId{std::bit_cast<uint64_t>(texture) - 1};
}

void configure_imgui() {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 18700
    // PlatformWindow already spreads events over frames.
    io.ConfigInputTrickleEventQueue = false;
#endif
#ifdef IMGUI_HAS_TEXTURES
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

#if IMGUI_VERSION_NUM >= 18700

void submit_key_event(GLFWwindow* window, const KeyEvent& event) {
    ImGui_ImplGlfw_KeyCallback(window, event.key, 0, event.action, event.modifiers);
    // The callback polls the modifier keys, which may have changed since the event was queued.
    const auto submit_modifier = [&](ImGuiKey modifier, int modifier_bit, int left_key, int right_key) {
        const bool is_modifier_event = event.key == left_key || event.key == right_key;
        ImGui::GetIO().AddKeyEvent(
            modifier, is_modifier_event ? event.action != GLFW_RELEASE : (event.modifiers & modifier_bit) != 0);
    };
    submit_modifier(ImGuiMod_Ctrl, GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    submit_modifier(ImGuiMod_Shift, GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
}

void submit_scroll_event(float offset) {
    ImGui::GetIO().AddMouseWheelEvent(0, offset);
}

void submit_mouse_state(Vec2 position, std::span<const bool> pressed_buttons) {
    ImGui::GetIO().AddMousePosEvent(position.x, position.y);
    for (int button = 0; const bool is_pressed : pressed_buttons)
        ImGui::GetIO().AddMouseButtonEvent(button++, is_pressed);
}

bool is_escape_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_Escape);
}

#else

void submit_key_event(GLFWwindow* window, const KeyEvent& event) {
    ImGui_ImplGlfw_KeyCallback(window, event.key, 0, event.action, event.modifiers);
}

void submit_scroll_event(float offset) {
    ImGui::GetIO().MouseWheel += offset;
}

void submit_mouse_state(Vec2 position, std::span<const bool> pressed_buttons) {
    ImGui::GetIO().MousePos = {position.x, position.y};
    std::ranges::copy(pressed_buttons, std::begin(ImGui::GetIO().MouseDown));
}

bool is_escape_pressed() {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
}

#endif

ImGuiCol get_selected_tab_color_index() {
#if IMGUI_VERSION_NUM >= 19090
    return ImGuiCol_TabSelected;
#else
    return ImGuiCol_TabActive;
#endif
}

void draw_rectangle_outline(ImVec2 min, ImVec2 max, ImU32 color, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
    ImGui::GetWindowDrawList()->AddRect(min, max, color, 0, thickness);
#else
    ImGui::GetWindowDrawList()->AddRect(min, max, color, 0, ImDrawFlags_None, thickness);
#endif
}

void stroke_path(ImU32 color, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
    ImGui::GetWindowDrawList()->PathStroke(color, thickness);
#else
    ImGui::GetWindowDrawList()->PathStroke(color, ImDrawFlags_None, thickness);
#endif
}

std::span<ImDrawList* const> get_draw_lists(const ImDrawData& data) {
#if IMGUI_VERSION_NUM >= 18980
    return {data.CmdLists.begin(), data.CmdLists.end()};
#else
    return {data.CmdLists, static_cast<size_t>(data.CmdListsCount)};
#endif
}

#ifdef IMGUI_HAS_TEXTURES

// From 1.92, glyphs are rasterized on first use.
void load_fonts(std::span<const FontFace> faces, float font_size, render::Window& /*window*/) {
    ImGui::GetIO().Fonts->ClearFonts();
    add_font_faces(faces, font_size, false);
}

void update_font_textures(render::Window& window) {
    for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
        if (texture->Status == ImTextureStatus_OK || texture->Status == ImTextureStatus_Destroyed) continue;
        const bool is_obsolete = texture->Status == ImTextureStatus_WantDestroy;
        if (is_obsolete && texture->UnusedFrames == 0) continue;
        remove_texture(texture->TexID, window);
        texture->SetTexID(is_obsolete ? ImTextureID_Invalid
                                      : upload_texture(texture->Pixels, texture->Width, texture->Height, window));
        texture->SetStatus(is_obsolete ? ImTextureStatus_Destroyed : ImTextureStatus_OK);
    }
}

#else

void load_fonts(std::span<const FontFace> faces, float font_size, render::Window& window) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    remove_texture(atlas.TexID, window);
    atlas.Clear();
    add_font_faces(faces, font_size, true);
    unsigned char* rgba_bytes = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsRGBA32(&rgba_bytes, &width, &height);
    atlas.SetTexID(upload_texture(rgba_bytes, width, height, window));
    atlas.ClearInputData();
}

// load_fonts has rasterized every glyph.
void update_font_textures(render::Window& /*window*/) {}

#endif

}  // namespace kineo::viewer

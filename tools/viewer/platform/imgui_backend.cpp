#include "imgui_backend.h"

#include <cmath>
#include <utility>

#include "imgui_compatibility.h"
#include "kineo/support/exception.h"
#include "widgets.h"

namespace kineo::viewer {
namespace {

/// In pixels, at a scale of 1.
constexpr float base_font_size = 15;

static_assert(sizeof(ImDrawVert) == sizeof(render::OverlayVertex));

render::Overlay to_overlay(const ImDrawList& list) {
    render::Overlay overlay{.vertices = {reinterpret_cast<const render::OverlayVertex*>(list.VtxBuffer.Data),
                                         static_cast<size_t>(list.VtxBuffer.Size)},
                            .indices = {list.IdxBuffer.Data, static_cast<size_t>(list.IdxBuffer.Size)}};
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const glm::ivec4 clip(command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w);
        overlay.draw_commands.push_back({.image = to_overlay_image_id(command.GetTexID()),
                                         .scissor = {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y},
                                         .first_index = command.IdxOffset,
                                         .index_count = command.ElemCount,
                                         .first_vertex = command.VtxOffset});
    }
    return overlay;
}

render::SurfaceFactory make_surface_factory(const PlatformWindow& platform_window) {
    return [&platform_window](void* instance) { return platform_window.make_surface(instance); };
}

render::Renderer create_renderer(const PlatformWindow& platform_window, render::RendererOptions options) {
    options.window_extensions = platform_window.get_vulkan_extensions();
    options.make_surface = make_surface_factory(platform_window);
    return value_or_throw(render::Renderer::create(options));
}

}  // namespace

ImGuiBackend::ImGuiBackend(const PlatformWindow& platform_window, render::RendererOptions options)
    : renderer(create_renderer(platform_window, std::move(options))),
      window(value_or_throw(render::Window::create(renderer, make_surface_factory(platform_window)))) {}

void ImGuiBackend::begin_frame(float ui_scale) {
    const float font_size = std::round(base_font_size * ui_scale);
    if (std::exchange(font_size_, font_size) != font_size || fonts.has_new_code_points()) {
        load_fonts(fonts.select_faces(), font_size, window);
        apply_theme(ui_scale);
    }
    ImGui::NewFrame();
}

bool ImGuiBackend::end_frame(render::Size size) {
    ImGui::Render();
    update_font_textures(window);
    std::vector<render::Overlay> overlays;
    for (const ImDrawList* list : get_draw_lists(*ImGui::GetDrawData())) overlays.push_back(to_overlay(*list));
    return value_or_throw(window.present(overlays, size));
}

}  // namespace kineo::viewer

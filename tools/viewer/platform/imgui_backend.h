#pragma once

#include "font_selector.h"
#include "kineo/render/window.h"
#include "platform_window.h"

namespace kineo::viewer {

/// Draws Dear ImGui's frames in a platform window.
class ImGuiBackend {
public:
    /// Sets the window extensions and the surface factory of `options` from `platform_window`.
    ImGuiBackend(const PlatformWindow& platform_window, render::RendererOptions options);

    /// `ui_scale` multiplies the size of text and controls.
    void begin_frame(float ui_scale);
    /// Returns false if the window could not present the frame, as during a resize.
    bool end_frame(render::Size size);

    render::Renderer renderer;
    render::Window window;
    FontSelector fonts;

private:
    float font_size_ = 0;
};

}  // namespace kineo::viewer

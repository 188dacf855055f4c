#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kineo/core/sprite.h"
#include "kineo/render/renderer.h"

namespace kineo::render {

/// Identifies an image that an `Overlay` can sample.
enum class OverlayImageId : uint64_t {
    /// The renderer's last frame, which must be opaque. `Renderer::time` draws a frame without reading it back.
    scene,
};

/// A vertex of an `Overlay`.
struct OverlayVertex {
    /// In pixels from the top left of the window.
    Vec2 position{0};
    Vec2 uv{0};
    /// An sRGB colour that multiplies the sampled image.
    Rgba8 color;
};

/// 2D triangles that are alpha-blended in order, such as the output of a user interface library.
struct Overlay {
    /// A range of `indices` that shares an image and a scissor rectangle.
    struct DrawCommand {
        OverlayImageId image{};
        /// In pixels. Nothing is drawn outside this rectangle.
        PixelRect scissor;
        uint32_t first_index = 0;
        uint32_t index_count = 0;
        /// An offset that is added to each index.
        uint32_t first_vertex = 0;
    };

    std::span<const OverlayVertex> vertices;
    std::span<const uint16_t> indices;
    std::vector<DrawCommand> draw_commands;
};

/// Presents a renderer's images in a window that the caller has opened with any window library.
class Window {
public:
    /// Creates a swapchain for the surface that `make_surface` returns. `renderer` must outlive the window and needs
    /// `RendererOptions::window_extensions`. Fails with `ErrorCode::device_failure` if its device cannot present to the
    /// surface, which `RendererOptions::make_surface` prevents.
    static Result<Window> create(Renderer& renderer, const SurfaceFactory& make_surface);

    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;
    ~Window();

    /// Copies `image`, which must not be empty, to the GPU. It is magnified with nearest-neighbour filtering.
    Result<OverlayImageId> add_image(const Image& image);
    /// Frees `image`. An unknown id is ignored.
    void remove_image(OverlayImageId image);

    /// Draws and presents `overlays`, which must cover the window of `size` pixels. Returns false if the window cannot
    /// accept a frame, as during a resize; call it again then.
    Result<bool> present(std::span<const Overlay> overlays, Size size);

private:
    struct State;
    explicit Window(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace kineo::render

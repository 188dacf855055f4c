#pragma once

#include "render/crowd/impostor_frames.h"
#include "render/crowd/mesh_renderer.h"

namespace kineo::render {

/// The directions from which impostors are drawn, each as the rotation from the model's axes to the viewer's.
std::vector<Mat3x4> make_impostor_directions();

/// One layer's impostors.
struct ImpostorAtlas {
    /// For each frame, one for each direction.
    std::vector<CellRecord> cells;
    /// In metres.
    float texel = 0;
};

/// Renders a crowd's layers in every frame and from every direction, and stores each cell trimmed to its covered
/// texels. It borrows its constructor's arguments.
class ImpostorBaker {
public:
    /// The cells' texels go in `arena`.
    ImpostorBaker(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const ImpostorFrames& frames,
                  gpu::Arena& arena);

    /// `boxes` has the layer's bounds in each frame. `texel` is in metres, and is increased if the layer would not fit
    /// in a cell.
    ImpostorAtlas bake_layer(const LayerMeshes& layer, std::span<const Bounds> boxes, float texel);

private:
    struct Page;

    /// Renders `cell_count` cells starting at `first_cell`, and returns the page's texels.
    std::span<const uint64_t> render_cells(Page& page, size_t first_cell, size_t cell_count);
    /// Trims and uploads the first `cell_count` cells of `page`, and appends their records to `cells`.
    void store_cells(const Page& page, std::span<const uint64_t> texels, size_t cell_count,
                     std::vector<CellRecord>& cells);

    const gpu::Device* device_;
    CrowdMeshRenderer* mesh_renderer_;
    gpu::Arena* arena_;
    gpu::Arena staging_, scratch_;
    std::vector<Mat3x4> directions_ = make_impostor_directions();
    gpu::BufferSlice palettes_;
    uint32_t matrix_count_;
};

}  // namespace kineo::render

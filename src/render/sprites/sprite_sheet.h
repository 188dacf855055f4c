#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "gpu/texture.h"
#include "kineo/render/sprites.h"

namespace kineo::render {

/// A frame as the sprite shaders read it. Unlike a `SpriteFrame`, it includes the transparent border that trimming
/// removed, so a trimmed frame filters and tiles like the untrimmed one.
struct SheetFrame {
    /// The top left of the untrimmed frame and the size of a texel, in source pixels relative to the pivot.
    Vec2 corner{0};
    Vec2 texel{0};
    /// Pairs of 16-bit values, in texels: the position in the page, the untrimmed size, and the offset and size of the
    /// stored rectangle before rotation.
    glm::uvec4 cell{0};
};

/// Pages on the GPU, and the frames in them if they came from a flipbook.
struct GpuSheet {
    GpuSheet(const gpu::TransferContext& transfer, const Image& image);
    GpuSheet(const gpu::TransferContext& transfer, const Flipbook& flipbook);

    gpu::Arena arena;
    std::vector<gpu::Texture> pages;
    gpu::BufferSlice frames;
    std::vector<uint32_t> frame_pages;
    /// The farthest that a corner of a frame lies from its pivot.
    float frame_radius = 0;
};

/// The bounds of sprite positions, and the largest scale.
struct SpriteBounds {
    Bounds positions;
    float max_scale = 0;

    void add(const SpritePlacement& placement) {
        positions.add(placement.position);
        max_scale = std::max({max_scale, std::abs(placement.scale.x), std::abs(placement.scale.y)});
    }
};

/// Sprites on the GPU that play a grid on their sheet's first page.
struct GpuSpriteBuffer {
    GpuSpriteBuffer(const gpu::TransferContext& transfer, std::shared_ptr<const GpuSheet> grid_sheet,
                    std::span<const GridSprite> sprites, const SpriteBufferOptions& buffer_options);

    std::shared_ptr<const GpuSheet> sheet;
    SpriteBufferOptions options;
    gpu::Arena arena;
    gpu::BufferSlice instances, starts;
    SpriteBounds sprite_bounds;
    /// As `GpuSheet::frame_radius`, for a cell of the grid.
    float frame_radius = 0;
};

}  // namespace kineo::render

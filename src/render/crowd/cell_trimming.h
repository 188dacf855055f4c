#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kineo/core/math.h"

namespace kineo::render {

/// The range of depths in a cell of an impostor atlas, in texels. As in shaders/crowd/crowd_impostors.comp.
inline constexpr float cell_depth = 256;

/// The covered rectangle of a cell.
struct TrimmedCell {
    glm::uvec2 first{0}, size{0};
    /// The least-squares plane through the silhouette: its depth at the top edge, and its depth increase per row. An
    /// impostor on this plane keeps approximately the right shape when the view direction changes slightly.
    float plane = 0;
    float slope = 0;
};

/// Appends the covered rectangle of a cell to `stored_texels`. `texels` holds splat surfels, or 0 where empty, in rows
/// that are `stride` apart. The cell's border must be empty.
TrimmedCell trim_cell(std::span<const uint64_t> texels, size_t stride, uint32_t cell_size,
                      std::vector<uint64_t>& stored_texels);

}  // namespace kineo::render

#pragma once

#include <cstdint>
#include <span>

#include "formats/fbx/budget.h"
#include "kineo/core/math.h"

namespace kineo::formats::fbx {

void clip_ears(std::span<const uint32_t> polygon, std::span<const Vec3> positions, Budget& budget, uint32_t* indices);

/// Writes the triangles of a polygon of three or more vertices, which may be concave, keeping its winding. There are
/// two fewer than it has corners, even if it crosses itself.
inline void triangulate(std::span<const uint32_t> polygon, std::span<const Vec3> positions, Budget& budget,
                        uint32_t* indices) {
    const auto write_indices = [&](auto... corners) { ((*indices++ = polygon[corners]), ...); };
    if (polygon.size() == 3) {
        write_indices(0, 1, 2);
    } else if (polygon.size() == 4) {
        // A diagonal outside the quad leaves its two triangles facing opposite ways.
        const auto get_corner_offset = [&](size_t corner) {
            return positions[polygon[corner]] - positions[polygon[0]];
        };
        const bool is_diagonal_inside = glm::dot(glm::cross(get_corner_offset(1), get_corner_offset(2)),
                                                 glm::cross(get_corner_offset(2), get_corner_offset(3))) >= 0;
        is_diagonal_inside ? write_indices(0, 1, 2, 0, 2, 3) : write_indices(1, 2, 3, 1, 3, 0);
    } else {
        clip_ears(polygon, positions, budget, indices);
    }
}

}  // namespace kineo::formats::fbx

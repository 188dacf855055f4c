#pragma once

#include <array>
#include <cstddef>
#include <glm/vec2.hpp>

namespace kineo::mannequin {

/// A piece of the figure with its own rectangle of the texture. The left and right halves share it.
enum class BodyPart { torso, arm, leg, head, shoe, ear, glove, face };

/// A rectangle of the texture, in cells.
struct Chart {
    int x, y, width, height;
};

inline constexpr int atlas_cell_count = 16;

/// In the order of `BodyPart`.
inline constexpr std::array<Chart, 8> charts{{
    {0, 0, 6, 10},
    {6, 0, 5, 10},
    {11, 0, 5, 10},
    {0, 10, 6, 6},
    {6, 10, 8, 6},
    {14, 10, 2, 2},
    {14, 12, 2, 2},
    {14, 14, 2, 2},
}};

/// The UV of a point from (0, 0) to (1, 1) on a part. A margin keeps neighbours from bleeding into small mipmaps.
inline glm::dvec2 compute_atlas_uv(BodyPart part, glm::dvec2 local_uv) {
    constexpr double margin = 0.25;
    const Chart chart = charts[static_cast<size_t>(part)];
    const glm::dvec2 size = glm::dvec2(chart.width, chart.height) - 2 * margin;
    return (glm::dvec2(chart.x, chart.y) + margin + local_uv * size) / double{atlas_cell_count};
}

}  // namespace kineo::mannequin

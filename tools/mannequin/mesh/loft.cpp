#include "mesh/loft.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace kineo::mannequin {
namespace {

/// The summed distance between the vertices that a loft would join.
double sum_distances(const VertexRow& from, const VertexRow& to, const Surface& surface) {
    double sum = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        sum += glm::distance(surface.vertices[from[index]].position, surface.vertices[to[index]].position);
    }
    return sum;
}

void add_polygon(BodyPart part, std::vector<Corner> corners, Surface& surface) {
    const auto duplicates = std::ranges::unique(corners, {}, &Corner::vertex);
    corners.erase(duplicates.begin(), duplicates.end());
    if (corners.front().vertex == corners.back().vertex) corners.pop_back();
    if (corners.size() >= 3) surface.polygons.push_back({part, std::move(corners)});
}

}  // namespace

Point Section::compute_point(double phase, Point direction) const {
    const double angle = 2 * std::numbers::pi * phase;
    const double lateral = std::sin(angle);
    const double forward_component = std::cos(angle);
    const double radius = std::pow(
        std::pow(std::abs(lateral), squareness) + std::pow(std::abs(forward_component), squareness), -1 / squareness);

    const Point sideways = glm::normalize(glm::cross(direction, z_axis));
    const Point forwards = glm::cross(sideways, direction);
    return center +
           (sideways * lateral * side + forwards * forward_component * (forward_component > 0 ? front : back)) * radius;
}

VertexRow add_ring(const Section& section, Point direction, int edge_count, const SkinFunction& skin, Surface& surface,
                   double first_phase) {
    VertexRow ring(edge_count + 1);
    for (int index = 0; index < edge_count; ++index) {
        ring[index] =
            surface.add(skin(section.compute_point(first_phase + static_cast<double>(index) / edge_count, direction)));
    }
    ring.back() = ring.front();
    return ring;
}

void add_loft(BodyPart part, const std::vector<VertexRow>& rows, Surface& surface) {
    std::vector<double> distances{0};
    for (size_t row = 1; row < rows.size(); ++row) {
        distances.push_back(distances.back() + sum_distances(rows[row - 1], rows[row], surface));
    }
    const size_t column_count = rows.front().size() - 1;
    const auto make_corner = [&](size_t row, size_t column) {
        const double lateral = static_cast<double>(column) / static_cast<double>(column_count);
        return Corner{rows[row][column], compute_atlas_uv(part, {lateral, 1 - distances[row] / distances.back()})};
    };
    for (size_t row = 0; row + 1 < rows.size(); ++row) {
        for (size_t index = 0; index < column_count; ++index) {
            add_polygon(part,
                        {make_corner(row, index), make_corner(row, index + 1), make_corner(row + 1, index + 1),
                         make_corner(row + 1, index)},
                        surface);
        }
    }
}

void add_cap(BodyPart part, VertexRow row, Surface& surface) {
    std::vector<Corner> corners(row.size());
    std::ranges::transform(row, corners.begin(),
                           [&](uint32_t index) { return Corner{index, compute_atlas_uv(part, {0.5, 0})}; });
    add_polygon(part, std::move(corners), surface);
}

VertexRow cut_hole(const std::vector<VertexRow>& rows, size_t row, size_t column, size_t size, Surface& surface) {
    std::set<uint32_t> hole_vertices;
    for (size_t row_offset = 0; row_offset <= size; ++row_offset) {
        for (size_t lateral = 0; lateral <= size; ++lateral)
            hole_vertices.insert(rows[row + row_offset][column + lateral]);
    }
    std::erase_if(surface.polygons, [&](const Polygon& polygon) {
        return std::ranges::all_of(polygon.corners,
                                   [&](const Corner& index) { return hole_vertices.contains(index.vertex); });
    });

    VertexRow rim(4 * size + 1, rows[row][column]);
    for (size_t step = 0; step < size; ++step) {
        rim[step] = rows[row][column + step];
        rim[size + step] = rows[row + step][column + size];
        rim[2 * size + step] = rows[row + size][column + size - step];
        rim[3 * size + step] = rows[row + size - step][column];
    }
    return rim;
}

VertexRow align_ring(VertexRow rim, const VertexRow& ring, const Surface& surface) {
    VertexRow best_ring = rim;
    for (int winding = 0; winding < 2; ++winding) {
        for (size_t phase = 1; phase < rim.size(); ++phase) {
            rim.erase(rim.begin());
            rim.push_back(rim.front());
            if (sum_distances(rim, ring, surface) < sum_distances(best_ring, ring, surface)) best_ring = rim;
        }
        std::ranges::reverse(rim);
    }
    return best_ring;
}

}  // namespace kineo::mannequin

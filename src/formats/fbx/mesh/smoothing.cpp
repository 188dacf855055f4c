#include "formats/fbx/mesh/smoothing.h"

#include <algorithm>
#include <numeric>

namespace kineo::formats::fbx {
namespace {

/// One polygon's side of an edge.
struct HalfEdge {
    /// The edge's control points, in rising order, and the polygon's corners at them.
    std::pair<int32_t, int32_t> points;
    std::pair<uint32_t, uint32_t> corners;
    /// The smoothing groups of the polygon. For smoothing by edge, 1 on the side that marks the edge as smooth.
    int32_t mask = 0;
};

/// `masks` has an entry for each corner if `is_by_edge`, and otherwise for each polygon.
std::vector<HalfEdge> list_half_edges(std::span<const int32_t> corners, std::span<const int32_t> masks,
                                      bool is_by_edge) {
    const auto get_point = [&](uint32_t corner) { return std::max(corners[corner], ~corners[corner]); };
    std::vector<HalfEdge> edges;
    edges.reserve(corners.size());
    uint32_t first_corner = 0;
    uint32_t polygon = 0;
    for (uint32_t corner = 0; corner < corners.size(); ++corner) {
        const bool is_last = corners[corner] < 0 || corner + 1 == corners.size();
        std::pair<uint32_t, uint32_t> end_corners(corner, is_last ? first_corner : corner + 1);
        if (get_point(end_corners.first) > get_point(end_corners.second))
            std::swap(end_corners.first, end_corners.second);
        const uint32_t index = is_by_edge ? corner : polygon;
        edges.push_back({{get_point(end_corners.first), get_point(end_corners.second)},
                         end_corners,
                         index < masks.size() ? masks[index] : 0});
        if (is_last) {
            first_corner = corner + 1;
            ++polygon;
        }
    }
    std::ranges::stable_sort(edges, {}, &HalfEdge::points);
    return edges;
}

/// The Edges array lists each edge by the corner at which one of its sides starts.
std::vector<int32_t> move_edge_flags_to_corners(std::span<const int32_t> flags, std::span<const int32_t> edges,
                                                size_t corner_count) {
    std::vector<int32_t> masks(corner_count);
    for (size_t edge = 0; edge < std::min(flags.size(), edges.size()); ++edge) {
        if (static_cast<size_t>(edges[edge]) < corner_count) masks[edges[edge]] = flags[edge];
    }
    return masks;
}

}  // namespace

std::vector<uint32_t> group_smooth_corners(Scene& scene, const Object& geometry, std::span<const int32_t> corners) {
    const Record& element = geometry["LayerElementSmoothing"];
    const std::string_view mapping = element["MappingInformationType"].get_text();
    const bool is_by_edge = mapping == "ByEdge";
    if (!is_by_edge && mapping != "ByPolygon") return {};
    scene.budget.consume_memory<HalfEdge>(2 * corners.size());
    std::vector<int32_t> masks = scene.arrays.read<int32_t>(element["Smoothing"]);
    if (is_by_edge)
        masks = move_edge_flags_to_corners(masks, scene.arrays.read<int32_t>(geometry["Edges"]), corners.size());

    // A union-find forest.
    std::vector<uint32_t> groups(corners.size());
    std::ranges::iota(groups, 0U);
    const auto find_root = [&](uint32_t corner) {
        while (groups[corner] != corner) corner = groups[corner] = groups[groups[corner]];
        return corner;
    };
    const auto merge_groups = [&](uint32_t first, uint32_t second) { groups[find_root(first)] = find_root(second); };
    const std::vector<HalfEdge> edges = list_half_edges(corners, masks, is_by_edge);
    for (size_t index = 1; index < edges.size(); ++index) {
        const HalfEdge& first = edges[index - 1];
        const HalfEdge& second = edges[index];
        const bool is_smooth = is_by_edge ? first.mask != 0 || second.mask != 0 : (first.mask & second.mask) != 0;
        if (first.points != second.points || !is_smooth) continue;
        merge_groups(first.corners.first, second.corners.first);
        merge_groups(first.corners.second, second.corners.second);
    }
    for (uint32_t corner = 0; corner < groups.size(); ++corner) groups[corner] = find_root(corner);
    return groups;
}

}  // namespace kineo::formats::fbx

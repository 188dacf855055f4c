#include "mesh/subdivide.h"

#include <algorithm>
#include <map>

namespace kineo::mannequin {
namespace {

/// Adds the average of the polygon's corners to `refined`.
Corner add_face_point(const Surface& cage, const Polygon& polygon, Surface& refined) {
    const double fraction = 1.0 / static_cast<double>(polygon.corners.size());
    Vertex center;
    glm::dvec2 uv(0);
    for (const Corner& corner : polygon.corners) {
        center.add(cage.vertices[corner.vertex], fraction);
        uv += corner.uv * fraction;
    }
    return {refined.add(center), uv};
}

}  // namespace

Surface subdivide_surface(const Surface& cage) {
    std::vector<double> valences(cage.vertices.size());
    for (const Polygon& polygon : cage.polygons) {
        for (const Corner& corner : polygon.corners) ++valences[corner.vertex];
    }

    // The cage's vertices keep their indices. Every new position is a sum, to which each corner adds its terms.
    Surface refined{.vertices = std::vector<Vertex>(cage.vertices.size())};
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> edges;
    const auto get_edge_point = [&](const Corner& from, const Corner& to) {
        const auto [edge, is_new] = edges.try_emplace(std::minmax(from.vertex, to.vertex));
        if (is_new) edge->second = refined.add({});
        return Corner{edge->second, (from.uv + to.uv) / 2.0};
    };
    for (const Polygon& polygon : cage.polygons) {
        const Corner center = add_face_point(cage, polygon, refined);
        const size_t corner_count = polygon.corners.size();
        for (size_t index = 0; index < corner_count; ++index) {
            const Corner& corner = polygon.corners[index];
            const Corner& next = polygon.corners[(index + 1) % corner_count];
            const Corner next_edge_point = get_edge_point(corner, next);
            const Corner previous_edge_point =
                get_edge_point(corner, polygon.corners[(index + corner_count - 1) % corner_count]);
            refined.polygons.push_back({polygon.part, {corner, next_edge_point, center, previous_edge_point}});

            refined.vertices[next_edge_point.vertex].add(cage.vertices[corner.vertex], 0.25);
            refined.vertices[next_edge_point.vertex].add(refined.vertices[center.vertex], 0.25);

            const double valence = valences[corner.vertex];
            const double fraction = 1 / (valence * valence);
            refined.vertices[corner.vertex].add(cage.vertices[corner.vertex], (valence - 2) * fraction);
            refined.vertices[corner.vertex].add(cage.vertices[next.vertex], fraction);
            refined.vertices[corner.vertex].add(refined.vertices[center.vertex], fraction);
        }
    }
    return refined;
}

}  // namespace kineo::mannequin

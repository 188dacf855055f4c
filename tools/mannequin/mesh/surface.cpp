#include "mesh/surface.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace kineo::mannequin {
namespace {

Vertex mirror_vertex(const Vertex& left) {
    Vertex right{.position = mirror_to_side(Side::right, left.position),
                 .smile = mirror_to_side(Side::right, left.smile),
                 .blink = mirror_to_side(Side::right, left.blink)};
    for (uint32_t joint = 0; joint <= joint::toe_tip; ++joint) {
        right.weights[mirror_to_side(Side::right, joint)] = left.weights[joint];
    }
    return right;
}

/// Each corner counts by the inverse of its edges' lengths, which is exact on a sphere however uneven the polygons
/// (Max, "Weights for Computing Vertex Normals from Facet Normals", 1999).
std::vector<Point> compute_smooth_normals(const Surface& surface) {
    std::vector<Point> normals(surface.vertices.size(), Point(0));
    for (const auto& [part, corners] : surface.polygons) {
        const auto get_position = [&](size_t index) {
            return surface.vertices[corners[index % corners.size()].vertex].position;
        };
        for (size_t index = 1; index <= corners.size(); ++index) {
            const Point next_edge = get_position(index + 1) - get_position(index);
            const Point previous_edge = get_position(index - 1) - get_position(index);
            normals[corners[index % corners.size()].vertex] +=
                glm::cross(next_edge, previous_edge) /
                (glm::dot(next_edge, next_edge) * glm::dot(previous_edge, previous_edge));
        }
    }
    for (Point& normal : normals) normal = glm::normalize(normal);
    return normals;
}

void add_strongest_influences(const Vertex& vertex, source::Mesh& mesh) {
    constexpr size_t max_influence_count = 4;
    constexpr double min_weight = 0.005;
    std::vector<Influence> strongest;
    for (uint32_t joint = 0; joint < joint::count; ++joint) {
        if (vertex.weights[joint] > min_weight) strongest.push_back({joint, static_cast<float>(vertex.weights[joint])});
    }
    std::ranges::sort(strongest, {},
                      [](const Influence& influence) { return std::pair(-influence.weight, influence.binding); });
    strongest.resize(std::min(strongest.size(), max_influence_count));

    float total_weight = 0;
    for (const Influence& influence : strongest) total_weight += influence.weight;
    for (const auto [joint, weight] : strongest) mesh.influences.push_back({joint, weight / total_weight});
    mesh.influence_ends.push_back(static_cast<uint32_t>(mesh.influences.size()));
}

void add_offset(uint32_t vertex, Point offset, source::Morph& morph) {
    if (offset == Point(0)) return;
    morph.vertices.push_back(vertex);
    morph.positions.emplace_back(offset);
}

}  // namespace

Vertex& Vertex::bind(uint32_t joint, double fraction) {
    for (double& weight : weights) weight *= 1 - fraction;
    weights[joint] += fraction;
    return *this;
}

void Vertex::add(const Vertex& other, double fraction) {
    position += other.position * fraction;
    smile += other.smile * fraction;
    blink += other.blink * fraction;
    for (uint32_t joint = 0; joint < joint::count; ++joint) weights[joint] += other.weights[joint] * fraction;
}

uint32_t Surface::add(const Vertex& vertex) {
    vertices.push_back(vertex);
    return static_cast<uint32_t>(vertices.size() - 1);
}

void Surface::append(const Surface& other) {
    for (Polygon polygon : other.polygons) {
        for (Corner& corner : polygon.corners) corner.vertex += static_cast<uint32_t>(vertices.size());
        polygons.push_back(std::move(polygon));
    }
    vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
}

Surface mirror_surface(const Surface& left) {
    Surface result = left;
    std::vector<uint32_t> mirror_indices(left.vertices.size());
    std::iota(mirror_indices.begin(), mirror_indices.end(), 0);
    for (uint32_t& mirror_index : mirror_indices) {
        const Vertex mirrored_vertex = mirror_vertex(left.vertices[mirror_index]);
        if (std::abs(mirrored_vertex.position.x) > 1e-6) {
            mirror_index = result.add(mirrored_vertex);
        } else {
            result.vertices[mirror_index] = {};
            result.vertices[mirror_index].add(left.vertices[mirror_index], 0.5);
            result.vertices[mirror_index].add(mirrored_vertex, 0.5);
        }
    }
    for (Polygon polygon : left.polygons) {
        for (Corner& corner : polygon.corners) corner.vertex = mirror_indices[corner.vertex];
        // The first corner stays first, so that both sides split into the same triangles.
        std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
        result.polygons.push_back(std::move(polygon));
    }
    return result;
}

source::Mesh to_mesh(const Surface& surface) {
    source::Mesh mesh{.name = "Mannequin", .morphs = {{.name = "smile"}, {.name = "blink"}}};
    const std::vector<Point> normals = compute_smooth_normals(surface);

    std::map<std::tuple<uint32_t, float, float>, uint32_t> vertex_indices;
    const auto get_or_add_vertex = [&](const Corner& corner) {
        const Vec2 uv(corner.uv);
        const auto next_index = static_cast<uint32_t>(vertex_indices.size());
        const auto [entry, is_new] = vertex_indices.try_emplace({corner.vertex, uv.x, uv.y}, next_index);
        if (is_new) {
            const Vertex& vertex = surface.vertices[corner.vertex];
            mesh.positions.emplace_back(vertex.position);
            mesh.normals.emplace_back(normals[corner.vertex]);
            mesh.uvs.push_back(uv);
            add_strongest_influences(vertex, mesh);
            add_offset(next_index, vertex.smile, mesh.morphs[0]);
            add_offset(next_index, vertex.blink, mesh.morphs[1]);
        }
        return entry->second;
    };
    for (const auto& [part, corners] : surface.polygons) {
        for (size_t last = 2; last < corners.size(); ++last) {
            for (const size_t index : {size_t{0}, last - 1, last})
                mesh.indices.push_back(get_or_add_vertex(corners[index]));
        }
    }
    return mesh;
}

}  // namespace kineo::mannequin

#include "formats/gltf/geometry/tangents.h"

#include <cmath>

namespace kineo::formats::gltf {

std::vector<Vec4> compute_tangents(const source::Mesh& mesh) {
    // The derivatives of position by U and by V, summed over a vertex's triangles and weighted by their UV area.
    std::vector<glm::dmat2x3> derivatives(mesh.positions.size(), glm::dmat2x3(0));
    for (size_t first = 0; !mesh.uvs.empty() && first < mesh.indices.size(); first += 3) {
        const std::span corners = std::span(mesh.indices).subspan(first, 3);
        const glm::dmat2x3 edges(glm::dvec3(mesh.positions[corners[1]] - mesh.positions[corners[0]]),
                                 glm::dvec3(mesh.positions[corners[2]] - mesh.positions[corners[0]]));
        const glm::dmat2 uv_edges(glm::dvec2(mesh.uvs[corners[1]] - mesh.uvs[corners[0]]),
                                  glm::dvec2(mesh.uvs[corners[2]] - mesh.uvs[corners[0]]));
        const double area = std::abs(glm::determinant(uv_edges));
        if (area < 1e-30) continue;
        for (const uint32_t vertex : corners) derivatives[vertex] += edges * glm::inverse(uv_edges) * area;
    }

    std::vector<Vec4> tangents(derivatives.size());
    for (size_t vertex = 0; vertex < tangents.size(); ++vertex) {
        const glm::dvec3 normal = mesh.normals[vertex];
        const auto project = [&](const glm::dvec3& direction) {
            return direction - normal * glm::dot(normal, direction);
        };
        glm::dvec3 tangent = project(derivatives[vertex][0]);
        if (glm::length(tangent) < 1e-30) {
            tangent = project(std::abs(normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
        }
        const bool is_mirrored = glm::dot(glm::cross(normal, tangent), derivatives[vertex][1]) > 0;
        tangents[vertex] = Vec4(Vec3(glm::normalize(tangent)), is_mirrored ? -1 : 1);
    }
    return tangents;
}

}  // namespace kineo::formats::gltf

#include "formats/gltf/geometry/flat_normals.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace kineo::formats::gltf {
namespace {

Vec3 compute_face_normal(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    const glm::dvec3 area = glm::cross(b - a, c - a);
    return glm::length(area) > 0 ? Vec3(glm::normalize(area)) : Vec3(0, 1, 0);
}

template <class T>
std::vector<T> gather_corner_values(const std::vector<T>& values, std::span<const uint32_t> corners) {
    if (values.empty()) return {};
    std::vector<T> corner_values(corners.size());
    std::ranges::transform(corners, corner_values.begin(), [&](uint32_t vertex) { return values[vertex]; });
    return corner_values;
}

source::Morph make_flat_morph(const source::Morph& morph, const source::Mesh& mesh, const source::Mesh& flat_mesh) {
    std::vector<Vec3> vertex_offsets(mesh.positions.size(), Vec3(0));
    for (size_t entry = 0; entry < morph.vertices.size(); ++entry)
        vertex_offsets[morph.vertices[entry]] = morph.positions[entry];
    const std::vector<Vec3> offsets = gather_corner_values(vertex_offsets, mesh.indices);

    source::Morph flat_morph{.name = morph.name};
    for (uint32_t first = 0; first < offsets.size(); first += 3) {
        if (std::ranges::count(std::span(offsets).subspan(first, 3), Vec3(0)) == 3) continue;
        const auto get_morphed_position = [&](uint32_t corner) {
            return flat_mesh.positions[corner] + offsets[corner];
        };
        const Vec3 normal_offset = compute_face_normal(get_morphed_position(first), get_morphed_position(first + 1),
                                                       get_morphed_position(first + 2)) -
                                   flat_mesh.normals[first];
        for (uint32_t corner = first; corner < first + 3; ++corner) {
            flat_morph.vertices.push_back(corner);
            flat_morph.positions.push_back(offsets[corner]);
            flat_morph.normals.push_back(normal_offset);
        }
    }
    return flat_morph;
}

}  // namespace

source::Mesh make_flat_shaded_mesh(const source::Mesh& mesh) {
    source::Mesh flat_mesh{.name = mesh.name,
                           .positions = gather_corner_values(mesh.positions, mesh.indices),
                           .uvs = gather_corner_values(mesh.uvs, mesh.indices),
                           .colours = gather_corner_values(mesh.colours, mesh.indices),
                           .indices = std::vector<uint32_t>(mesh.indices.size()),
                           .sub_meshes = mesh.sub_meshes};
    for (const auto& set : mesh.extra_uv_sets)
        flat_mesh.extra_uv_sets.push_back(gather_corner_values(set, mesh.indices));
    for (const auto& set : mesh.extra_color_sets)
        flat_mesh.extra_color_sets.push_back(gather_corner_values(set, mesh.indices));
    for (const auto& [name, component_count, values] : mesh.custom_attributes) {
        flat_mesh.custom_attributes.push_back({name, component_count, gather_corner_values(values, mesh.indices)});
    }
    std::iota(flat_mesh.indices.begin(), flat_mesh.indices.end(), 0);
    for (size_t first = 0; first < flat_mesh.positions.size(); first += 3) {
        flat_mesh.normals.insert(flat_mesh.normals.end(), 3,
                                 compute_face_normal(flat_mesh.positions[first], flat_mesh.positions[first + 1],
                                                     flat_mesh.positions[first + 2]));
    }
    if (!mesh.influence_ends.empty()) {
        for (const uint32_t vertex : mesh.indices) {
            std::ranges::copy(mesh.get_influences(vertex), std::back_inserter(flat_mesh.influences));
            flat_mesh.influence_ends.push_back(static_cast<uint32_t>(flat_mesh.influences.size()));
        }
    }
    for (const source::Morph& morph : mesh.morphs) flat_mesh.morphs.push_back(make_flat_morph(morph, mesh, flat_mesh));
    return flat_mesh;
}

size_t estimate_flat_triangle_bytes(const source::Mesh& mesh) {
    size_t max_influence_count = 0;
    for (size_t vertex = 0; vertex < mesh.influence_ends.size(); ++vertex) {
        max_influence_count = std::max(max_influence_count, mesh.get_influences(vertex).size());
    }
    constexpr size_t indexed_position_and_normal = sizeof(uint32_t) + 2 * sizeof(Vec3);
    return 3 *
           (indexed_position_and_normal * (1 + mesh.morphs.size()) + sizeof(Vec2) * (1 + mesh.extra_uv_sets.size()) +
            sizeof(Vec4) * (1 + mesh.extra_color_sets.size() + mesh.custom_attributes.size()) +
            max_influence_count * sizeof(Influence));
}

}  // namespace kineo::formats::gltf

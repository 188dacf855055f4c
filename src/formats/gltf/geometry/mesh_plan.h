#pragma once

#include "formats/gltf/document.h"

namespace kineo::formats::gltf {

/// The values are those of a primitive's `mode`.
enum class Topology : uint32_t { triangles = 4, strip, fan };

/// Primitives that share their vertices.
struct PartPlan {
    std::vector<Json> primitives;
    /// For each primitive, the index of its sub-mesh in the mesh.
    std::vector<size_t> sub_meshes;
};

/// The structure and size of a mesh, computed from its JSON alone, so that a mesh above the limits is rejected before
/// its data is read.
struct MeshPlan {
    Json json;
    std::vector<PartPlan> parts;
    /// For each sub-mesh.
    std::vector<std::optional<uint32_t>> materials;
    /// For each sub-mesh, the index of its primitive in the mesh.
    std::vector<size_t> primitive_indices;
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    size_t morph_count = 0;
    bool has_weights = false;
    bool has_points_or_lines = false;
};

/// Omits primitives without triangles.
MeshPlan plan_mesh(const Json& mesh);

Topology read_topology(const Json& primitive);
uint64_t compute_triangle_count(Topology topology, uint64_t index_count);

}  // namespace kineo::formats::gltf

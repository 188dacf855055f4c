#pragma once

#include "formats/gltf/write/document.h"
#include "kineo/source/model.h"

namespace kineo::formats::glb {

/// Writes the data of `mesh`, with the morphs `morph_indices` as targets. Returns a primitive without a material for
/// each sub-mesh, null for those that are empty; or no primitive at all if the mesh has no triangles.
std::vector<Json> add_primitives(const source::Mesh& mesh, std::span<const uint32_t> morph_indices, Document& document);

/// A morph target that moves none of `vertex_count` vertices.
Json add_empty_target(size_t vertex_count, Document& document);

/// Writes the influences of `mesh` and sets the JOINTS_n and WEIGHTS_n of `attributes`.
void add_weight_attributes(const source::Mesh& mesh, Document& document, Json& attributes);

/// Returns the index of the accessor.
template <class Vector>
uint32_t add_attribute(const std::vector<Vector>& values, Document& document) {
    return document.add_accessor(as_floats(values), Vector::length(), Target::vertices);
}

/// Of unit length.
Vec3 sanitize_normal(Vec3 normal);
/// Of unit length, with a `w` of 1 or -1.
Vec4 sanitize_tangent(Vec4 tangent);

}  // namespace kineo::formats::glb

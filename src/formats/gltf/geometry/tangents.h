#pragma once

#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// A tangent for each vertex of `mesh`, which must have normals: along increasing U of UV set 0, with the bitangent
/// along decreasing V. Where the UVs are missing or degenerate, it is an arbitrary perpendicular to the normal.
std::vector<Vec4> compute_tangents(const source::Mesh& mesh);

}  // namespace kineo::formats::gltf

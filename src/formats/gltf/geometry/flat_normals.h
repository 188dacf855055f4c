#pragma once

#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// Returns `mesh`, which has no normals, with three unshared vertices per triangle and with face normals, also in every
/// morph.
source::Mesh make_flat_shaded_mesh(const source::Mesh& mesh);

/// Returns an upper bound on the bytes per triangle of `make_flat_shaded_mesh(mesh)`.
size_t estimate_flat_triangle_bytes(const source::Mesh& mesh);

}  // namespace kineo::formats::gltf

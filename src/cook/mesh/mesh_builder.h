#pragma once

#include "cook/mesh/uv_sets.h"
#include "kineo/skeletal/mesh.h"
#include "kineo/source/model.h"

namespace kineo::cooking {

/// Sorts a valid mesh's vertices into blocks that share few joints. `uv_selections` has an entry for each sub-mesh, or
/// is empty to select UV set 0.
Mesh make_mesh(const source::Mesh& mesh, std::span<const UvSelection> uv_selections = {});

/// A mesh with the name, the sub-mesh count and the morph names of `mesh`, and no vertices.
Mesh make_empty_mesh(const source::Mesh& mesh);

}  // namespace kineo::cooking

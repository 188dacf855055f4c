#pragma once

#include "formats/gltf/geometry/mesh_plan.h"
#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// The maximum number of UV sets, and of colour sets, that a mesh is read or written with.
inline constexpr size_t max_attribute_set_count = 32;

/// Reads primitives that share their vertices, as a mesh with a sub-mesh for each. Weights are read only for a skin,
/// that is if `joint_count` is not 0.
source::Mesh read_part(Document& document, const PartPlan& plan, size_t joint_count);

}  // namespace kineo::formats::gltf

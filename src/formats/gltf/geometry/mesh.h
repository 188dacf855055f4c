#pragma once

#include "formats/gltf/geometry/mesh_plan.h"
#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// Reads a mesh for a skin of `joint_count` joints; 0 means no skin. With a skin, primitives without weights use
/// binding `joint_count`, which is the mesh's own node.
source::Mesh read_mesh(Document& document, const MeshPlan& plan, size_t joint_count);

}  // namespace kineo::formats::gltf

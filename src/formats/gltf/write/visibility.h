#pragma once

#include "formats/gltf/write/node_tree.h"

namespace kineo::formats::glb {

/// Makes KHR_node_visibility agree with the rest state of each mesh instance, and sets `has_local_visibility` and
/// `reset_visibility_nodes` of `layout`. Visibility is inherited, so a mesh may move to a new leaf node, which changes
/// its entry in `mesh_nodes`.
void write_visibility(NodeTree& tree, ExportContext& output, SceneLayout& layout);

/// The step curve that is 1 while `hiding_weight`, which must have a key, leaves its instance visible, and otherwise 0.
source::Curve<double> to_visibility_curve(const source::Curve<double>& hiding_weight);

}  // namespace kineo::formats::glb

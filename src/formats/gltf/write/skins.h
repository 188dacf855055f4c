#pragma once

#include "formats/gltf/write/node_tree.h"

namespace kineo::formats::glb {

/// Writes a skin for `bindings` and returns its index. It takes the name and the extras of `original`, a skin that may
/// be absent.
uint32_t add_skin(std::span<const source::Binding> bindings, const JsonView& original, const SceneLayout& layout,
                  NodeTree& tree, ExportContext& output);

/// Takes removed nodes out of the skins that are no longer used, and adds a skin for the model's joints that no skin
/// lists, since only a skin marks a node as a joint. Call it once every node has its skin.
void finish_skins(const SceneLayout& layout, NodeTree& tree, ExportContext& output);

}  // namespace kineo::formats::glb

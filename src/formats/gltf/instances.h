#pragma once

#include "formats/gltf/nodes.h"

namespace kineo::formats::gltf {

inline constexpr const char* instancing_extension = "EXT_mesh_gpu_instancing";

/// Adds the scene's mesh instances to `model`, bound to their skins or nodes, and records them in `node_mappings`.
void read_instances(Document& document, std::span<NodeMapping> node_mappings, source::Model& model);

}  // namespace kineo::formats::gltf

#pragma once

#include "formats/gltf/document.h"
#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// Maps one node of the file to the model.
struct NodeMapping {
    /// The index in `Model::nodes`, unless the node is omitted.
    std::optional<uint32_t> node;
    /// Whether the node is in the default scene. Other nodes are read only if they are joints or their ancestors.
    bool is_in_scene = false;
    /// The node's range of `Model::instances`.
    uint32_t first_instance = 0;
    uint32_t instance_count = 0;
};

/// Adds the default scene's nodes to `model`. Returns a mapping, without instances, for each node of the file.
std::vector<NodeMapping> read_nodes(const Document& document, source::Model& model);

}  // namespace kineo::formats::gltf

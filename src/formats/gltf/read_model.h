#pragma once

#include "formats/gltf/nodes.h"

namespace kineo::formats::gltf {

struct MappedModel {
    /// Each `Origin` has its index and no file.
    source::Model model;
    /// For each node of the file.
    std::vector<NodeMapping> node_mappings;
};

/// Reads and validates the document's default scene and animations.
MappedModel read_model(Document& document);

}  // namespace kineo::formats::gltf

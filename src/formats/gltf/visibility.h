#pragma once

#include <map>

#include "formats/gltf/nodes.h"

namespace kineo::formats::gltf {

inline constexpr const char* visibility_extension = "KHR_node_visibility";

/// One animation's visibility channels, by index into `Model::nodes`. A value is 1 for hidden and 0 for visible, and
/// holds until the next key, whatever the curve's interpolation.
using VisibilityCurves = std::map<uint32_t, source::Curve<double>>;

/// Sets `hidden` or `hiding_morph` on each mesh instance, from the visibility of its node and of that node's ancestors,
/// and adds the hiding morphs' tracks. `curves` has an entry for each clip of `model`.
void read_visibility(Document& document, std::span<const NodeMapping> node_mappings,
                     std::span<const VisibilityCurves> curves, source::Model& model);

}  // namespace kineo::formats::gltf

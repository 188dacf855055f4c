#pragma once

#include "formats/gltf/nodes.h"
#include "formats/gltf/visibility.h"

namespace kineo::formats::gltf {

/// Adds a clip to the model for each animation, and returns each clip's visibility channels. The model's nodes and mesh
/// instances must already exist.
std::vector<VisibilityCurves> read_animations(Document& document, std::span<const NodeMapping> node_mappings,
                                              source::Model& model);

/// Sets the frame rate, wrap and events that an animation's `extras` state. Members in another form are ignored.
void read_clip_extras(const Json& extras, source::Clip& clip);

/// Whether an element of `extras.events` is in the form that `read_clip_extras` reads.
bool is_clip_event(const Json& event);

}  // namespace kineo::formats::gltf

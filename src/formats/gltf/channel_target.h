#pragma once

#include "document/json/json.h"

namespace kineo::formats::gltf {

/// What follows `/nodes/N` in the JSON pointer to a node's visibility.
inline constexpr std::string_view visibility_pointer_suffix = "/extensions/KHR_node_visibility/visible";

enum class Property { translation, rotation, scale, weights, visibility };

struct Target {
    uint32_t node = 0;
    Property property = Property::translation;
    /// Set if a pointer selects a single morph weight.
    std::optional<uint32_t> morph;
};

/// Reads a channel's `target`. Returns no value for a property that a model cannot animate, such as a material's.
std::optional<Target> read_target(const Json& target, size_t node_count);

}  // namespace kineo::formats::gltf

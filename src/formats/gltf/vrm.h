#pragma once

#include <array>

#include "formats/gltf/nodes.h"

namespace kineo::formats::gltf {

inline constexpr const char* vrm0_extension = "VRM";
/// The root extensions whose `humanoid.humanBones` is an object with VRM 1.0 bone names as its keys.
inline constexpr std::array vrm1_extensions{"VRMC_vrm", "VRMC_vrm_animation"};

/// The VRM 1.0 name of the bone that VRM 0.x calls `name`.
std::string to_vrm1_bone_name(std::string_view name);
/// The inverse of `to_vrm1_bone_name`.
std::string to_vrm0_bone_name(std::string_view name);

/// Fills `Model::humanoid_joints` from the file's VRM table, if it has one. Entries that name no node of the model are
/// skipped.
void read_humanoid_joints(const Document& document, std::span<const NodeMapping> node_mappings, source::Model& model);

}  // namespace kineo::formats::gltf

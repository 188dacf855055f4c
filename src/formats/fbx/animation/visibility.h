#pragma once

#include "formats/fbx/mesh/meshes.h"

namespace kineo::formats::fbx {

/// Marks the mesh instances that are never visible as `hidden`, and gives those whose visibility changes a
/// `hiding_morph` with its tracks. `model.clips` has one clip for each of `stacks`. Returns, for each stack, whether an
/// instance's visibility in it differs from that at rest.
std::vector<bool> add_visibility(Scene& scene, std::span<const AnimationStack> stacks, const Rig& rig,
                                 std::span<const InstanceSource> instances, source::Model& model);

}  // namespace kineo::formats::fbx

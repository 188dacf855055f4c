#pragma once

#include "formats/fbx/mesh/meshes.h"

namespace kineo::formats::fbx {

/// Maya skins a mesh where its node was when it was bound, and then applies the motion of that node since. For each
/// skinned instance whose node has moved relative to its skeleton, this adds replicas of the joints below that node
/// (see source/replicas.h) and binds the instance to them. The model has its clips.
void apply_skinned_mesh_transforms(Scene& scene, const Rig& rig, std::span<const InstanceSource> instances,
                                   source::Model& model);

}  // namespace kineo::formats::fbx

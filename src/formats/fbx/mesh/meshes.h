#pragma once

#include <vector>

#include "formats/fbx/mesh/blend_shapes.h"
#include "formats/fbx/mesh/textures.h"
#include "formats/fbx/rig.h"

namespace kineo::formats::fbx {

/// For each of the model's meshes, the blend shape channels of its morphs.
using MeshChannels = std::vector<std::vector<BlendShapeChannel>>;

/// The objects that a mesh instance was read from.
struct InstanceSource {
    /// The index in `Rig::nodes` of the node that holds the mesh.
    uint32_t rig_node = 0;
    const Object* geometry = nullptr;
};

struct MeshSources {
    MeshChannels channels;
    /// One for each of the model's mesh instances.
    std::vector<InstanceSource> instances;
};

/// Adds an instance for each node that holds a mesh, with the meshes, materials and textures that those use.
MeshSources add_meshes(Scene& scene, const Rig& rig, TextureTable& textures, source::Model& model);

}  // namespace kineo::formats::fbx

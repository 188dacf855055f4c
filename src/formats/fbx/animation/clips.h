#pragma once

#include "formats/fbx/mesh/meshes.h"

namespace kineo::formats::fbx {

/// Frames a second, from the file's GlobalSettings; 0 if they do not state it.
double read_frame_rate(const Properties& settings);

/// Adds a clip for each stack that has a key on some node or morph, or that changes a mesh's visibility, and sets the
/// visibility of the mesh instances. The model has its nodes and meshes.
void add_clips(Scene& scene, std::span<const AnimationStack> stacks, const Rig& rig, const MeshSources& meshes,
               source::Model& model);

}  // namespace kineo::formats::fbx

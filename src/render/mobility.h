#pragma once

#include <vector>

#include "kineo/skeletal/character.h"

// Which of a character's meshes may change after probes are baked.
namespace kineo::render {

/// Whether a mesh of `character` that is not hidden is skinned to several joints or has morph offsets.
bool has_deformable_mesh(const Character& character);

/// For each mesh instance, whether its visibility is animated or any clip of `character` moves it from rest.
std::vector<bool> find_animated_instances(const Character& character);

}  // namespace kineo::render

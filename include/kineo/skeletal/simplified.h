#pragma once

#include <vector>

#include "kineo/skeletal/mesh.h"

namespace kineo {

/// A level of detail: a character's meshes with fewer triangles and influences, to draw at a distance.
struct Simplified {
    /// One for each of `Character::meshes`. Each shares the vertices of the original, and uses a subset of them.
    std::vector<Mesh> meshes;
    /// The approximate distance from the simplified surface to the original, in metres.
    float error = 0;
};

}  // namespace kineo

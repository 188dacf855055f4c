#pragma once

#include <vector>

#include "gpu/arena.h"
#include "kineo/effect/effect.h"
#include "kineo/skeletal/character.h"

namespace kineo::render {

/// What an effect needs to know of a mesh instance. Effects work in the model's space, which is in metres with +Y up
/// whatever the mesh's own is.
struct RestShape {
    /// From the mesh's space to the model's, in the rest pose. It can be inverted.
    Mat3x4 to_model;
    /// In the model's space.
    Bounds bounds;
    UvBounds uvs;
    /// For each vertex, a triangle that it is a corner of.
    gpu::BufferSlice triangles;
};

/// One for each of the character's instances.
std::vector<RestShape> make_rest_shapes(const gpu::TransferContext& transfer, const Character& character,
                                        gpu::Arena& arena);

}  // namespace kineo::render

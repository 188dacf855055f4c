#pragma once

#include <cstdint>

namespace kineo {

/// A range of a mesh's indices that is drawn with one material. Front faces wind counterclockwise.
struct SubMesh {
    uint32_t first_index = 0;
    uint32_t index_count = 0;
};

/// The weight, from 0 to 1, of one of a mesh instance's bindings on a vertex.
struct Influence {
    uint32_t binding = 0;
    float weight = 0;
};

/// A mesh instance is invisible while the weight of its hiding morph is at least this value.
inline constexpr float hiding_weight_threshold = 0.5f;

}  // namespace kineo

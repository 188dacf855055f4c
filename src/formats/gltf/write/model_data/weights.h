#pragma once

#include <cstdint>
#include <vector>

#include "kineo/source/model.h"

namespace kineo::formats::glb {

/// One pair of JOINTS_n and WEIGHTS_n attributes: four influences per vertex.
struct WeightSet {
    std::vector<uint16_t> joints;
    std::vector<float> weights;
};

/// Returns enough sets for the vertex with the most influences. A vertex's weights are in descending order, repeat no
/// joint and sum to 1.
std::vector<WeightSet> make_weight_sets(const source::Mesh& mesh);

}  // namespace kineo::formats::glb

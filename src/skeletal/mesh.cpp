#include "kineo/skeletal/mesh.h"

#include <algorithm>
#include <functional>

namespace kineo {
namespace {

float get_bind_value(const SkinBlocks& blocks, size_t vertex, size_t row) {
    return blocks.bind[vertex / block_size * blocks.get_bind_row_count() + row][vertex % block_size];
}

Vec3 get_bind_vector(const SkinBlocks& blocks, size_t vertex, size_t row) {
    return {get_bind_value(blocks, vertex, row), get_bind_value(blocks, vertex, row + 1),
            get_bind_value(blocks, vertex, row + 2)};
}

}  // namespace

Vec3 Mesh::position(size_t vertex) const {
    return get_bind_vector(blocks, vertex, 0);
}

Vec3 Mesh::get_normal(size_t vertex) const {
    return get_bind_vector(blocks, vertex, 3);
}

Vec4 Mesh::get_tangent(size_t vertex) const {
    return {get_bind_vector(blocks, vertex, 6), get_bind_value(blocks, vertex, 9)};
}

std::vector<Influence> Mesh::influences(size_t vertex) const {
    const size_t block = vertex / block_size;
    std::vector<Influence> vertex_influences;
    for (size_t entry = blocks.starts[block].influence; entry < blocks.starts[block + 1].influence; ++entry) {
        const float weight = blocks.weights[entry][vertex % block_size];
        if (weight > 0) vertex_influences.push_back({blocks.bindings[entry], weight});
    }
    std::ranges::stable_sort(vertex_influences, std::greater(), &Influence::weight);
    return vertex_influences;
}

}  // namespace kineo

#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "kineo/source/model.h"

// The arithmetic of `source::compute_world_matrices` without the fourth row and the allocations. This is the hot path
// of compression.
namespace kineo::cooking {

struct Affine {
    glm::dmat3 linear{1};
    glm::dvec3 origin{0};

    /// Returns the model-space transform of a child. `local.rotation` need not have unit length.
    Affine compose(const source::Transform& local) const {
        const glm::dquat& q = local.rotation;
        const glm::dvec3 scaled_axis = glm::dvec3(q.x, q.y, q.z) * (2 / glm::dot(q, q));
        const glm::dvec3 x = scaled_axis * q.x;
        const glm::dvec3 y = scaled_axis * q.y;
        const glm::dvec3 z = scaled_axis * q.z;
        const glm::dvec3 w = scaled_axis * q.w;
        return {{linear * glm::dvec3(1 - y.y - z.z, x.y + w.z, x.z - w.y) * local.scale.x,
                 linear * glm::dvec3(x.y - w.z, 1 - x.x - z.z, y.z + w.x) * local.scale.y,
                 linear * glm::dvec3(x.z + w.y, y.z - w.x, 1 - x.x - y.y) * local.scale.z},
                origin + linear * local.translation};
    }
};

/// Returns the greatest length of an axis of `matrix`.
inline double compute_max_axis_scale(const glm::dmat3& matrix) {
    return std::sqrt(
        std::max({glm::dot(matrix[0], matrix[0]), glm::dot(matrix[1], matrix[1]), glm::dot(matrix[2], matrix[2])}));
}

inline const Affine& get_parent_transform(const source::Node& node, std::span<const Affine> world) {
    static const Affine model_space;
    return node.parent ? world[*node.parent] : model_space;
}

/// Interpolates as the runtime does, without normalising: linearly, and rotations along the shorter arc.
inline source::Transform interpolate_transforms(const source::Transform& from, const source::Transform& to,
                                                double weight) {
    return {glm::mix(from.translation, to.translation, weight),
            from.rotation * (1 - weight) + to.rotation * std::copysign(weight, glm::dot(from.rotation, to.rotation)),
            glm::mix(from.scale, to.scale, weight)};
}

/// Computes the model-space transform of every node, given a function from its index to its local transform.
template <class GetLocal>
void compute_world_transforms(std::span<const source::Node> nodes, const GetLocal& get_local, std::span<Affine> world) {
    for (size_t node = 0; node < nodes.size(); ++node)
        world[node] = get_parent_transform(nodes[node], world).compose(get_local(node));
}

}  // namespace kineo::cooking

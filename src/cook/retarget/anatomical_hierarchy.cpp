#include "cook/retarget/anatomical_hierarchy.h"

#include "source/geometry.h"

namespace kineo::cooking {

AnatomicalHierarchy::AnatomicalHierarchy(const Humanoid& body)
    : parents(body.anatomical_parents), is_in_body(parents.size()) {
    std::vector<std::vector<uint32_t>> children(parents.size());
    for (uint32_t node = 0; node < parents.size(); ++node) {
        (parents[node] ? children[*parents[node]] : order).push_back(node);
    }
    for (size_t index = 0; index < order.size(); ++index) {
        const uint32_t node = order[index];
        is_in_body[node] = node == body.hips || (parents[node] && is_in_body[*parents[node]]);
        order.insert(order.end(), children[node].begin(), children[node].end());
    }
}

glm::dmat4 AnatomicalHierarchy::get_parent_matrix(std::span<const glm::dmat4> world, uint32_t node) const {
    return parents[node] ? world[*parents[node]] : glm::dmat4(1);
}

std::vector<glm::dmat4> AnatomicalHierarchy::compute_world_matrices(const Transforms& locals) const {
    std::vector<glm::dmat4> world(parents.size());
    for (const uint32_t node : order) world[node] = get_parent_matrix(world, node) * locals[node].to_matrix();
    return world;
}

AnatomicalHierarchy::Transforms AnatomicalHierarchy::convert_from_pose(const source::Model& model,
                                                                       const source::Pose& pose,
                                                                       std::span<const glm::dmat4> world) const {
    Transforms locals = pose.local;
    for (uint32_t node = 0; node < parents.size(); ++node) {
        if (parents[node] == model.nodes[node].parent) continue;
        locals[node] =
            source::decompose_matrix(glm::inverse(get_parent_matrix(world, node)) * world[node], locals[node]);
    }
    return locals;
}

void AnatomicalHierarchy::convert_to_pose(const source::Model& model, const Transforms& locals,
                                          source::Pose& pose) const {
    const std::vector<glm::dmat4> world = compute_world_matrices(locals);
    for (uint32_t node = 0; node < parents.size(); ++node) {
        source::Transform& local = pose.local[node];
        local = parents[node] == model.nodes[node].parent
                    ? locals[node]
                    : source::decompose_matrix(
                          glm::inverse(source::get_parent_world_matrix(model, world, node)) * world[node], local);
    }
}

}  // namespace kineo::cooking

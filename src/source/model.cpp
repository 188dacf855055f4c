#include "kineo/source/model.h"

#include "kineo/source/evaluate.h"

namespace kineo::source {

glm::dmat4 Transform::to_matrix() const {
    const glm::dmat3 axes = glm::mat3_cast(rotation);
    return {glm::dvec4(axes[0] * scale.x, 0), glm::dvec4(axes[1] * scale.y, 0), glm::dvec4(axes[2] * scale.z, 0),
            glm::dvec4(translation, 1)};
}

uint32_t Mesh::add_vertex(Vec3 position, std::initializer_list<Influence> weights) {
    influence_ends.resize(positions.size(), static_cast<uint32_t>(influences.size()));
    positions.push_back(position);
    influences.insert(influences.end(), weights);
    influence_ends.push_back(static_cast<uint32_t>(influences.size()));
    return static_cast<uint32_t>(positions.size() - 1);
}

std::span<const Influence> Mesh::get_influences(size_t vertex) const {
    if (influence_ends.empty()) return {};
    const size_t start = vertex == 0 ? 0 : influence_ends[vertex - 1];
    return std::span(influences).subspan(start, influence_ends[vertex] - start);
}

uint32_t Model::add_joint(std::string name, std::optional<uint32_t> parent, const Transform& rest) {
    nodes.push_back({.name = std::move(name), .parent = parent, .rest = rest});
    return static_cast<uint32_t>(nodes.size() - 1);
}

std::vector<Binding> Model::bind_at_rest(const std::vector<uint32_t>& joints) const {
    Pose pose;
    for (const Node& node : nodes) pose.local.push_back(node.rest);
    const std::vector<glm::dmat4> world = compute_world_matrices(*this, pose);

    std::vector<Binding> bindings;
    bindings.reserve(joints.size());
    for (const uint32_t joint : joints) bindings.push_back({joint, glm::inverse(world[joint])});
    return bindings;
}

}  // namespace kineo::source

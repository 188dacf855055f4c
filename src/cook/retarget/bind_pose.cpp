#include "cook/retarget/bind_pose.h"

#include <algorithm>

#include "source/geometry.h"

namespace kineo::cooking {

BindPose::BindPose(const source::Model& model) : pose(source::make_rest_pose(model)), is_bound(model.nodes.size()) {
    // Each mesh has its own space, so only the bindings of one can be compared. The largest skin takes precedence.
    std::vector<const source::MeshInstance*> skins;
    for (const source::MeshInstance& instance : model.instances) {
        if (instance.bindings.size() > 1) skins.push_back(&instance);
    }
    std::ranges::stable_sort(skins, std::greater(), [](const auto* skin) { return skin->bindings.size(); });
    constexpr size_t max_skin_count = 32;
    skins.resize(std::min(skins.size(), max_skin_count));
    std::ranges::reverse(skins);

    for (const source::MeshInstance* skin : skins) {
        std::vector<const glm::dmat4*> inverse_binds(model.nodes.size());
        for (const source::Binding& binding : skin->bindings) {
            inverse_binds[binding.node] = &binding.inverse_bind;
            is_bound[binding.node] = true;
        }
        std::optional<glm::dmat4> mesh_space;
        world.clear();
        for (uint32_t node = 0; node < model.nodes.size(); ++node) {
            const glm::dmat4 parent = source::get_parent_world_matrix(model, world, node);
            source::Transform& local = pose.local[node];
            if (inverse_binds[node] != nullptr && mesh_space) {
                local = source::decompose_matrix(
                    glm::inverse(parent) * *mesh_space * glm::inverse(*inverse_binds[node]), local);
            }
            world.push_back(parent * local.to_matrix());
            if (inverse_binds[node] != nullptr && !mesh_space) mesh_space = world[node] * *inverse_binds[node];
        }
        mesh_to_pose = *mesh_space;
    }
    world = source::compute_world_matrices(model, pose);
}

double compute_skeleton_size(const source::Model& model, std::span<const glm::dmat4> world) {
    const bool has_joints = std::ranges::contains(model.nodes, source::NodeKind::joint, &source::Node::kind);
    glm::dvec3 min_corner(std::numeric_limits<double>::max());
    glm::dvec3 max_corner = -min_corner;
    for (size_t node = 0; node < world.size(); ++node) {
        if (has_joints && model.nodes[node].kind != source::NodeKind::joint) continue;
        min_corner = glm::min(min_corner, source::get_translation(world[node]));
        max_corner = glm::max(max_corner, source::get_translation(world[node]));
    }
    const double size =
        std::max({max_corner.x - min_corner.x, max_corner.y - min_corner.y, max_corner.z - min_corner.z});
    return size > 0 ? size : 1;
}

}  // namespace kineo::cooking

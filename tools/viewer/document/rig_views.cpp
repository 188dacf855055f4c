#include "rig_views.h"

#include <algorithm>
#include <map>

namespace kineo::viewer {

ModelPose compute_bind_pose(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    std::map<uint32_t, glm::mat4> bind_matrices;
    for (const MeshInstance& instance : character.instances) {
        if (instance.matrices.size() == 1) continue;
        for (const uint32_t matrix : instance.matrices) {
            bind_matrices.try_emplace(character.skin.entry(matrix).joint, character.skin.bind_pose(matrix).to_mat4());
        }
    }
    ModelPose pose(skeleton);
    // The meshes' own space may have other units and axes than the model's.
    std::optional<glm::mat4> mesh_to_model;
    for (uint32_t joint = 0; joint < skeleton.get_joint_count(); ++joint) {
        glm::mat4 matrix = to_matrix(skeleton.get_rest_pose().get_joint(joint));
        if (const auto parent = skeleton.get_joints()[joint].parent) matrix = pose.matrix(*parent).to_mat4() * matrix;
        if (const auto entry = bind_matrices.find(joint);
            entry != bind_matrices.end() && std::isnormal(glm::determinant(entry->second))) {
            if (!mesh_to_model) mesh_to_model = matrix * glm::inverse(entry->second);
            matrix = *mesh_to_model * entry->second;
        }
        pose.get_blocks()[joint / block_size].set_matrix(joint % block_size, Mat3x4::from(matrix));
    }
    return pose;
}

Vec3 get_weight_color(float weight) {
    constexpr std::array<Vec3, 5> ramp{
        {{0.01f, 0.03f, 0.4f}, {0, 0.5f, 0.7f}, {0.02f, 0.7f, 0.02f}, {0.9f, 0.7f, 0}, {0.9f, 0.01f, 0.01f}}};
    const float ramp_position = std::clamp(weight, 0.0f, 1.0f) * (ramp.size() - 1);
    const size_t lower_index = std::min(static_cast<size_t>(ramp_position), ramp.size() - 2);
    return glm::mix(ramp[lower_index], ramp[lower_index + 1], ramp_position - static_cast<float>(lower_index));
}

Character make_weight_colored_character(const Character& character, std::optional<uint32_t> joint) {
    Character colored_character = character;
    colored_character.textures.clear();
    std::ranges::fill(colored_character.materials, Material{.roughness = 1, .two_sided = true});
    // Instances of one mesh may be bound to different joints.
    colored_character.meshes.clear();
    for (MeshInstance& instance : colored_character.instances) {
        Mesh mesh = character.meshes[instance.mesh];
        std::vector<Vec4> colors;
        for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
            float weight = 0;
            for (const Influence influence : mesh.influences(vertex)) {
                if (character.skin.entry(instance.matrices[influence.binding]).joint == joint)
                    weight += influence.weight;
            }
            colors.emplace_back(get_weight_color(weight), 1);
        }
        mesh.colours = std::move(colors);
        instance.mesh = static_cast<uint32_t>(colored_character.meshes.size());
        colored_character.meshes.push_back(std::move(mesh));
    }
    return colored_character;
}

}  // namespace kineo::viewer

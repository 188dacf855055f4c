#include "kineo/source/evaluate.h"

#include <algorithm>

namespace kineo::source {

Pose make_rest_pose(const Model& model) {
    Pose pose;
    for (const Node& node : model.nodes) pose.local.push_back(node.rest);
    for (const MeshInstance& instance : model.instances) {
        pose.morph_weights.emplace_back(instance.morph_weights).resize(model.meshes[instance.mesh].morphs.size());
    }
    return pose;
}

void apply_clip(const Clip& clip, double seconds, Pose& pose, Side side) {
    const double time = std::clamp(seconds, 0.0, clip.duration);
    const auto apply_curve = [&](const auto& curve, auto& value) {
        if (!curve.empty()) value = curve.evaluate(time, side);
    };
    for (const NodeTrack& track : clip.node_tracks) {
        Transform& local = pose.local[track.node];
        apply_curve(track.translation, local.translation);
        apply_curve(track.rotation, local.rotation);
        apply_curve(track.scale, local.scale);
    }
    for (const MorphTrack& track : clip.morph_tracks) {
        apply_curve(track.weight, pose.morph_weights[track.instance][track.morph]);
    }
}

Pose evaluate_pose(const Model& model, const Clip& clip, double seconds) {
    Pose pose = make_rest_pose(model);
    apply_clip(clip, seconds, pose);
    return pose;
}

std::vector<glm::dmat4> compute_world_matrices(const Model& model, const Pose& pose) {
    std::vector<glm::dmat4> world;
    world.reserve(model.nodes.size());
    for (const Node& node : model.nodes) {
        const glm::dmat4 local = pose.local[world.size()].to_matrix();
        world.push_back(node.parent ? world[*node.parent] * local : local);
    }
    return world;
}

bool is_visible(const Model& model, size_t instance, const Pose& pose) {
    const std::optional<uint32_t> morph = model.instances[instance].hiding_morph;
    return !model.instances[instance].hidden &&
           (!morph || pose.morph_weights[instance][*morph] < hiding_weight_threshold);
}

std::vector<glm::dvec3> compute_deformed_positions(const Model& model, size_t instance, const Pose& pose,
                                                   std::span<const glm::dmat4> world) {
    const Mesh& mesh = model.meshes[model.instances[instance].mesh];
    std::vector<glm::dvec3> positions(mesh.positions.begin(), mesh.positions.end());
    for (size_t index = 0; index < mesh.morphs.size(); ++index) {
        const Morph& morph = mesh.morphs[index];
        for (size_t entry = 0; entry < morph.vertices.size(); ++entry) {
            positions[morph.vertices[entry]] +=
                glm::dvec3(morph.positions[entry]) * pose.morph_weights[instance][index];
        }
    }

    std::vector<glm::dmat4> matrices;
    for (const Binding& binding : model.instances[instance].bindings) {
        matrices.push_back(world[binding.node] * binding.inverse_bind);
    }
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const glm::dvec4 bind_position(positions[vertex], 1);
        glm::dvec3 weighted_sum(0);
        double total_weight = 0;
        for (const Influence& influence : mesh.get_influences(vertex)) {
            weighted_sum += glm::dvec3(matrices[influence.binding] * bind_position) * double{influence.weight};
            total_weight += influence.weight;
        }
        positions[vertex] = total_weight > 0 ? weighted_sum / total_weight : glm::dvec3(matrices[0] * bind_position);
    }
    return positions;
}

}  // namespace kineo::source

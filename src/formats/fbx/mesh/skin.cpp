#include "formats/fbx/mesh/skin.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

namespace kineo::formats::fbx {
namespace {

/// One joint's weights.
struct Cluster {
    SkinBinding binding;
    std::vector<int32_t> points;
    std::vector<float> weights;
};

Cluster read_cluster(Scene& scene, const Object& object, uint32_t joint, const CoordinateConversion& space) {
    Cluster cluster{
        {joint}, scene.arrays.read<int32_t>(object["Indexes"]), scene.arrays.read<float>(object["Weights"])};
    if (cluster.points.size() != cluster.weights.size()) {
        throw_error("Weights has {} values; expected {}, one for each index", cluster.weights.size(),
                    cluster.points.size());
    }
    cluster.binding.mesh_node_to_joint = read_matrix(scene, object["Transform"], space);
    return cluster;
}

/// Calls `visit(vertex, cluster, weight)` for each positive weight.
template <class Visitor>
void for_each_weight(std::span<const Cluster> clusters, const Geometry& geometry, const Visitor& visit) {
    for (uint32_t index = 0; index < clusters.size(); ++index) {
        const Cluster& cluster = clusters[index];
        for (size_t entry = 0; entry < cluster.points.size(); ++entry) {
            if (cluster.weights[entry] <= 0) continue;
            for (uint32_t vertex = geometry.get_first_vertex(cluster.points[entry]); vertex != Geometry::invalid_index;
                 vertex = geometry.next_vertex[vertex]) {
                visit(vertex, index, cluster.weights[entry]);
            }
        }
    }
}

std::vector<Cluster> read_clusters(Scene& scene, const Object& geometry, const Rig& rig) {
    const std::vector<Connection> skins = scene.list_inputs(geometry, "Deformer", "Skin");
    if (skins.empty()) return {};
    const Object& skin = *skins.front().object;
    if (skins.size() > 1) scene.warnings.insert("a mesh has several skins; only the first is used");
    if (const auto type = skin["SkinningType"].get_text(); type == "DualQuaternion" || type == "Blend") {
        scene.warnings.insert(
            R"(a skin was made for dual quaternions: choose them with "skinning": "dual-quaternion" in a scene)");
    }

    std::vector<Cluster> clusters;
    for (const Connection& link : scene.list_inputs(skin, "Deformer", "Cluster")) {
        const Object* joint = scene.find_input(*link.object, "Model");
        if (joint == nullptr) continue;
        scene.budget.consume_memory<Cluster>(1);
        const uint32_t node = rig.nodes[rig.node_indices.at(joint)].scale_node;
        clusters.push_back(with_context([&] { return read_cluster(scene, *link.object, node, rig.space); },
                                        "joint \"{}\"", joint->name));
    }
    return clusters;
}

}  // namespace

std::optional<glm::dmat4> read_matrix(Scene& scene, const Record& record, const CoordinateConversion& space) {
    const auto numbers = scene.arrays.read<double>(record);
    if (numbers.size() < 16) return std::nullopt;
    return space.convert_matrix(glm::dmat4(glm::dmat4x3(glm::make_mat4(numbers.data()))));
}

std::vector<SkinBinding> add_influences(Scene& scene, const Object& geometry, const Rig& rig, Geometry& target) {
    const SkinBinding mesh_node{.mesh_node_to_joint = glm::dmat4(1)};
    const std::vector<Cluster> clusters = read_clusters(scene, geometry, rig);
    if (clusters.empty()) return {mesh_node};

    // Each vertex's entry is first its count, then its start, and at last its end.
    std::vector<uint32_t>& ends = target.mesh.influence_ends;
    ends.resize(target.mesh.positions.size());
    size_t influence_count = 0;
    for_each_weight(clusters, target, [&](uint32_t vertex, uint32_t, float) {
        scene.budget.consume_memory<Influence>(1);
        ++ends[vertex];
        ++influence_count;
    });
    std::vector<SkinBinding> bindings;
    if (std::ranges::contains(ends, 0U)) bindings.push_back(mesh_node);
    const auto first_joint = static_cast<uint32_t>(bindings.size());
    for (const Cluster& cluster : clusters) bindings.push_back(cluster.binding);

    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    target.mesh.influences.resize(influence_count);
    for_each_weight(clusters, target, [&](uint32_t vertex, uint32_t cluster, float weight) {
        target.mesh.influences[ends[vertex]++] = {first_joint + cluster, weight};
    });
    return bindings;
}

}  // namespace kineo::formats::fbx

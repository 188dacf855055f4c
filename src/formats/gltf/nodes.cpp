#include "formats/gltf/nodes.h"
#include <algorithm>

#include <ranges>

#include "formats/gltf/matrix.h"

namespace kineo::formats::gltf {
namespace {

using Parents = std::vector<std::optional<uint32_t>>;

Parents find_parents(const Json& nodes) {
    Parents parents(nodes.size());
    for (uint32_t index = 0; index < parents.size(); ++index) {
        for (const Json& child : nodes.at(index)["children"].get_elements()) {
            std::optional<uint32_t>& parent = parents[child.as_index("nodes")];
            if (parent && parent != index)
                child.throw_error("nodes[{}] is already a child of nodes[{}]", child.as_uint32(), *parent);
            parent = index;
        }
    }
    return parents;
}

/// Returns the node indices in file order, except that each node's ancestors precede it.
std::vector<uint32_t> sort_parents_first(const Json& nodes, const Parents& parents) {
    std::vector<uint32_t> order;
    std::vector<std::optional<uint32_t>> visit_start(parents.size());
    for (uint32_t start = 0; start < parents.size(); ++start) {
        const auto sorted_count = static_cast<ptrdiff_t>(order.size());
        std::optional<uint32_t> node = start;
        for (; node && !visit_start[*node]; node = parents[*node]) {
            visit_start[*node] = start;
            order.push_back(*node);
        }
        if (node && visit_start[*node] == start && std::ssize(order) > sorted_count) {
            nodes.at(*node).throw_error("the node hierarchy has a cycle through this node");
        }
        std::reverse(order.begin() + sorted_count, order.end());
    }
    return order;
}

/// If the file has no scene or an empty one, every node is in the scene.
std::vector<NodeMapping> mark_scene_nodes(const Document& document, const Parents& parents,
                                          std::span<const uint32_t> order, source::Model& model) {
    const Json scenes = document["scenes"];
    const uint32_t scene =
        document["scene"].is_reference() && scenes.size() > 0 ? document["scene"].as_index("scenes") : 0;
    if (scenes.size() > 1)
        model.warnings.push_back(fmt::format("of {} scenes, only scenes[{}] is played", scenes.size(), scene));
    const std::vector<Json> roots = scenes.at(scene)["nodes"].get_elements();

    std::vector<NodeMapping> node_mappings(parents.size(), {.is_in_scene = roots.empty()});
    for (const Json& root : roots) node_mappings[root.as_index("nodes")].is_in_scene = true;
    for (const uint32_t node : order) {
        if (parents[node] && node_mappings[*parents[node]].is_in_scene) node_mappings[node].is_in_scene = true;
    }
    return node_mappings;
}

struct NodeUsage {
    bool is_required = false;
    bool is_joint = false;
};

std::vector<NodeUsage> find_node_usages(const Document& document, const Parents& parents,
                                        std::span<const uint32_t> order, std::span<const NodeMapping> node_mappings) {
    std::vector<NodeUsage> usages(parents.size());
    std::vector<bool> is_skin_used(document["skins"].size());
    for (size_t index = 0; index < usages.size(); ++index) {
        usages[index].is_required = node_mappings[index].is_in_scene;
        const Json skin = document["nodes"].at(index)["skin"];
        if (node_mappings[index].is_in_scene && skin.is_reference()) is_skin_used[skin.as_index("skins")] = true;
    }
    for (size_t skin = 0; skin < is_skin_used.size(); ++skin) {
        for (const Json& joint : document["skins"].at(skin)["joints"].get_elements()) {
            NodeUsage& usage = usages[joint.as_index("nodes")];
            usage = {.is_required = usage.is_required || is_skin_used[skin], .is_joint = true};
        }
    }
    for (const uint32_t node : std::views::reverse(order)) {
        if (usages[node].is_required && parents[node]) usages[*parents[node]].is_required = true;
    }
    return usages;
}

MatrixFactors read_transform(const Json& node) {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    if (const glm::dmat4 matrix = node["matrix"].as_vector(glm::dmat4(1)); matrix != glm::dmat4(1)) {
        return factorize_matrix(matrix);
    }
    return {.inner = {node["translation"].as_vector(glm::dvec3(0)),
                      to_rotation(node["rotation"].as_vector(glm::dvec4(0))), node["scale"].as_vector(glm::dvec3(1))}};
}

}  // namespace

std::vector<NodeMapping> read_nodes(const Document& document, source::Model& model) {
    const Json nodes = document["nodes"];
    Budget(limits::max_node_count, "nodes").consume_at(nodes, nodes.size());
    const Parents parents = find_parents(nodes);
    const std::vector<uint32_t> order = sort_parents_first(nodes, parents);
    std::vector<NodeMapping> node_mappings = mark_scene_nodes(document, parents, order, model);
    const std::vector<NodeUsage> usages = find_node_usages(document, parents, order, node_mappings);

    const auto add_node = [&](source::Node node) {
        model.nodes.push_back(std::move(node));
        return static_cast<uint32_t>(model.nodes.size() - 1);
    };
    for (const uint32_t index : order) {
        if (!usages[index].is_required) continue;
        const Json node = nodes.at(index);
        const MatrixFactors transform = read_transform(node);
        std::optional<uint32_t> parent = parents[index] ? node_mappings[*parents[index]].node : std::nullopt;
        if (transform.outer)
            parent = add_node({.parent = parent, .rest = *transform.outer, .kind = source::NodeKind::helper});
        node_mappings[index].node =
            add_node({.name = std::string(node["name"].as_string_or_empty()),
                      .parent = parent,
                      .rest = transform.inner,
                      .kind = usages[index].is_joint ? source::NodeKind::joint : source::NodeKind::object,
                      .source_index = index,
                      .origin = {.index = index}});
    }
    return node_mappings;
}

}  // namespace kineo::formats::gltf

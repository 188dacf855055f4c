#include "formats/gltf/write/node_tree.h"

#include <algorithm>
#include <cmath>

namespace kineo::formats::glb {
namespace {

/// Whether glTF allows the transform of `node` as it is stated.
bool has_valid_transform(const JsonView& node) {
    if (node["matrix"]) return !node["translation"] && !node["rotation"] && !node["scale"];
    const glm::dvec4 rotation = node["rotation"].as_vector(glm::dvec4(0, 0, 0, 1));
    return std::abs(glm::length(rotation) - 1) < 1e-3 &&
           glm::all(glm::lessThanEqual(glm::abs(rotation), glm::dvec4(1)));
}

void write_index_list(const char* key, std::span<const uint32_t> indices, Json& owner) {
    if (indices.empty()) {
        owner.erase(key);
    } else {
        owner[key] = Json::array_t(indices.begin(), indices.end());
    }
}

}  // namespace

void write_transform(const source::Transform& transform, Json& node) {
    for (const char* key : {"matrix", "translation", "rotation", "scale"}) node.erase(key);
    const source::Transform identity;
    const glm::dquat& rotation = transform.rotation;
    if (transform.translation != identity.translation) node["translation"] = to_array(transform.translation);
    if (transform.scale != identity.scale) node["scale"] = to_array(transform.scale);
    if (rotation != identity.rotation) {
        node["rotation"] = to_array(glm::clamp(glm::dvec4(rotation.x, rotation.y, rotation.z, rotation.w), -1.0, 1.0));
    }
}

NodeTree::NodeTree(ExportContext& output, SceneLayout& layout)
    : output_(output), document_(output.document), layout_(layout), links_(document_.get_count("nodes")) {
    const SourceFile* base = output.source_files.get_base();
    if (base != nullptr) read_base_links(*base);
    for (const source::Node& node : output.model.nodes) {
        layout.nodes.push_back(with_context([&] { return write_model_node(node); }, "node \"{}\"", node.name));
    }
    if (base != nullptr) detach_removed_nodes(*base);
}

void NodeTree::read_base_links(const SourceFile& base) {
    for (uint32_t node = 0; node < links_.size(); ++node) {
        if (!get_json(node).is_object()) get_json(node) = Json::object();
        for (const JsonView& child : base.get_entry("nodes", node)["children"].get_elements())
            set_parent(child.as_index("nodes"), node);
    }
}

void NodeTree::set_parent(uint32_t node, std::optional<uint32_t> parent) {
    if (links_[node].parent) --links_[*links_[node].parent].child_count;
    if (parent) ++links_[*parent].child_count;
    links_[node].parent = parent;
}

uint32_t NodeTree::add_node(const std::string& name, std::optional<uint32_t> parent, const source::Transform& rest) {
    Json json{{"name", name}};
    write_transform(rest, json);
    const uint32_t index = document_.add("nodes", std::move(json));
    links_.push_back({.root = parent ? links_[*parent].root : index});
    set_parent(index, parent);
    if (!parent) new_roots_.insert(index);
    return index;
}

uint32_t NodeTree::write_model_node(const source::Node& node) {
    const std::optional<uint32_t> parent = node.parent ? std::optional(layout_.nodes[*node.parent]) : std::nullopt;
    const SourceFile* original = output_.source_files.open(node.origin);
    if (original == nullptr) return add_node(node.name, parent, node.rest);

    const source::Node& baseline = original->get_node(node.origin);
    const uint32_t index = node.origin.index;
    const JsonView description = original->get_entry("nodes", index);
    if (original != output_.source_files.get_base() || links_[index].root) {
        const uint32_t copy = add_node(node.name, parent, node.rest);
        if (description["extras"]) get_json(copy)["extras"] = to_nlohmann_json(description["extras"]);
        return copy;
    }

    links_[index].root = parent ? links_[*parent].root : index;
    links_[index].is_reparented = parent != links_[index].parent;
    set_parent(index, parent);
    if (links_[index].is_reparented && !parent) new_roots_.insert(index);
    if (node.name != baseline.name) get_json(index)["name"] = node.name;
    const bool was_sheared =
        baseline.parent && original->get_model().nodes[*baseline.parent].kind == source::NodeKind::helper;
    const bool is_moved = node.rest.translation != baseline.rest.translation ||
                          node.rest.rotation != baseline.rest.rotation || node.rest.scale != baseline.rest.scale;
    if (is_moved || was_sheared || !has_valid_transform(description)) write_transform(node.rest, get_json(index));
    return index;
}

void NodeTree::detach_removed_nodes(const SourceFile& base) {
    const std::span node_mappings = base.get_node_mappings();
    for (uint32_t node = 0; node < node_mappings.size(); ++node) {
        if (!node_mappings[node].node || links_[node].root) continue;
        layout_.removed_nodes.insert(node);
        output_.removable["nodes"].insert(node);
        get_json(node) = Json::object();
        set_parent(node, std::nullopt);
    }
    for (uint32_t node = 0; node < node_mappings.size(); ++node) {
        if (links_[node].parent && layout_.removed_nodes.contains(*links_[node].parent)) set_parent(node, std::nullopt);
    }
}

void NodeTree::require_common_root(std::span<const uint32_t> joints) {
    for (const uint32_t joint : joints) {
        if (links_[joint].root != links_[joints[0]].root)
            roots_to_join_.insert({*links_[joint].root, *links_[joints[0]].root});
    }
}

/// The nodes that `scene` lists, each replaced by its root if it has a new parent.
std::vector<uint32_t> NodeTree::get_scene_roots(const Json& scene) const {
    std::vector<uint32_t> roots;
    std::set<uint32_t> listed_nodes;
    for (uint32_t node : get_index_list(scene, "nodes")) {
        if (node >= links_.size() || layout_.removed_nodes.contains(node)) continue;
        if (links_[node].is_reparented) {
            node = links_[node].root.value_or(node);
            // Only the root that `write_default_scene` adds can be above it.
            node = links_[node].parent.value_or(node);
        }
        if (listed_nodes.insert(node).second) roots.push_back(node);
    }
    return roots;
}

void NodeTree::write_default_scene(Json& scene) {
    std::set<uint32_t> unlisted_roots = new_roots_;
    // The reader shows every node of a file without a scene.
    for (uint32_t node = 0; !scene.contains("nodes") && node < links_.size(); ++node) {
        if (!links_[node].parent && !layout_.removed_nodes.contains(node)) unlisted_roots.insert(node);
    }
    std::vector<uint32_t> roots = get_scene_roots(scene);
    std::set<uint32_t> roots_outside_scene = roots_to_join_;
    for (const uint32_t root : roots) unlisted_roots.erase(root);
    roots.insert(roots.end(), unlisted_roots.begin(), unlisted_roots.end());
    for (const uint32_t root : roots) roots_outside_scene.erase(root);

    if (roots.empty() || (!roots_to_join_.empty() && roots_outside_scene.empty())) {
        const uint32_t common_root = add_node("Root", std::nullopt);
        for (const uint32_t root : roots) {
            if (links_[root].parent) continue;
            set_parent(root, common_root);
            links_[root].is_reparented = true;
        }
        std::erase_if(roots, [&](uint32_t root) { return links_[root].parent == common_root; });
        roots.push_back(common_root);
    }
    write_index_list("nodes", roots, scene);
    layout_.first_node = layout_.nodes.empty() ? roots.back() : layout_.nodes[0];
}

void NodeTree::write_children() {
    std::vector<std::vector<uint32_t>> children(links_.size());
    std::vector<bool> is_listed(links_.size());
    const auto list_child = [&](uint32_t child) {
        if (!is_listed[child]) children[*links_[child].parent].push_back(child);
        is_listed[child] = true;
    };
    // Children that stay keep their order.
    for (uint32_t node = 0; node < links_.size(); ++node) {
        for (const uint32_t child : get_index_list(get_json(node), "children")) {
            if (links_[child].parent == node) list_child(child);
        }
    }
    for (uint32_t node = 0; node < links_.size(); ++node) {
        if (links_[node].parent) list_child(node);
    }
    for (uint32_t node = 0; node < links_.size(); ++node) write_index_list("children", children[node], get_json(node));
}

void NodeTree::finish() {
    Json& root = document_.get_root();
    if (document_.get_count("scenes") == 0) root["scene"] = document_.add("scenes", Json::object());
    const auto default_scene = root.emplace("scene", 0).first->get<uint32_t>();
    write_default_scene(document_.at("scenes", default_scene));
    for (uint32_t index = 0; index < document_.get_count("scenes"); ++index) {
        Json& scene = document_.at("scenes", index);
        if (index != default_scene) write_index_list("nodes", get_scene_roots(scene), scene);
    }
    write_children();
}

}  // namespace kineo::formats::glb

#include "formats/gltf/write/skins.h"

namespace kineo::formats::glb {
namespace {

void erase_removed_joints(const std::set<uint32_t>& removed_nodes, Json& skin) {
    auto joints = get_index_list(skin, "joints");
    if (std::erase_if(joints, [&](uint32_t joint) { return removed_nodes.contains(joint); }) == 0) return;
    // A skin needs a joint, and an extension may still reference this skin.
    if (joints.empty()) joints.push_back(skin["joints"][0].get<uint32_t>());
    skin["joints"] = joints;
    skin.erase("inverseBindMatrices");
    skin.erase("skeleton");
}

}  // namespace

uint32_t add_skin(std::span<const source::Binding> bindings, const JsonView& original, const SceneLayout& layout,
                  NodeTree& tree, ExportContext& output) {
    // A skin lists a node only once, so a second binding to it gets a child as a proxy.
    std::set<uint32_t> listed;
    std::vector<uint32_t> joints;
    std::vector<glm::mat4> inverse_binds;
    for (const auto& [node, inverse_bind] : bindings) {
        const uint32_t joint = layout.nodes[node];
        joints.push_back(listed.insert(node).second ? joint
                                                    : tree.add_node(output.model.nodes[node].name + " binding", joint));
        inverse_binds.emplace_back(glm::dmat4x3(inverse_bind));
    }
    tree.require_common_root(joints);
    Json skin{{"joints", joints}, {"inverseBindMatrices", output.document.add_accessor(as_floats(inverse_binds), 16)}};
    if (original["name"].is_string()) skin["name"] = original["name"].as_string();
    if (original["extras"]) skin["extras"] = to_nlohmann_json(original["extras"]);
    return output.document.add("skins", std::move(skin));
}

void finish_skins(const SceneLayout& layout, NodeTree& tree, ExportContext& output) {
    Document& document = output.document;
    std::set<uint32_t> unused_skins;
    if (const auto found = output.removable.find("skins"); found != output.removable.end())
        unused_skins = found->second;
    for (uint32_t node = 0; node < document.get_count("nodes"); ++node) {
        if (const Json& skin = get_member(tree.get_json(node), "skin"); skin.is_number()) {
            unused_skins.erase(to_index(skin));
        }
    }

    std::set<uint32_t> unlisted_joints;
    for (size_t node = 0; node < layout.nodes.size(); ++node) {
        if (output.model.nodes[node].kind == source::NodeKind::joint) unlisted_joints.insert(layout.nodes[node]);
    }
    for (uint32_t index = 0; index < document.get_count("skins"); ++index) {
        Json& skin = document.at("skins", index);
        erase_removed_joints(layout.removed_nodes, skin);
        if (unused_skins.contains(index)) continue;
        for (const uint32_t joint : get_index_list(skin, "joints")) unlisted_joints.erase(joint);
    }
    if (unlisted_joints.empty()) return;
    const std::vector<uint32_t> joints(unlisted_joints.begin(), unlisted_joints.end());
    tree.require_common_root(joints);
    document.add("skins", {{"joints", joints}});
}

}  // namespace kineo::formats::glb

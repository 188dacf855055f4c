#include "formats/gltf/vrm.h"

#include <algorithm>

#include "formats/gltf/write/sections.h"

namespace kineo::formats::glb {
namespace {

/// By VRM 1.0 bone name, the bone's new node in the document, or none if the bone was removed.
using BoneChanges = std::map<std::string, std::optional<uint32_t>>;

BoneChanges find_bone_changes(const source::Model& model, const source::Model& original, const SceneLayout& layout) {
    BoneChanges changes;
    for (const auto& [name, node] : original.humanoid_joints) changes[name] = std::nullopt;
    for (const auto& [name, node] : model.humanoid_joints) {
        changes[name] = layout.nodes[node];
        const auto baseline = original.humanoid_joints.find(name);
        if (baseline != original.humanoid_joints.end() &&
            original.nodes[baseline->second].source_index == layout.nodes[node]) {
            changes.erase(name);
        }
    }
    return changes;
}

void update_vrm1_bones(const BoneChanges& changes, Json& extension) {
    for (const auto& [name, node] : changes) {
        Json& bones = extension["humanoid"]["humanBones"];
        if (node) {
            bones[name]["node"] = *node;
        } else if (bones.contains(name)) {
            bones.erase(name);
        }
    }
}

void update_vrm0_bones(const BoneChanges& changes, Json& extension) {
    for (const auto& [vrm1_name, node] : changes) {
        Json& bones = extension["humanoid"]["humanBones"];
        const std::string name = gltf::to_vrm0_bone_name(vrm1_name);
        const auto bone = std::find_if(bones.begin(), bones.end(),
                                       [&](const Json& entry) { return get_member(entry, "bone") == name; });
        if (bone == bones.end()) {
            if (node) bones.push_back({{"bone", name}, {"node", *node}});
        } else if (node) {
            (*bone)["node"] = *node;
        } else {
            bones.erase(bone);
        }
    }
}

/// VRM 0.x has an entry in `materialProperties` for each material, by position.
void list_new_vrm0_materials(Document& document, Json& extension) {
    if (!get_member(extension, "materialProperties").is_array()) return;
    Json& properties = extension["materialProperties"];
    for (auto index = static_cast<uint32_t>(properties.size()); index < document.get_count("materials"); ++index) {
        Json entry{{"name", document.at("materials", index).value("name", "")},
                   {"shader", "VRM_USE_GLTFSHADER"},
                   {"renderQueue", -1}};
        for (const char* key : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"}) {
            entry[key] = Json::object();
        }
        properties.push_back(std::move(entry));
    }
}

}  // namespace

void update_vrm(const SceneLayout& layout, ExportContext& output) {
    const SourceFile* base = output.source_files.get_base();
    if (base == nullptr) return;
    const BoneChanges changes = find_bone_changes(output.model, base->get_model(), layout);
    Json& root = output.document.get_root();
    for (const char* name : gltf::vrm1_extensions) {
        if (has_extension(root, name)) update_vrm1_bones(changes, root["extensions"][name]);
    }
    if (!has_extension(root, gltf::vrm0_extension)) return;
    Json& extension = root["extensions"][gltf::vrm0_extension];
    update_vrm0_bones(changes, extension);
    if (output.document.get_count("materials") > base->get_model().materials.size())
        list_new_vrm0_materials(output.document, extension);
}

}  // namespace kineo::formats::glb

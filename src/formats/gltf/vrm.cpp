#include "formats/gltf/vrm.h"

namespace kineo::formats::gltf {
namespace {

using ThumbSuffixes = std::array<std::string_view, 2>;
constexpr ThumbSuffixes vrm0_thumb_suffixes{"ThumbProximal", "ThumbIntermediate"};
constexpr ThumbSuffixes vrm1_thumb_suffixes{"ThumbMetacarpal", "ThumbProximal"};

std::string replace_thumb_suffix(std::string_view name, const ThumbSuffixes& from, const ThumbSuffixes& to) {
    for (size_t index = 0; index < from.size(); ++index) {
        if (name.ends_with(from[index]))
            return std::string(name.substr(0, name.size() - from[index].size())).append(to[index]);
    }
    return std::string(name);
}

}  // namespace

std::string to_vrm1_bone_name(std::string_view name) {
    return replace_thumb_suffix(name, vrm0_thumb_suffixes, vrm1_thumb_suffixes);
}

std::string to_vrm0_bone_name(std::string_view name) {
    return replace_thumb_suffix(name, vrm1_thumb_suffixes, vrm0_thumb_suffixes);
}

void read_humanoid_joints(const Document& document, std::span<const NodeMapping> node_mappings, source::Model& model) {
    const auto add_joint = [&](std::string_view name, const Json& bone) {
        const double index = bone["node"].is_number() ? bone["node"].as_number() : -1;
        if (name.empty() || index < 0 || index >= static_cast<double>(node_mappings.size())) return;
        if (const auto node = node_mappings[static_cast<size_t>(index)].node)
            model.humanoid_joints.emplace(name, *node);
    };
    const auto get_bones = [&](const char* extension) {
        return document["extensions"][extension]["humanoid"]["humanBones"];
    };
    for (const char* extension : vrm1_extensions) {
        for (const auto& [name, bone] : get_bones(extension).get_sorted_members()) add_joint(name, bone);
    }
    if (!model.humanoid_joints.empty() || !get_bones(vrm0_extension).is_array()) return;
    for (const Json& bone : get_bones(vrm0_extension).get_elements())
        add_joint(to_vrm1_bone_name(bone["bone"].as_string_or_empty()), bone);
}

}  // namespace kineo::formats::gltf

#include "formats/gltf/write/references.h"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>

#include "kineo/support/text.h"

namespace kineo::formats::glb {
namespace {

struct ReferencedArray {
    const char* name;
    /// Where its indices occur: paths from the root, separated by spaces, in which `*` is any element or member.
    std::string_view paths;
    /// Whether an entry is part of the model even if nothing references it.
    bool is_standalone = false;
};

/// An array comes before those that it references.
constexpr std::array referenced_arrays{
    ReferencedArray{"skins", "nodes/*/skin"},
    ReferencedArray{
        "nodes",
        "nodes/*/children/* scenes/*/nodes/* skins/*/joints/* skins/*/skeleton animations/*/channels/*/target/node",
        true},
    ReferencedArray{"meshes", "nodes/*/mesh"},
    ReferencedArray{"materials", "meshes/*/primitives/*/material", true},
    ReferencedArray{"textures",
                    "materials/*/pbrMetallicRoughness/*/index materials/*/*/index materials/*/extensions/*/*/index"},
    ReferencedArray{"images", "textures/*/source textures/*/extensions/*/source"},
    ReferencedArray{"samplers", "textures/*/sampler"},
    ReferencedArray{
        "accessors",
        "meshes/*/primitives/*/attributes/* meshes/*/primitives/*/indices meshes/*/primitives/*/targets/*/* "
        "skins/*/inverseBindMatrices animations/*/samplers/*/input animations/*/samplers/*/output "
        "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*"},
    ReferencedArray{"bufferViews",
                    "accessors/*/bufferView accessors/*/sparse/*/bufferView images/*/bufferView "
                    "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView"},
};

void collect_numbers(Json& json, std::string_view path, std::vector<Json*>& numbers) {
    if (path.empty()) {
        if (json.is_number()) numbers.push_back(&json);
        return;
    }
    const std::string_view key = path.substr(0, path.find('/'));
    const std::string_view remaining_path = path.substr(std::min(key.size() + 1, path.size()));
    if (key != "*") {
        if (const auto member = json.find(key); member != json.end()) collect_numbers(*member, remaining_path, numbers);
    } else if (json.is_structured()) {
        for (Json& child : json) collect_numbers(child, remaining_path, numbers);
    }
}

/// The references to `array` that are in range.
std::vector<Json*> find_references(const ReferencedArray& array, Json& root) {
    std::vector<Json*> references;
    if (!root.contains(array.name) || !root[array.name].is_array()) return references;
    for (const auto path : std::views::split(array.paths, ' '))
        collect_numbers(root, std::string_view(path), references);
    const auto count = static_cast<double>(root[array.name].size());
    std::erase_if(references,
                  [&](const Json* index) { return index->get<double>() < 0 || index->get<double>() >= count; });
    return references;
}

/// Adds each integer in `json` to `integers`, those in JSON pointers too.
void collect_integers(const Json& json, std::set<uint64_t>& integers) {
    if (json.is_structured()) {
        for (const Json& child : json) collect_integers(child, integers);
    } else if (json.is_number_integer()) {
        integers.insert(json.get<uint64_t>());
    } else if (json.is_string() && json.get_ref<const std::string&>().starts_with('/')) {
        for (const auto token : std::views::split(json.get_ref<const std::string&>(), '/')) {
            if (const auto integer = parse_number<uint64_t>(std::string_view(token))) integers.insert(*integer);
        }
    }
}

using MemberVisitor = std::function<void(std::string_view key, const Json& value)>;

/// Calls `visit` for each `extensions` and `extras` member in `json` that is not itself inside extras.
void visit_extensions_and_extras(const Json& json, const MemberVisitor& visit) {
    if (json.is_array()) {
        for (const Json& element : json) visit_extensions_and_extras(element, visit);
    } else if (json.is_object()) {
        for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
            if (key == "extensions" || key == "extras") visit(key, value);
            if (key != "extras") visit_extensions_and_extras(value, visit);
        }
    }
}

void compact_array(const ReferencedArray& array, std::set<uint32_t> removed, const std::set<uint64_t>& pinned_indices,
                   Json& root) {
    Json& entries = root[array.name];
    if (const auto first_out_of_range = pinned_indices.lower_bound(entries.size());
        first_out_of_range != pinned_indices.begin()) {
        removed.erase(removed.begin(), removed.upper_bound(static_cast<uint32_t>(*std::prev(first_out_of_range))));
    }
    const std::vector<Json*> references = find_references(array, root);
    for (const Json* reference : references) removed.erase(reference->get<uint32_t>());
    if (removed.empty()) return;

    std::vector<uint32_t> new_indices(entries.size());
    uint32_t remaining_count = 0;
    for (uint32_t index = 0; index < new_indices.size(); ++index) {
        if (!removed.contains(index)) new_indices[index] = remaining_count++;
    }
    for (Json* reference : references) *reference = new_indices[reference->get<uint32_t>()];
    Json remaining_entries;
    for (uint32_t index = 0; index < new_indices.size(); ++index) {
        if (!removed.contains(index)) remaining_entries.push_back(std::move(entries[index]));
    }
    entries = std::move(remaining_entries);
    if (remaining_count == 0) root.erase(array.name);
}

}  // namespace

RemovableEntries find_removable_entries(Json& root) {
    RemovableEntries removable;
    for (const ReferencedArray& array : referenced_arrays) {
        if (array.is_standalone) continue;
        for (const Json* reference : find_references(array, root))
            removable[array.name].insert(reference->get<uint32_t>());
    }
    return removable;
}

void remove_unreferenced_entries(const RemovableEntries& removable, Json& root) {
    if (removable.empty()) return;
    std::set<uint64_t> pinned_indices;
    visit_extensions_and_extras(root,
                                [&](std::string_view, const Json& value) { collect_integers(value, pinned_indices); });
    for (const ReferencedArray& array : referenced_arrays) {
        if (const auto found = removable.find(array.name); found != removable.end())
            compact_array(array, found->second, pinned_indices, root);
    }
}

ExtensionNames find_extension_names(const Json& root) {
    ExtensionNames names;
    visit_extensions_and_extras(root, [&](std::string_view key, const Json& value) {
        if (key != "extensions" || !value.is_object()) return;
        for (const auto& member : value.get_ref<const Json::object_t&>()) names.insert(member.first);
    });
    return names;
}

void declare_extensions(const ExtensionNames& original_names, Json& root) {
    const ExtensionNames present_names = find_extension_names(root);
    const auto update_list = [&](const char* key, std::vector<std::string> names) {
        if (root.contains(key)) {
            const auto declared = root[key].get<std::vector<std::string>>();
            names.insert(names.begin(), declared.begin(), declared.end());
        }
        ExtensionNames listed_names;
        std::erase_if(names, [&](const std::string& name) {
            return (original_names.contains(name) && !present_names.contains(name)) ||
                   !listed_names.insert(name).second;
        });
        root.erase(key);
        if (!names.empty()) root[key] = names;
        return names;
    };
    std::vector<std::string> used_names = update_list("extensionsRequired", {});
    used_names.insert(used_names.end(), present_names.begin(), present_names.end());
    update_list("extensionsUsed", std::move(used_names));
}

}  // namespace kineo::formats::glb

#include "formats/gltf/write/source_file.h"

#include "formats/gltf/retained_file.h"
#include "support/checks.h"

namespace kineo::formats::glb {
namespace {

Neighbours make_retained_file_resolver(const source::RetainedFile& file) {
    return [&file](std::string_view path) -> Result<std::vector<std::byte>> {
        const auto found = file.external_files.find(path);
        if (found == file.external_files.end())
            return format_error(ErrorCode::not_found, "\"{}\" was not found when the model was read", path);
        return found->second;
    };
}

bool is_invalid_member(std::string_view key, const Json& value) {
    if (value.is_number()) {
        const bool may_be_negative = key == "scale" || key == "xmag" || key == "ymag";
        return (value.get<double>() == -1 && !may_be_negative) || (value.get<double>() == 0 && key == "byteStride") ||
               key == "name" || key == "extensions";
    }
    if (key == "name") return !value.is_string();
    if (key == "extensions") return !value.is_object();
    if (key.ends_with("Texture")) return !get_member(value, "index").is_number() || value["index"] == -1;
    return value.is_null() || (value.is_array() && value.empty());
}

void remove_invalid_members(Json& json) {
    if (json.is_array()) {
        for (Json& element : json) remove_invalid_members(element);
    } else if (json.is_object()) {
        auto& members = json.get_ref<Json::object_t&>();
        std::erase_if(members, [](const auto& member) {
            return member.first != "extras" && is_invalid_member(member.first, member.second);
        });
        for (auto& [key, value] : members) {
            if (key != "extras" && key != "extensions") remove_invalid_members(value);
        }
    }
}

}  // namespace

SourceFile::SourceFile(const source::RetainedFile& file)
    : file_(file),
      file_resolver_(make_retained_file_resolver(file)),
      document_(gltf::parse_container(file.bytes), file_resolver_),
      mapped_model_(gltf::read_model(document_)) {
    document_.reset_budgets();
    for (size_t index = 0; index < mapped_model_.model.textures.size(); ++index) {
        texture_indices_by_image_[mapped_model_.model.textures[index].origin.index] = index;
    }
}

Json SourceFile::copy_entry(const char* array, size_t index) const {
    return copy_sanitized(get_entry(array, index));
}

const source::Node& SourceFile::get_node(const source::Origin& origin) const {
    const bool exists =
        origin.index < mapped_model_.node_mappings.size() && mapped_model_.node_mappings[origin.index].node;
    if (!exists) throw_error("origin.index is {}, and no node was read from nodes[{}]", origin.index, origin.index);
    return mapped_model_.model.nodes[*mapped_model_.node_mappings[origin.index].node];
}

std::span<const source::MeshInstance> SourceFile::get_instances(const source::Origin& origin) const {
    const bool exists = origin.index < mapped_model_.node_mappings.size() &&
                        mapped_model_.node_mappings[origin.index].instance_count > 0;
    if (!exists) throw_error("origin.index is {}, and no mesh was read from nodes[{}]", origin.index, origin.index);
    const gltf::NodeMapping& node_mapping = mapped_model_.node_mappings[origin.index];
    return std::span(mapped_model_.model.instances).subspan(node_mapping.first_instance, node_mapping.instance_count);
}

const source::Texture& SourceFile::get_texture(const source::Origin& origin) const {
    const auto found = texture_indices_by_image_.find(origin.index);
    if (found == texture_indices_by_image_.end()) {
        throw_error("origin.index is {}, and no texture was read from images[{}]", origin.index, origin.index);
    }
    return mapped_model_.model.textures[found->second];
}

const source::Clip& SourceFile::get_clip(const source::Origin& origin) const {
    check_index(origin.index, mapped_model_.model.clips.size(), "original animation");
    return mapped_model_.model.clips[origin.index];
}

SourceFiles::SourceFiles(const source::Model& model) {
    base_ = open({.file = model.retained_file});
}

SourceFile* SourceFiles::find_base(const source::Origin& origin) const {
    return base_ != nullptr && base_->is_file_of(origin) ? base_ : nullptr;
}

SourceFile* SourceFiles::open(const source::Origin& origin) {
    if (!origin.file) return nullptr;
    SourceFile*& original = by_file_[origin.file.get()];
    if (original == nullptr) original = &opened_.emplace_back(*origin.file);
    return original;
}

Json copy_sanitized(const JsonView& object) {
    Json copy = object.is_object() ? to_nlohmann_json(object) : Json::object();
    remove_invalid_members(copy);
    return copy;
}

}  // namespace kineo::formats::glb

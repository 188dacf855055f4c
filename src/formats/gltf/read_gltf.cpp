#include <algorithm>
#include <array>
#include <set>

#include "formats/gltf/animations.h"
#include "formats/gltf/instances.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/read_model.h"
#include "formats/gltf/retained_file.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/visibility.h"
#include "formats/gltf/vrm.h"
#include "kineo/formats/gltf.h"

namespace kineo::formats {
namespace gltf {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
     "KHR_draco_mesh_compression", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
     "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_node_visibility",
     "KHR_texture_basisu", "KHR_texture_transform", "VRM", "VRMC_vrm", "VRMC_vrm_animation"});

/// An extension's name is a vendor prefix and a subject. These subjects affect neither geometry nor animation.
bool is_appearance_extension(std::string_view extension) {
    constexpr auto subjects = std::to_array<std::string_view>(
        {"audio", "blend", "interactivity", "light", "material", "node_constraint", "node_hoverability",
         "node_selectability", "springBone", "technique", "texture", "xmp"});
    const std::string_view subject = extension.substr(extension.find('_') + 1);
    return std::ranges::any_of(subjects, [&](std::string_view start) { return subject.starts_with(start); });
}

void check_version(const Document& document) {
    // The first drafts had no version, and kept their objects by name.
    if (!document["accessors"].get_sorted_members().empty()) throw_unsupported_version("1.0");
    if (!document["asset"]) throw_error("this is not a glTF file: the JSON has no \"asset\"");
    const std::string_view version = document["asset"]["version"].as_string_or_empty();
    if (!version.empty() && version != "2" && !version.starts_with("2.")) throw_unsupported_version(version);
}

void check_extensions(const Document& document, source::Model& model) {
    for (const Json& required : document["extensionsRequired"].get_elements()) {
        const std::string_view name = required.as_string();
        if (std::ranges::contains(known_extensions, name)) continue;
        if (!is_appearance_extension(name))
            required.throw_error(ErrorCode::unsupported, "the extension {:.64} is not supported", name);
        model.warnings.push_back(
            fmt::format("the extension {:.64} is not supported, so the model may look different", name));
    }
}

/// Requests the image files that no texture of `model` was read from, such as a clearcoat map.
void request_unread_images(Document& document, const source::Model& model) {
    if (!document["images"].is_array()) return;
    std::set<size_t> read_indices;
    for (const source::Texture& texture : model.textures) read_indices.insert(texture.origin.index);
    for (size_t index = 0; index < document["images"].size(); ++index) {
        const Json uri = document["images"].at(index)["uri"];
        if (!read_indices.contains(index) && !get_uri_file_name(uri.as_string_or_empty()).empty())
            std::ignore = document.read(uri);
    }
}

source::Model read_and_retain(Bytes bytes, const Neighbours& file_resolver) {
    const auto file = std::make_shared<source::RetainedFile>();
    const Neighbours recording_resolver = [&](std::string_view path) {
        Result<std::vector<std::byte>> contents = file_resolver(path);
        if (contents) file->external_files.try_emplace(std::string(path), *contents);
        return contents;
    };
    Document document(parse_container(bytes), file_resolver ? recording_resolver : file_resolver);
    source::Model model = read_model(document).model;
    document.request_unread_buffers();
    request_unread_images(document, model);
    file->bytes.assign(bytes.begin(), bytes.end());
    for (const Json& animation : document["animations"].get_elements()) {
        file->animation_extras.push_back(animation["extras"].to_text());
    }

    model.retained_file = file;
    for (source::Node& node : model.nodes) {
        if (node.source_index) node.origin.file = file;
    }
    for (source::MeshInstance& instance : model.instances) instance.origin.file = file;
    for (source::Texture& texture : model.textures) texture.origin.file = file;
    for (source::Clip& clip : model.clips) clip.origin.file = file;
    return model;
}

}  // namespace

MappedModel read_model(Document& document) {
    source::Model model;
    check_version(document);
    check_extensions(document, model);
    std::vector<NodeMapping> node_mappings = read_nodes(document, model);
    read_materials(document, model);
    read_instances(document, node_mappings, model);
    const std::vector<VisibilityCurves> visibility = read_animations(document, node_mappings, model);
    read_visibility(document, node_mappings, visibility, model);
    read_humanoid_joints(document, node_mappings, model);
    value_or_throw(source::validate(model));
    return {std::move(model), std::move(node_mappings)};
}

}  // namespace gltf

Result<source::Model> read_gltf(std::span<const std::byte> bytes, const Neighbours& file_resolver) {
    return catch_to_result([&] { return gltf::read_and_retain(bytes, file_resolver); });
}

Result<source::Model> read_gltf_for_playback(std::span<const std::byte> bytes, const Neighbours& file_resolver) {
    return catch_to_result([&] {
        gltf::Document document(gltf::parse_container(bytes), file_resolver);
        return gltf::read_model(document).model;
    });
}

}  // namespace kineo::formats

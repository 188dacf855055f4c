#include "formats/gltf/geometry/meshopt.h"
#include "formats/gltf/write/sections.h"
#include "kineo/formats/glb_writer.h"
#include "support/error.h"

namespace kineo::formats {
namespace glb {
namespace {

/// Throws, with the JSON path, for a value of the wrong type among those that the writer edits and the reader may skip.
void check_edited_types(const gltf::Document& file) {
    const auto check_object = [](const JsonView& value) {
        if (value && !value.is_object()) value.throw_unexpected("an object");
    };
    check_object(file["asset"]);
    for (const char* array : {"scenes", "skins", "materials", "textures", "images"}) {
        for (const JsonView& entry : file[array].get_elements()) check_object(entry);
    }
    for (const JsonView& name : file["extensionsUsed"].get_elements()) std::ignore = name.as_string();
}

/// Starts the document as a copy of `base` with one buffer, and with its buffer views decompressed.
void copy_base_file(SourceFile& base, ExportContext& output) {
    gltf::Document& file = base.get_document();
    check_edited_types(file);
    Json& root = output.document.get_root();
    root = copy_sanitized(file.get_root());
    output.removable = find_removable_entries(root);
    output.base_target_morphs = find_target_morphs(base.get_model());
    for (const char* array : {"animations", "bufferViews", "buffers"}) root.erase(array);

    const auto erase_compression = [](Json object) {
        for (const char* extension : gltf::meshopt_extensions) erase_extension(object, extension);
        return object;
    };
    Json buffer = erase_compression(base.copy_entry("buffers", 0));
    buffer.erase("uri");
    output.document.add("buffers", std::move(buffer));
    for (uint32_t index = 0; index < file["bufferViews"].size(); ++index) {
        output.document.add_borrowed_view(erase_compression(base.copy_entry("bufferViews", index)),
                                          file.read_view(index));
    }
}

/// The output has meshes or textures of every file that was opened, so it carries each one's notice.
void merge_copyrights(ExportContext& output) {
    std::string merged;
    for (const SourceFile& original : output.source_files.get_opened()) {
        const std::string_view notice = original.get_root()["asset"]["copyright"].as_string_or_empty();
        if (!merged.contains(notice)) merged.append(merged.empty() ? "" : "; ").append(notice);
    }
    if (!merged.empty()) output.document.get_root()["asset"]["copyright"] = merged;
}

std::vector<std::byte> write_model(const source::Model& model) {
    ExportContext output{model};
    ExtensionNames original_extensions;
    if (SourceFile* base = output.source_files.get_base()) {
        copy_base_file(*base, output);
        original_extensions = find_extension_names(to_nlohmann_json(base->get_root()));
    }
    add_materials(output);
    const SceneLayout layout = add_scene(output);
    add_animations(layout, output);
    update_vrm(layout, output);
    merge_copyrights(output);
    remove_unreferenced_entries(output.removable, output.document.get_root());
    declare_extensions(original_extensions, output.document.get_root());
    return std::move(output.document).to_glb();
}

}  // namespace
}  // namespace glb

Result<std::vector<std::byte>> write_glb(const source::Model& model) {
    return catch_to_result([&] {
        value_or_throw(source::validate(model));
        try {
            return glb::write_model(model);
        } catch (const glb::Json::exception& error) {
            // The reader checks only the JSON that it uses.
            throw_error("the glTF file that the model was read from has a value of the wrong type: {}", error.what());
        }
    });
}

}  // namespace kineo::formats

#include "kineo/load/character.h"

#include "cook/root_motion/extractor.h"
#include "cook/root_motion/wrap_inference.h"
#include "kineo/core/limits.h"
#include "kineo/formats/fbx.h"
#include "kineo/formats/gltf.h"
#include "kineo/formats/image.h"
#include "kineo/load/asset_kind.h"
#include "load/archive_file.h"
#include "load/clip_filter.h"
#include "load/file_context.h"
#include "load/unity_import_settings.h"

namespace kineo {
namespace {

/// A model for editing may be exported, so it retains a copy of its glTF file. A model for playback does not.
enum class ModelPurpose : uint8_t { editing, playback };

source::Model read_model_bytes(std::span<const std::byte> bytes, const formats::Neighbours& file_resolver,
                               bool needs_pixels, ModelPurpose purpose) {
    if (formats::is_fbx(bytes))
        return value_or_throw(formats::read_fbx(bytes, file_resolver, {.pack_maps = needs_pixels}));
    if (formats::is_gltf(bytes)) {
        return value_or_throw(purpose == ModelPurpose::editing ? formats::read_gltf(bytes, file_resolver)
                                                               : formats::read_gltf_for_playback(bytes, file_resolver));
    }
    if (is_archive(bytes))
        throw_error(ErrorCode::unsupported, "a .kineo file is already cooked; expected the glTF or FBX source file");
    throw_unknown_format(bytes, "a glTF or FBX file");
}

void resolve_root_motion_and_wrap(RootMotionMode mode, source::Model& model) {
    if (model.clips.empty()) return;
    const cooking::RigMetrics rig(model, {});
    for (source::Clip& clip : model.clips) {
        cooking::apply_root_motion_mode(rig, mode, clip);
        if (!clip.has_explicit_wrap) clip.wrap = cooking::infer_wrap(rig, clip);
    }
}

void decode_textures(source::Model& model) {
    size_t decoded_bytes = 0;
    for (source::Texture& texture : model.textures) {
        if (texture.file.empty()) continue;
        Result<Image> image =
            decoded_bytes < limits::max_decoded_bytes
                ? formats::read_image(texture.file)
                : format_error(ErrorCode::limit_exceeded, "the preceding textures reach the limit of {} decoded bytes",
                               limits::max_decoded_bytes);
        if (!image) {
            model.warnings.push_back(
                fmt::format("texture \"{}\" is not rendered: {}", texture.name, image.error().message));
            continue;
        }
        decoded_bytes += std::span(image->pixels).size_bytes();
        texture.image = std::move(*image);
    }
}

/// `edit_model` changes the model after it is read, and before its clips are selected.
template <class EditModel>
Result<source::Model> load_edited_model(std::span<const std::byte> bytes, const LoadOptions& options,
                                        const formats::Neighbours& file_resolver, ModelPurpose purpose,
                                        const EditModel& edit_model) {
    return catch_to_result([&] {
        source::Model model = read_model_bytes(bytes, file_resolver, options.textures, purpose);
        edit_model(model);
        if (options.clips) filter_clips(*options.clips, model);
        const RootMotionMode default_mode =
            purpose == ModelPurpose::editing ? RootMotionMode::keep : RootMotionMode::automatic;
        resolve_root_motion_and_wrap(options.root_motion_mode.value_or(default_mode), model);
        if (options.textures) decode_textures(model);
        return model;
    });
}

Result<source::Model> load_model_with_meta(const std::filesystem::path& path, const LoadOptions& options,
                                           ModelPurpose purpose) {
    const auto load_bytes = [&](auto& bytes, const auto& file_resolver) {
        const auto edit_model = [&](source::Model& model) {
            apply_unity_meta_file(path, bytes, options.on_read, model);
        };
        return load_edited_model(bytes, options, file_resolver, purpose, edit_model);
    };
    return load_from_file(path, load_bytes, options.on_read);
}

}  // namespace

Result<source::Model> load_model(std::span<const std::byte> bytes, const LoadOptions& options,
                                 const formats::Neighbours& file_resolver) {
    return load_edited_model(bytes, options, file_resolver, ModelPurpose::editing, [](source::Model&) {});
}

Result<source::Model> load_model(const std::filesystem::path& path, const LoadOptions& options) {
    return load_model_with_meta(path, options, ModelPurpose::editing);
}

Result<Character> load_character(std::span<const std::byte> bytes, const LoadOptions& options,
                                 const formats::Neighbours& file_resolver) {
    if (is_archive(bytes)) return load_cooked_character(copy_to_archive_bytes(bytes), options.textures);
    return load_edited_model(bytes, options, file_resolver, ModelPurpose::playback, [](source::Model&) {})
        .and_then([&](const source::Model& model) { return cook(model, options.cook); });
}

Result<Character> load_character(const std::filesystem::path& path, const LoadOptions& options) {
    if (is_archive_file(path)) {
        const auto open_bytes = [&](const ArchiveBytes& bytes) {
            return load_cooked_character(bytes, options.textures);
        };
        return load_from_archive_file(path, open_bytes, options.on_read);
    }
    // The file's bytes are freed before cooking begins.
    return load_model_with_meta(path, options, ModelPurpose::playback).and_then([&](const source::Model& model) {
        return add_path_to_error(path, cook(model, options.cook));
    });
}

}  // namespace kineo

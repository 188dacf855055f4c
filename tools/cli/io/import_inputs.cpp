#include "import_inputs.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include "kineo/load/asset_kind.h"
#include "kineo/load/import.h"
#include "kineo/load/input_files.h"
#include "kineo/support/exception.h"
#include "kineo/support/text.h"

namespace kineo::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view glb_restriction = "a .glb holds only a character and its clips";

bool is_directory_path(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// Checks a file that the user named, and returns whether it is sprites and nothing else.
bool is_named_sprite_file(const fs::path& path, bool is_cooking) {
    const AssetKind kind = value_or_throw(detect_asset_kind(path));
    if (!is_cooking && kind != AssetKind::model) {
        throw ErrorException(
            {fmt::format("{}: {}; write a .kineo file", path.string(), glb_restriction), ErrorCode::invalid_argument});
    }
    return kind == AssetKind::sprites && !is_archive_file(path);
}

/// Whether a file in a directory is a controller, an effect or a .kineo file.
bool is_single_part(const fs::path& path) {
    if (is_hidden_path(path) || is_directory_path(path) || path.string().ends_with('~')) return false;
    const Result<AssetKind> kind = detect_asset_kind(path);
    return kind && (*kind == AssetKind::controller || *kind == AssetKind::effect || is_archive_file(path));
}

}  // namespace

Result<ImportInputs> ImportInputs::find(std::span<const fs::path> arguments, const fs::path& output, bool is_cooking) {
    return catch_to_result([&] {
        ImportInputs inputs;
        std::vector<fs::path> named_parts;
        for (const fs::path& argument : collapse_directory_globs(arguments)) {
            if (is_directory_path(argument)) {
                inputs.add_directory(argument, output, is_cooking);
            } else if (is_named_sprite_file(argument, is_cooking)) {
                inputs.sprites_.push_back({argument});
            } else {
                named_parts.push_back(argument);
            }
        }
        for (const fs::path& path : named_parts) value_or_throw(add_import_part(path, inputs.parts_));
        for (const fs::path& path : inputs.select_found_parts(output, named_parts)) {
            value_or_throw(add_import_part(path, inputs.parts_));
        }
        if (inputs.parts_.sprites) inputs.sprites_.push_back({*inputs.parts_.sprites});
        return inputs;
    });
}

void ImportInputs::add_directory(const fs::path& directory, const fs::path& output, bool is_cooking) {
    FileListing listing = value_or_throw(list_input_files({&directory, 1}, output));
    const std::vector<InputFile> models = select_model_files(listing);
    if (!models.empty()) parts_.models.push_back(directory);
    directory_models_.insert(directory_models_.end(), models.begin(), models.end());

    const size_t initial_count = found_parts_.size() + sprites_.size();
    const FileListing found = value_or_throw(select_sprite_inputs(std::move(listing), output));
    const auto add_usable_file = [&](const fs::path& path, bool is_part) {
        if (!is_cooking) {
            skipped_.push_back({path, std::string(glb_restriction)});
        } else if (is_part) {
            found_parts_.push_back(path);
        } else {
            sprites_.push_back({path, true});
        }
    };
    for (const InputFile& file : found.files) {
        add_usable_file(file.path, !has_image_extension(file.path) && is_single_part(file.path));
    }
    for (const SkippedFile& file : found.skipped) {
        if (is_single_part(file.path)) {
            add_usable_file(file.path, true);
        } else {
            skipped_.push_back(file);
        }
    }
    if (models.empty() && found_parts_.size() + sprites_.size() == initial_count) {
        throw ErrorException(
            {fmt::format("{}: the directory has no file that {} can hold", directory.string(), output.string()),
             ErrorCode::not_found});
    }
}

std::vector<InputFile> ImportInputs::get_model_files() const {
    std::vector<InputFile> files;
    for (const fs::path& path : parts_.models) {
        if (!is_directory_path(path)) files.push_back({path});
    }
    files.insert(files.end(), directory_models_.begin(), directory_models_.end());
    return files;
}

std::vector<fs::path> ImportInputs::select_found_parts(const fs::path& output, std::span<const fs::path> named_parts) {
    std::vector<fs::path> selected_parts;
    std::map<AssetKind, std::vector<fs::path>> paths_by_kind;
    for (const fs::path& path : found_parts_) {
        if (std::error_code ignored; fs::equivalent(path, output, ignored)) {
            skipped_.push_back({path, "the file is the output of a previous run"});
        } else if (is_archive_file(path) && !parts_.models.empty()) {
            skipped_.push_back({path, "the file is already cooked"});
        } else if (!std::ranges::contains(named_parts, normalize_path(path), normalize_path)) {
            paths_by_kind[value_or_throw(detect_asset_kind(path))].push_back(path);
        }
    }
    for (const auto& [kind, paths] : paths_by_kind) {
        const bool is_named =
            (kind == AssetKind::controller && parts_.controller) || (kind == AssetKind::effect && parts_.effect);
        if (paths.size() == 1 && !is_named) {
            selected_parts.push_back(paths.front());
            continue;
        }
        for (const fs::path& path : paths) {
            skipped_.push_back(
                {path, "several files have this kind, and a .kineo file holds only one; name the file to cook"});
        }
    }
    return selected_parts;
}

void ImportInputs::add_dependency(const fs::path& path) {
    dependencies_.insert(normalize_path(path));
    dependency_directories_.insert(normalize_path(path).parent_path());
}

bool ImportInputs::is_texture(const fs::path& path) const {
    if (parts_.models.empty() || !has_image_extension(path) || has_file_extension(path, ".gif")) return false;
    const fs::path directory = normalize_path(path).parent_path();
    const std::string name = to_lower_case(directory.filename().string());
    return dependency_directories_.contains(directory) || name.starts_with("texture") || name.starts_with("material");
}

std::vector<InputFile> ImportInputs::select_sprites() {
    std::vector<InputFile> selected;
    std::set<fs::path> selected_paths;
    for (const InputFile& file : sprites_) {
        if (file.is_from_directory && is_texture(file.path)) {
            skipped_.push_back({file.path,
                                "the image is among a model's files, and no model uses the image; name the file to "
                                "cook it as sprites"});
        } else if (selected_paths.insert(normalize_path(file.path)).second) {
            selected.push_back(file);
        }
    }
    return selected;
}

std::vector<SkippedFile> ImportInputs::get_skipped_files() const {
    std::vector<SkippedFile> files = skipped_;
    std::erase_if(files, [&](const SkippedFile& file) { return dependencies_.contains(normalize_path(file.path)); });
    return files;
}

}  // namespace kineo::cli

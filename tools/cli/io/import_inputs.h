#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "import_parts.h"
#include "kineo/load/sprite_inputs.h"

namespace kineo::cli {

/// The arguments of `kineo import`, with each directory expanded. A file that is named and cannot be used is an error;
/// one that is found in a directory is skipped.
class ImportInputs {
public:
    /// With `is_cooking` false the output is a .glb, which takes only models.
    static Result<ImportInputs> find(std::span<const std::filesystem::path> arguments,
                                     const std::filesystem::path& output, bool is_cooking);

    /// The models, the controller and the effect. Sprites come from `select_sprites`.
    const ImportParts& get_parts() const { return parts_; }

    /// Returns the named models, and then the models below the directories.
    std::vector<InputFile> get_model_files() const;

    /// Records a file that a loader has read, such as a texture, so that it is neither a sprite nor skipped.
    void add_dependency(const std::filesystem::path& path);

    /// Call it after the models have been read. Images beside the models or their textures are skipped.
    std::vector<InputFile> select_sprites();

    std::vector<SkippedFile> get_skipped_files() const;

private:
    /// Lists `directory` once, and adds its usable files. Throws if there is none.
    void add_directory(const std::filesystem::path& directory, const std::filesystem::path& output, bool is_cooking);
    /// Returns those of `found_parts_` that are the only input of their kind and are not in `named_parts`.
    std::vector<std::filesystem::path> select_found_parts(const std::filesystem::path& output,
                                                          std::span<const std::filesystem::path> named_parts);
    bool is_texture(const std::filesystem::path& path) const;

    ImportParts parts_;
    std::vector<InputFile> directory_models_;
    /// The controllers, effects and .kineo files in directories.
    std::vector<std::filesystem::path> found_parts_;
    std::vector<InputFile> sprites_;
    std::vector<SkippedFile> skipped_;
    /// These two sets contain normalized paths.
    std::set<std::filesystem::path> dependencies_;
    std::set<std::filesystem::path> dependency_directories_;
};

}  // namespace kineo::cli

#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "kineo/core/result.h"

namespace kineo::cli {

/// The source files of each part of a .kineo file.
struct ImportParts {
    std::vector<std::filesystem::path> models;
    std::optional<std::filesystem::path> sprites;
    std::optional<std::filesystem::path> controller;
    std::optional<std::filesystem::path> effect;
    /// Whether a model is in a .kineo file.
    bool has_cooked_model = false;
};

/// Adds `file` to the parts that its contents provide. A .kineo file provides every part that it contains. A directory
/// is a model source if it has a model file, and otherwise a sprite source. Fails if `parts` already has a source for
/// the sprites, controller or effect that `file` provides.
Result<void> add_import_part(const std::filesystem::path& file, ImportParts& parts);

/// Applies `add_import_part` to each of `files`.
Result<ImportParts> classify_import_parts(std::span<const std::filesystem::path> files);

}  // namespace kineo::cli

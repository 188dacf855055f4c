#pragma once

#include <filesystem>

#include "kineo/core/result.h"

namespace kineo {

struct ArchiveIndex;

/// The category of a file, which determines the function that loads it.
enum class AssetKind {
    /// A glTF or FBX model or a cooked character. Use `load_character`.
    model,
    /// A sprite file or a directory of frames. Use `load_flipbook`.
    sprites,
    /// A scene file. Use `scene::load_scene`, in kineo::studio.
    scene,
    /// An effect graph. Use `load_effect`.
    effect,
    /// An animation controller. Use `load_controller`.
    controller,
};

/// Detects the kind of `path` from its signature or its top-level JSON keys; a directory is `sprites`. Decodes nothing,
/// so loading may still fail. A .kineo file with several parts has the first kind of `model`, `sprites`, `effect` and
/// `controller` that it contains. Fails, naming the file, if `path` is unreadable or has an unknown format.
Result<AssetKind> detect_asset_kind(const std::filesystem::path& path);

/// Whether `path` is readable and starts with the signature of a .kineo file.
bool is_archive_file(const std::filesystem::path& path);
/// Reads which parts the .kineo file at `path` contains, usually from its first 4 KB alone. Errors name the file.
Result<ArchiveIndex> read_archive_index(const std::filesystem::path& path);

}  // namespace kineo

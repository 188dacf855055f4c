#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kineo/load/flipbook.h"
#include "kineo/load/input_files.h"

// Loads several sprite files as one set of sprites, as `kineo pack` does. docs/sprites.md has the rules.
namespace kineo {

/// Lists the sprite files among `paths` and below those that are directories: `list_input_files` followed by
/// `select_sprite_inputs`. Fails if a path does not exist or a directory cannot be listed.
Result<FileListing> find_sprite_inputs(std::span<const std::filesystem::path> paths,
                                       const std::filesystem::path& output = {});

/// Returns `listing` with the files that are not sprites moved to `skipped`, as well as the atlas pages or the .kineo
/// file that a previous run wrote to `output`. Files that are read as part of an input are in neither list: .meta
/// files, and the images and extra pages of an atlas.
Result<FileListing> select_sprite_inputs(FileListing listing, const std::filesystem::path& output = {});

/// Loads `inputs` as one set of sprites, with a clip for each image series. An image outside a series gets a clip only
/// if it `is_from_directory`. A name that several inputs use is prefixed with its file or directory name. Without
/// `resolution`, all inputs must have the same resolution. Errors name the file.
Result<source::Sprites> load_sprite_inputs(std::span<const InputFile> inputs, const SpriteLoadOptions& options = {},
                                           std::optional<double> resolution = {});

}  // namespace kineo

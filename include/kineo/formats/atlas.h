#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/result.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/source/sprites.h"

// Texture atlases: JSON files with PNG pages.
namespace kineo::formats {

/// Returns whether `bytes` are a JSON object with a top-level "frames" or "textures" key, and not a glTF file.
bool is_atlas(std::span<const std::byte> bytes);

/// Reads an atlas from Aseprite, TexturePacker, Phaser or `write_atlas`. `bytes` are the JSON, and `resolver` reads the
/// images and further pages that it references. `file_name` is the JSON's name without a directory: if the referenced
/// image is missing, the PNG with the same stem is used. Frames without a duration last `default_seconds`.
Result<source::Sprites> read_atlas(std::span<const std::byte> bytes, std::string_view file_name,
                                   const Neighbours& resolver, double default_seconds = 0.1);

/// One output file of `write_atlas`.
struct AtlasFile {
    /// The file name, without a directory.
    std::string name;
    std::vector<std::byte> bytes;
};

/// Encodes each page of `sprites` as a PNG and a JSON file, without repacking (see `pack`). Store the files in one
/// directory. `file_name` must end in .json, such as `hero.json`, and names the last file; the others are `hero.png`,
/// `hero-1.json`, `hero-1.png` and so on. Fails if `sprites` is invalid.
Result<std::vector<AtlasFile>> write_atlas(const source::Sprites& sprites, std::string_view file_name);
/// Returns the stem of the files that `write_atlas` writes for `page_index`: for the `file_name` `hero.json`, `hero`
/// for page 0, `hero-1` for page 1, and so on.
std::string get_atlas_page_stem(std::string_view file_name, size_t page_index);

}  // namespace kineo::formats

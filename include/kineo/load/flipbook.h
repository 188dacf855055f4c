#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "kineo/cook/flipbook.h"
#include "kineo/load/files.h"

namespace kineo {

/// Divides an image into equal cells, numbered row by row from the top left.
struct SpriteGrid {
    uint32_t columns = 1;
    uint32_t rows = 1;
    /// The number of frames; 0 selects every cell from `first_frame` on.
    uint32_t count = 0;
    /// The index of the cell that is the first frame.
    uint32_t first_frame = 0;
};

/// Options for `load_sprites` and `load_flipbook`.
struct SpriteLoadOptions {
    /// Splits a single image into frames. The image's size must be a multiple of the grid's.
    std::optional<SpriteGrid> grid;
    /// The frame rate, in frames per second, for frames without a duration in their file. Must be finite and above 0.
    double fps = 12;
    /// Receives the path of each file that is read.
    FileReadCallback on_read;
    /// For a directory: whether to load every sprite file below it, as `find_sprite_inputs` does, with a warning for
    /// each skipped file. Otherwise only the images directly in the directory are loaded.
    bool recursive = false;
    /// With `recursive`: the caller's output path, which is skipped if a previous run wrote it into the directory.
    std::filesystem::path output;
};

/// Reads editable sprites from the file or the directory of numbered images at `path`. The format is detected from the
/// contents; docs/sprites.md lists the formats. The result is named after the file. Errors and warnings name the
/// file.
Result<source::Sprites> load_sprites(const std::filesystem::path& path, const SpriteLoadOptions& options = {});
/// Reads editable sprites from the file in `bytes`. `file_resolver` supplies the referenced files, such as atlas pages.
Result<source::Sprites> load_sprites(std::span<const std::byte> bytes, const SpriteLoadOptions& options = {},
                                     const formats::Neighbours& file_resolver = {});

/// Reads and cooks the sprite file or directory at `path`, or opens a .kineo file. The result is validated and safe to
/// play. Errors and warnings name the file.
Result<Flipbook> load_flipbook(const std::filesystem::path& path, const SpriteLoadOptions& options = {});
/// Reads and cooks the sprite file in `bytes`, or opens a copy of the .kineo file in `bytes`. `file_resolver` supplies
/// the referenced files, such as atlas pages. The result is validated and does not reference `bytes`.
Result<Flipbook> load_flipbook(std::span<const std::byte> bytes, const SpriteLoadOptions& options = {},
                               const formats::Neighbours& file_resolver = {});

}  // namespace kineo

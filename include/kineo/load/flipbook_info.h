#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kineo/load/flipbook.h"

namespace kineo {

/// The metadata of a `Flipbook`, without its pixels.
struct FlipbookInfo {
    /// The width and height of each page, in pixels.
    std::vector<glm::uvec2> page_sizes;
    std::vector<AtlasRegion> cells;
    std::vector<SpriteClip> clips;
    std::vector<SpriteSlice> slices;
    std::vector<std::string> warnings;
};

/// Returns a copy of the metadata of `flipbook`.
FlipbookInfo get_flipbook_info(const Flipbook& flipbook);

/// Returns the metadata or the error that `load_flipbook` would give for `path`. Decodes the frames of a GIF, an
/// Aseprite file or a directory one at a time, and discards their pixels.
Result<FlipbookInfo> load_flipbook_info(const std::filesystem::path& path, const SpriteLoadOptions& options = {});

}  // namespace kineo

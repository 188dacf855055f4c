#pragma once

#include "kineo/load/flipbook.h"
#include "source/frame_image_store.h"

namespace kineo {

/// The contents of a sprite file, with the context that its reader may need.
struct SpriteFile {
    std::span<const std::byte> bytes;
    /// Empty for bytes in memory.
    std::filesystem::path path;
    const formats::Neighbours& file_resolver;
    const SpriteLoadOptions& options;
    /// Receives the frames of the formats that are composed one frame at a time.
    source::FrameImageStore& store;
    /// False if its directory is known to have no .meta files.
    bool may_have_meta = true;
};

bool is_sprite_file(std::span<const std::byte> bytes);

/// Reads `file` with the reader of its format, or throws. The pixels are in the result's pages or in `file.store`.
source::Sprites read_sprite_file(const SpriteFile& file);

}  // namespace kineo

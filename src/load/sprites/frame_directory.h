#pragma once

#include <filesystem>

#include "kineo/load/flipbook.h"
#include "source/frame_image_store.h"

namespace kineo {

/// Reads the images in `directory`, or with `options.recursive` all sprite files below it, and names the result after
/// `directory`. A single image series gets no clip. The pixels are in the result's pages or in `store`. Throws on
/// invalid input.
source::Sprites read_frame_directory(const std::filesystem::path& directory, const SpriteLoadOptions& options,
                                     source::FrameImageStore& store);

}  // namespace kineo

#pragma once

#include "kineo/load/sprite_inputs.h"
#include "source/frame_image_store.h"

namespace kineo {

/// Implements `load_sprite_inputs`. The pixels are in the result's pages or in `store`. Unless `base_directory` is
/// empty, messages give paths relative to it, and frame names omit its name. Throws on invalid input.
source::Sprites merge_sprite_inputs(std::span<const InputFile> inputs, const SpriteLoadOptions& options,
                                    std::optional<double> resolution, const std::filesystem::path& base_directory,
                                    source::FrameImageStore& store);

}  // namespace kineo

#pragma once

#include "load/sprites/sprite_formats.h"

namespace kineo {

/// Reads `file`, applies the grid of its options, names the result after its path and validates it. The pixels are in
/// the result's pages or in `file.store`. Errors do not name the file.
source::Sprites read_named_sprites(const SpriteFile& file);

}  // namespace kineo

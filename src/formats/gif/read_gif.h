#pragma once

#include <cstddef>
#include <span>

#include "source/picture_store.h"

namespace kineo::formats::gif {

/// Reads what `read_gif` does, as stored sprites whose pictures are added to `store`. Refuses bad input.
source::Sprites read_stored_sprites(std::span<const std::byte> bytes, source::PictureStore& store);

}  // namespace kineo::formats::gif

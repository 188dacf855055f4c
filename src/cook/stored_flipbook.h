#pragma once

#include "kineo/flipbook/flipbook.h"
#include "source/frame_image_store.h"

namespace kineo {

/// Does the work of `cook` on valid sprites, which either have pages or are stored in `store`. If `store` keeps no
/// pixels, the pages that are packed have a size and no pixels.
Flipbook cook_stored_sprites(source::Sprites sprites, source::FrameImageStore& store);

}  // namespace kineo

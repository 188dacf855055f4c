#pragma once

#include "kineo/cook/atlas.h"
#include "source/frame_image_store.h"

namespace kineo::atlas {

/// Gives stored `sprites` their pages, and releases each image of `store` once it is on all the pages that show it.
/// If `store` keeps no pixels, the pages have a size and no pixels.
void pack_stored_sprites(const PackOptions& options, source::FrameImageStore& store, source::Sprites& sprites);

}  // namespace kineo::atlas

#pragma once

#include <cstddef>
#include <span>

#include "source/frame_image_store.h"

namespace kineo::formats::aseprite {

/// Like `read_aseprite`, but adds the frame images to `store` and throws for invalid input.
source::Sprites read_stored_sprites(std::span<const std::byte> bytes, source::FrameImageStore& store);

}  // namespace kineo::formats::aseprite

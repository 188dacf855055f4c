#pragma once

#include <optional>
#include <span>

#include "kineo/source/sprites.h"

namespace kineo::atlas {

/// The frames, clips, slices and warnings of stored sprites as one. `extra_clips` index the result's frames; they come
/// last and keep their names. Without a `resolution`, the inputs must agree on theirs.
source::Sprites merge_stored_sprites(std::span<const source::Sprites> inputs,
                                     std::span<const SpriteSequence> extra_clips, std::optional<double> resolution);

}  // namespace kineo::atlas

#pragma once

#include <cstdint>
#include <span>

#include "document/json/json.h"
#include "kineo/source/sprites.h"

namespace kineo::formats::atlas {

/// Adds the clips of Aseprite's `meta.frameTags` and its `meta.slices`, for `frame_count` frames from
/// `first_frame` on.
///
/// Both count frames on the artist's timeline, of which an export may leave some out ("Ignore Empty"). Then only the
/// numbers in the frames' names tell which is which, and where they don't, the function throws. Tagged frames
/// `is_hash` are first put in the order of those numbers. In a sheet of several sprites, each has its own timeline.
void read_timeline(const Json& meta, bool is_hash, uint32_t first_frame, uint32_t frame_count,
                   source::Sprites& sprites);

}  // namespace kineo::formats::atlas

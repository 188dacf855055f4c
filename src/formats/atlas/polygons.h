#pragma once

#include <span>

#include "document/json/json.h"
#include "kineo/source/sprites.h"

namespace kineo::formats::atlas {

/// In a polygon-packed sheet, a frame's rectangle may contain parts of other frames. If any of `entries` has
/// `triangles`, this cuts each frame out along them, and `sprites` is no longer laid out. `entries` has the JSON of
/// each of the frames, which must be valid.
void extract_polygon_frames(std::span<const Json> entries, source::Sprites& sprites);

}  // namespace kineo::formats::atlas

#pragma once

#include "kineo/source/sprites.h"

namespace kineo::source {

/// Sets each frame's pivot from the slice named "pivot", or else from the only slice that has a pivot. Several other
/// slices with pivots mark parts of the image, and change nothing. Slice keys must be in frame order.
void apply_slice_pivots(Sprites& sprites);

}  // namespace kineo::source

#pragma once

#include "animator/runtime/blend_output.h"

namespace kineo::detail {

/// Returns the frame of the clip with the highest weight in the last layer that has at least half the weight, or an
/// empty frame if there is no such clip.
const SpriteFrame& select_sprite_frame(const BlendOutput& output);

}  // namespace kineo::detail

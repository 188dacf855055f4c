#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kineo/core/function_ref.h"
#include "kineo/core/sprite.h"

namespace kineo::atlas {

/// Indices of frames.
using FrameGroup = std::vector<uint32_t>;

/// Assigns the frames to pages. Clips that share frames stay on one page, or failing that, each clip does. `fits_page`
/// tells whether a group of frames fits one page, as any single frame must. A group that only `fits_enlarged_page`
/// accepts gets its own page. `areas` has each frame's pixel count.
std::vector<FrameGroup> assign_frames_to_pages(std::span<const size_t> areas, std::span<const SpriteSequence> clips,
                                               FunctionRef<bool(const FrameGroup&)> fits_page,
                                               FunctionRef<bool(const FrameGroup&)> fits_enlarged_page);

}  // namespace kineo::atlas

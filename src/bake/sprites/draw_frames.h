#pragma once

#include "kineo/bake/sprites.h"

namespace kineo::bake {

/// Untrimmed, in the atlas's order.
struct RenderedFrames {
    std::vector<Image> colors;
    /// Empty unless `SpriteOptions::normal_maps` is set.
    std::vector<Image> normals;
};

RenderedFrames draw_frames(const Character& character, const Plan& plan, const SpriteView& view,
                           const SpriteOptions& options, const ProgressCallback& on_progress);

}  // namespace kineo::bake

#pragma once

#include "bake_input.h"
#include "kineo/bake/sprites.h"

namespace kineo::cli {

struct BakeSpritesOptions {
    /// Without root motion extraction, a locomotion clip would reduce the scale of every frame.
    BakeOptions common{.plan = {.fps = 12}, .root_motion_mode = RootMotionMode::automatic};
    bake::SpriteOptions sprites;
    /// An image of the pixel art's colours. Empty for none.
    std::filesystem::path palette;
};
Result<void> run_bake_sprites(const BakeSpritesOptions& options);

}  // namespace kineo::cli

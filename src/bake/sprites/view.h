#pragma once

#include "kineo/bake/sprites.h"

namespace kineo::bake {

/// Returns one camera for every frame of `plan` in every direction. Throws if `options` are out of range.
SpriteView choose_view(const Character& character, const Plan& plan, const SpriteOptions& options,
                       const ProgressCallback& on_progress);

}  // namespace kineo::bake

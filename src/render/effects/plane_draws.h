#pragma once

#include "render/effects/effect_pass.h"

namespace kineo::render {

/// Appends a draw call for each plane of `scene` that is visible or casts a visible shadow.
void add_plane_draws(const gpu::TransferContext& transfer, EffectPass& effects, const Scene& scene, float aspect_ratio,
                     gpu::Arena& scratch, std::vector<DrawCall>& draws);

}  // namespace kineo::render

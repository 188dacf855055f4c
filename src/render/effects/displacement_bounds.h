#pragma once

#include "render/effects/effect_pass.h"

namespace kineo::render {

/// Returns an upper bound on the distance, in world-space metres, by which the effects of `object` displace a vertex.
/// It is infinite if there is no bound, and 0 if the object has fixed bounds.
float compute_max_displacement(EffectPass& effects, const GpuModel& model, const Object& object);

}  // namespace kineo::render

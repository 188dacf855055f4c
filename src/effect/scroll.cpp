#include "kineo/effect/scroll.h"

#include "effect/periodic_math.h"
#include "effect/shader_functions.h"

namespace kineo {

Vec2 Scroll::offset_at(double seconds, glm::dvec2 camera) const {
    const glm::dvec2 offset = effect::compute_scroll_offset(speed, seconds, camera, parallax);
    return {effect::wrap_to_period(offset.x, 1), effect::wrap_to_period(offset.y, 1)};
}

Vec2 Scroll::compute_uv(Vec2 uv, double seconds, glm::dvec2 camera) const {
    return glsl::kineo_scroll_uv(cell, uv, offset_at(seconds, camera));
}

}  // namespace kineo

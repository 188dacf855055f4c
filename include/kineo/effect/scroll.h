#pragma once

#include "kineo/core/vector.h"

namespace kineo {

/// UV scrolling of a texture, or of one cell of an atlas. Shaders use `shaders/kineo/scroll.glsl`, and the member
/// functions run those same functions on the CPU.
struct Scroll {
    /// The velocity of the UVs, in repeats per second. The image moves in the opposite direction.
    glm::dvec2 speed{0};
    /// Multiplies `speed` and the camera displacement. Give each background layer its own: 1 is near, and 0 is
    /// stationary.
    double parallax = 1;
    /// The UV rectangle that repeats: left, top, right and bottom.
    Vec4 cell{0, 0, 1, 1};

    /// Returns the shader's `offset` argument at time `seconds`, from 0 to 1. `camera` is the camera's displacement, in
    /// repeats.
    Vec2 offset_at(double seconds, glm::dvec2 camera = glm::dvec2(0)) const;
    /// Returns the texture coordinate that the surface coordinate `uv` reads at time `seconds`. `camera` is the
    /// camera's displacement, in repeats.
    Vec2 compute_uv(Vec2 uv, double seconds, glm::dvec2 camera = glm::dvec2(0)) const;
};

}  // namespace kineo

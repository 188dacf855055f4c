#pragma once

#include <span>

#include "kineo/core/bounds.h"

namespace kineo {

/// A sine wave that travels over the XZ plane and displaces it along Y. Shaders use `shaders/kineo/wave.glsl`, and this
/// header runs those same functions on the CPU.
struct Wave {
    /// The height of a crest above the rest level, in metres.
    double amplitude = 0.1;
    /// The distance between crests, in metres. If this or `direction` is 0, there is no wave.
    double wavelength = 1;
    /// The direction of travel in X and Z. It need not be normalized.
    glm::dvec2 direction{1, 0};
    /// The speed of a crest, in metres per second.
    double speed = 1;
    /// In radians, at the origin and time 0.
    double phase = 0;

    /// Returns the shader's `wave` argument at time `seconds`: radians per metre along X and Z, the phase wrapped to 2
    /// pi, and the amplitude.
    Vec4 at(double seconds) const;
};

/// The height in metres and the unit normal of a displaced plane at one point.
struct WavePoint {
    float height = 0;
    Vec3 normal{0, 1, 0};
};

/// Returns the sum of `waves` on a horizontal plane, at position `xz` and time `seconds`.
WavePoint sample(std::span<const Wave> waves, Vec2 xz, double seconds);
/// Returns a box that contains, at all times, a mesh inside `rest` that `waves` displace.
Bounds bounds(std::span<const Wave> waves, const Bounds& rest);

}  // namespace kineo

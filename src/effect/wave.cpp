#include "kineo/effect/wave.h"

#include "effect/periodic_math.h"
#include "effect/shader_functions.h"

namespace kineo {

Vec4 Wave::at(double seconds) const {
    const double wave_number = effect::two_pi / wavelength;
    const glm::dvec2 frequency = direction / glm::length(direction) * wave_number;
    if (!std::isfinite(frequency.x + frequency.y)) return Vec4(0);
    return {frequency, effect::wrap_to_period(phase - wave_number * speed * seconds, effect::two_pi), amplitude};
}

WavePoint sample(std::span<const Wave> waves, Vec2 xz, double seconds) {
    float height = 0;
    Vec2 slope(0);
    for (const Wave& wave : waves) {
        const Vec4 shader_wave = wave.at(seconds);
        height += glsl::kineo_wave_height(shader_wave, xz);
        slope += glsl::kineo_wave_slope(shader_wave, xz);
    }
    return {height, glsl::kineo_wave_normal(slope)};
}

Bounds bounds(std::span<const Wave> waves, const Bounds& rest) {
    Vec3 max_displacement(0);
    for (const Wave& wave : waves) max_displacement.y += std::abs(wave.at(0).w);
    return {rest.min - max_displacement, rest.max + max_displacement};
}

}  // namespace kineo

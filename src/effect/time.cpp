#include "kineo/effect/time.h"
#include "kineo/core/math.h"

#include <cmath>
#include <glm/trigonometric.hpp>

namespace kineo {
namespace {

constexpr double smoothing_factor = 0.2;
const glm::dvec4 frequency_scales(0.125, 0.25, 0.5, 1);

double invert_or_zero(double value) {
    return value == 0 ? 0 : 1 / value;
}

}  // namespace

void EffectTime::follow(const Clock& clock) {
    seconds = clock.seconds();
    step = clock.get_step_seconds();
    if (step != 0) smooth_step = smooth_step == 0 ? step : std::lerp(smooth_step, step, smoothing_factor);
}

glm::dvec4 EffectTime::get_time_vector() const {
    return {seconds / 20, seconds, seconds * 2, seconds * 3};
}

Vec4 EffectTime::compute_sin_time() const {
    return glm::sin(frequency_scales * seconds);
}

Vec4 EffectTime::compute_cos_time() const {
    return glm::cos(frequency_scales * seconds);
}

Vec4 EffectTime::compute_delta_time() const {
    return {step, invert_or_zero(step), smooth_step, invert_or_zero(smooth_step)};
}

}  // namespace kineo

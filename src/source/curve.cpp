#include "kineo/source/curve.h"

#include <algorithm>

namespace kineo::source {
namespace {

template <class T>
T normalize_if_rotation(const T& value) {
    return value;
}
glm::dquat normalize_if_rotation(const glm::dquat& rotation) {
    return glm::normalize(rotation);
}

template <class T>
T interpolate_linear(const T& from, const T& to, double t) {
    return from + (to - from) * t;
}
glm::dquat interpolate_linear(const glm::dquat& from, const glm::dquat& to, double t) {
    return glm::slerp(glm::normalize(from), glm::normalize(to), t);
}

}  // namespace

template <class T>
T Curve<T>::evaluate(double seconds, Side side) const {
    const auto next_time =
        side == Side::after ? std::ranges::upper_bound(times, seconds) : std::ranges::lower_bound(times, seconds);
    if (next_time == times.begin()) return normalize_if_rotation(values.front());
    if (next_time == times.end()) return normalize_if_rotation(values.back());

    const auto next_key = static_cast<size_t>(next_time - times.begin());
    const size_t key = next_key - 1;
    const double interval_seconds = times[next_key] - times[key];
    const double t = (seconds - times[key]) / interval_seconds;
    switch (interpolation) {
        case Interpolation::step:
            return normalize_if_rotation(values[key]);
        case Interpolation::linear:
            return normalize_if_rotation(interpolate_linear(values[key], values[next_key], t));
        case Interpolation::cubic:
            break;
    }
    const double value_weight = t * t * (3 - 2 * t);
    const double slope_weight = interval_seconds * t * (1 - t);
    return normalize_if_rotation(values[key] * (1 - value_weight) + values[next_key] * value_weight +
                                 slopes_out[key] * (slope_weight * (1 - t)) +
                                 slopes_in[next_key] * (-slope_weight * t));
}

template struct Curve<double>;
template struct Curve<glm::dvec3>;
template struct Curve<glm::dquat>;

}  // namespace kineo::source

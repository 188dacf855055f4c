#pragma once

#include <cmath>
#include <numbers>

// The arithmetic on growing time that graphs share with Scroll and Wave.
namespace kineo::effect {

inline constexpr double two_pi = 2 * std::numbers::pi;

/// Returns `value` modulo `period`, with the sign of `period`, or 0 if that is undefined.
inline double wrap_to_period(double value, double period) {
    const double remainder = std::fmod(value, period);
    if (std::isnan(remainder) || remainder == 0) return 0;
    return (remainder < 0) == (period < 0) ? remainder : remainder + period;
}

template <class T, class Time>
T compute_scroll_offset(T speed, Time seconds, T camera, Time parallax) {
    return (speed * seconds + camera) * parallax;
}

}  // namespace kineo::effect

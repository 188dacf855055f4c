#include "motion/periodic_curve.h"

#include <glm/common.hpp>

namespace kineo::mannequin {

double compute_blink_weight(double seconds) {
    return glm::smoothstep(0.0, 0.066, seconds) - glm::smoothstep(0.1, 0.25, seconds);
}

PeriodicCurve::PeriodicCurve(double period, std::vector<std::pair<double, double>> keys) : period_(period) {
    const size_t key_count = keys.size();
    // A slope needs the keys on both sides, so the loop is unrolled a little.
    for (size_t key = 0; key < 3; ++key) keys.emplace_back(keys[key].first + period, keys[key].second);
    const auto get_incoming_slope = [&](size_t key) {
        return (keys[key].second - keys[key - 1].second) / (keys[key].first - keys[key - 1].first);
    };
    for (size_t key = 1; key <= key_count + 1; ++key) {
        const double slope_before = get_incoming_slope(key);
        const double slope_after = get_incoming_slope(key + 1);
        // The harmonic mean keeps the curve monotonic (Fritsch and Butland, 1984).
        const double slope =
            slope_before * slope_after > 0 ? 2 * slope_before * slope_after / (slope_before + slope_after) : 0;
        curve_.add(keys[key].first, keys[key].second, slope, slope);
    }
}

double PeriodicCurve::operator()(double time) const {
    const double start = curve_.times.front();
    return curve_.evaluate(start + wrap_time(time - start, period_));
}

}  // namespace kineo::mannequin

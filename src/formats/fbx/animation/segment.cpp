#include "formats/fbx/animation/segment.h"

#include <algorithm>
#include <cmath>

namespace kineo::formats::fbx {

DualNumber<double> Segment::evaluate_weighted(double seconds) const {
    const double span = end - start;
    // Both as cubics of the Bézier's parameter; the first is the fraction of the time that has passed.
    const auto evaluate_time = [&](double t) {
        return interpolate_hermite<double>({0, 3.0 * from_weight}, {1, 3.0 * to_weight}, 1.0, t);
    };
    const auto evaluate_value = [&](double t) {
        return interpolate_hermite<double>({from.value, 3 * span * from_weight * from.slope},
                                           {to.value, 3 * span * to_weight * to.slope}, 1.0, t);
    };

    // Newton's method, falling back on bisection where it would leave the bracket.
    const double target_fraction = (seconds - start) / span;
    double t = target_fraction;
    double lower_bound = 0;
    double upper_bound = 1;
    for (int iteration = 0; iteration < 64; ++iteration) {
        const DualNumber<double> sample = evaluate_time(t);
        const double residual = sample.value - target_fraction;
        if (std::abs(residual) < 1e-14) break;
        (residual < 0 ? lower_bound : upper_bound) = t;
        const double next = t - residual / sample.slope;
        t = next > lower_bound && next < upper_bound ? next : (lower_bound + upper_bound) / 2;
    }
    // The time derivative is 0 midway between two tangents of full weight.
    const DualNumber<double> sample = evaluate_value(t);
    return {sample.value, sample.slope / (span * std::max(evaluate_time(t).slope, 1e-9))};
}

}  // namespace kineo::formats::fbx

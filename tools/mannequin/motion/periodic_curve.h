#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "kineo/source/curve.h"

// Things that repeat.
namespace kineo::mannequin {

/// `time` brought into the period that starts at 0.
inline double wrap_time(double time, double period = 1) {
    return time - period * std::floor(time / period);
}

/// Swings between -1 and 1 once for each unit of `time`, and is 1 at `peak`.
inline double evaluate_cosine(double time, double peak = 0) {
    return std::cos(2 * std::numbers::pi * (time - peak));
}

/// How shut the eyes are, `seconds` after a blink begins. They close faster than they open.
double compute_blink_weight(double seconds);

/// A smooth loop through keys. It never overshoots them, so between two equal keys it holds perfectly still.
class PeriodicCurve {
public:
    /// Pairs of time and value, in order, within one period.
    PeriodicCurve(double period, std::vector<std::pair<double, double>> keys);

    double operator()(double time) const;

private:
    double period_;
    source::Curve<double> curve_{.interpolation = source::Interpolation::cubic};
};

}  // namespace kineo::mannequin

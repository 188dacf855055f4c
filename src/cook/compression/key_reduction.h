#pragma once

#include <vector>

#include "cook/compression/error_metric.h"

namespace kineo::cooking {

/// The bounds of `CookOptions` with their defaults resolved, in metres.
struct ErrorBounds {
    double max_error = 0;
    double max_error_between_frames = 0;
};

struct Sample {
    double seconds = 0;
    source::Side side = source::Side::after;
};

/// The times at which a clip is stored.
struct Timeline {
    /// At least two, from 0 to the clip's duration.
    std::vector<Sample> samples;
    bool is_uniform = false;
    /// For each sample and each node, the error that quantisation may add to the interpolation error.
    std::vector<float> error_budgets;

    std::span<const float> get_error_budgets(size_t sample) const {
        const size_t node_count = error_budgets.size() / samples.size();
        return std::span(error_budgets).subspan(sample * node_count, node_count);
    }
};

/// Finds sample times between which linear interpolation follows `clip`: its frames or uniform keys if it has them,
/// both sides of each discontinuity, and more wherever the measured error requires them. A slow clip keeps fewer
/// samples than it has frames.
Timeline choose_sample_times(const source::Clip& clip, const ErrorMetric& metric, const ErrorBounds& bounds);

}  // namespace kineo::cooking

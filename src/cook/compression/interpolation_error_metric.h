#pragma once

#include <span>
#include <vector>

#include "cook/compression/error_metric.h"

namespace kineo::cooking {

/// Measures the error of linear interpolation between two poses of a clip.
class InterpolationErrorMetric {
public:
    InterpolationErrorMetric(const source::Clip& clip, const ErrorMetric& metric);

    /// Raises each node's entry in `errors` to its error at `seconds`, which is the fraction `weight` of the interval
    /// from `from` to `to`. Returns the greatest error at that time.
    double measure_error(const source::Pose& from, const source::Pose& to, double weight, double seconds,
                         std::span<double> errors);

private:
    const source::Clip& clip_;
    const ErrorMetric& metric_;
    std::span<const source::Node> nodes_;
    source::Pose exact_pose_;
    /// Only the morph weights are updated.
    source::Pose interpolated_pose_;
    std::vector<Affine> exact_world_;
    std::vector<Affine> interpolated_world_;
};

}  // namespace kineo::cooking

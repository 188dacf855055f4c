#include "cook/compression/interpolation_error_metric.h"

#include <algorithm>

namespace kineo::cooking {

InterpolationErrorMetric::InterpolationErrorMetric(const source::Clip& clip, const ErrorMetric& metric)
    : clip_(clip),
      metric_(metric),
      nodes_(metric.get_model().nodes),
      exact_pose_(source::make_rest_pose(metric.get_model())),
      interpolated_pose_(exact_pose_),
      exact_world_(nodes_.size()),
      interpolated_world_(nodes_.size()) {}

[[gnu::flatten]] double InterpolationErrorMetric::measure_error(const source::Pose& from, const source::Pose& to,
                                                                double weight, double seconds,
                                                                std::span<double> errors) {
    source::apply_clip(clip_, seconds, exact_pose_);
    const auto interpolate_local = [&](size_t node) {
        return interpolate_transforms(from.local[node], to.local[node], weight);
    };
    compute_world_transforms(nodes_, [&](size_t node) { return exact_pose_.local[node]; }, exact_world_);
    compute_world_transforms(nodes_, interpolate_local, interpolated_world_);
    for (size_t instance = 0; instance < from.morph_weights.size(); ++instance) {
        std::ranges::transform(from.morph_weights[instance], to.morph_weights[instance],
                               interpolated_pose_.morph_weights[instance].begin(),
                               [&](double a, double b) { return a + (b - a) * weight; });
    }

    const double morph_error = metric_.compute_morph_error(exact_pose_, interpolated_pose_, exact_world_);
    double max_node_error = 0;
    for (size_t node = 0; node < nodes_.size(); ++node) {
        const double error =
            std::sqrt(metric_.compute_squared_error(node, exact_world_[node], interpolated_world_[node])) + morph_error;
        errors[node] = std::max(errors[node], error);
        max_node_error = std::max(max_node_error, error);
    }
    return max_node_error;
}

}  // namespace kineo::cooking

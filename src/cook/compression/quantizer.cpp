#include "cook/compression/quantizer.h"

#include <algorithm>

namespace kineo::cooking {
namespace {

/// The number of exact matrices that are cached between runs: 48 MB.
constexpr size_t max_cached_matrix_count = size_t{1} << 19;
/// The runtime uses floats, whose error is at least this fraction of a point's distance from the origin.
constexpr double float_precision = 0x1p-22;
/// The fraction of the error budget that applies halfway between samples, since the error can peak off centre.
constexpr double midpoint_budget_fraction = 0.95;

/// Returns the rotation vector (axis times angle) that is nearest to a `matrix` close to the identity.
glm::dvec3 to_rotation_vector(const glm::dmat3& matrix) {
    return glm::dvec3(matrix[1].z - matrix[2].y, matrix[2].x - matrix[0].z, matrix[0].y - matrix[1].x) / 2.0;
}

/// Returns the change in the projected rotation `stored` that a small additional rotation causes.
glm::dvec3 compute_projected_delta(const glm::dvec3& rotation_vector, const glm::dvec3& stored) {
    return rotation_vector * ((1 - glm::dot(stored, stored)) / 4) +
           (glm::cross(rotation_vector, stored) + stored * glm::dot(rotation_vector, stored)) / 2.0;
}

}  // namespace

Quantizer::Quantizer(const Timeline& timeline, const ErrorMetric& metric, std::span<Track> tracks)
    : timeline_(timeline),
      metric_(metric),
      nodes_(metric.get_model().nodes),
      tracks_(nodes_.size()),
      min_error_budgets_(nodes_.size()),
      locals_(nodes_.size()),
      previous_locals_(nodes_.size()),
      world_(nodes_.size()),
      exact_world_cache_(std::min(2 * timeline.samples.size(), max_cached_matrix_count / nodes_.size() + 1)) {
    for (Track& track : tracks) {
        if (track.channel == Channel::rotation) tracks_[track.target].rotation = &track;
        if (track.channel == Channel::translation) tracks_[track.target].translation = &track;
        if (track.channel == Channel::scale) tracks_[track.target].scale = &track;
    }
}

source::Transform Quantizer::get_exact_local(size_t node, size_t sample) const {
    const auto [rotation, translation, scale] = tracks_[node];
    const source::Transform& rest = nodes_[node].rest;
    return {translation != nullptr ? translation->get_exact_value(sample) : rest.translation,
            rotation != nullptr ? unproject_rotation(rotation->get_exact_value(sample)) : rest.rotation,
            scale != nullptr ? scale->get_exact_value(sample) : rest.scale};
}

std::span<const Affine> Quantizer::compute_exact_world(size_t half_sample_index) {
    const size_t last_index = exact_world_cache_.size() - 1;
    std::vector<Affine>& world = exact_world_cache_[std::min(half_sample_index, last_index)];
    if (half_sample_index < last_index && !world.empty()) return world;
    world.resize(nodes_.size());
    const auto local = [&, sample = half_sample_index / 2](size_t node) {
        const source::Transform transform = get_exact_local(node, sample);
        return half_sample_index % 2 == 0 ? transform
                                          : interpolate_transforms(transform, get_exact_local(node, sample + 1), 0.5);
    };
    compute_world_transforms(nodes_, local, world);
    return world;
}

std::vector<double> Quantizer::quantize_and_measure(size_t stride, std::span<const glm::dvec3> aim_vectors,
                                                    double reserved_error) {
    std::vector<double> max_ratios(nodes_.size());
    const auto interpolate_midpoint = [&](size_t node) {
        return interpolate_transforms(previous_locals_[node], locals_[node], 0.5);
    };
    for (size_t sample = 0; sample < timeline_.samples.size(); ++sample) {
        if (sample % stride > 1) continue;
        quantize_sample(sample, aim_vectors);
        accumulate_error_ratios(2 * sample, reserved_error, max_ratios);
        if (sample == 0 || (sample - 1) % stride > 1) continue;
        compute_world_transforms(nodes_, interpolate_midpoint, world_);
        accumulate_error_ratios(2 * sample - 1, reserved_error, max_ratios);
    }
    for (double& ratio : max_ratios) ratio = std::sqrt(ratio);
    return max_ratios;
}

// g++ stops inlining glm in a unit this large unless it is told to.
[[gnu::flatten]] void Quantizer::quantize_sample(size_t sample, std::span<const glm::dvec3> aim_vectors) {
    std::swap(locals_, previous_locals_);
    const std::span<const Affine> exact = get_exact_world(sample);
    const auto local = [&](size_t node) {
        return locals_[node] = quantize_node(node, sample, exact, aim_vectors[node]);
    };
    compute_world_transforms(nodes_, local, world_);
}

source::Transform Quantizer::quantize_node(size_t node, size_t sample, std::span<const Affine> exact,
                                           const glm::dvec3& aim_vector) {
    const auto [rotation, translation, scale] = tracks_[node];
    source::Transform local = nodes_[node].rest;
    if (scale != nullptr) local.scale = scale->quantize_value(sample);

    const Affine& parent = get_parent_transform(nodes_[node], world_);
    const bool can_correct = (is_animated(rotation) || is_animated(translation)) &&
                             std::isnormal(static_cast<float>(glm::determinant(parent.linear)));
    if (!can_correct) {
        if (translation != nullptr) local.translation = translation->quantize_value(sample);
        if (rotation != nullptr) local.rotation = unproject_rotation(rotation->quantize_value(sample));
        return local;
    }

    const glm::dmat3 model_to_parent = glm::inverse(parent.linear);
    const glm::dvec3 exact_translation = model_to_parent * (exact[node].origin - parent.origin);
    if (translation != nullptr)
        local.translation =
            translation->quantize_value(sample, exact_translation - translation->get_exact_value(sample));
    if (rotation != nullptr) {
        const glm::dvec3 rotation_vector =
            to_rotation_vector(model_to_parent * get_parent_transform(nodes_[node], exact).linear) +
            glm::cross(model_to_parent * (exact[node].linear * aim_vector), exact_translation - local.translation);
        local.rotation = unproject_rotation(rotation->quantize_value(
            sample, compute_projected_delta(rotation_vector, rotation->get_exact_value(sample))));
    }
    return local;
}

/// `max_ratios` holds squared ratios.
[[gnu::flatten]] void Quantizer::accumulate_error_ratios(size_t half_sample_index, double reserved_error,
                                                         std::span<double> max_ratios) {
    const std::span<const Affine> exact = compute_exact_world(half_sample_index);
    const std::span<const float> previous_budgets = timeline_.get_error_budgets(half_sample_index / 2);
    const std::span<const float> next_budgets = timeline_.get_error_budgets((half_sample_index + 1) / 2);
    const double budget_fraction = half_sample_index % 2 == 0 ? 1 : midpoint_budget_fraction;
    for (size_t node = 0; node < nodes_.size(); ++node) {
        const double error_budget =
            std::min(previous_budgets[node], next_budgets[node]) * budget_fraction - reserved_error;
        const double rounding_error =
            float_precision * (glm::length(exact[node].origin) + metric_.get_rest_radius(node));
        const double allowed_error =
            std::max({error_budget - rounding_error, error_budget / 2, rounding_error / 4, min_error_budgets_[node]});
        max_ratios[node] = std::max(max_ratios[node], metric_.compute_squared_error(node, exact[node], world_[node]) /
                                                          (allowed_error * allowed_error));
    }
}

}  // namespace kineo::cooking

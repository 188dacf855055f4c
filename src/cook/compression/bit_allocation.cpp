// Minimising the bits for a given error is a constrained optimisation. Its Lagrange conditions give each track a step
// of 1 / sqrt(sum of multiplier * distance^2) over the joints that it moves, where a joint's Lagrange multiplier
// measures how tightly its error bound constrains the result. Multipliers are fitted by measuring the true errors. In
// the last stage they only increase, until every joint is within its bound.
#include "cook/compression/bit_allocation.h"

#include <algorithm>
#include <map>

#include "cook/compression/quantizer.h"

namespace kineo::cooking {
namespace {

constexpr int fitting_iteration_count = 2;
constexpr int max_tightening_iteration_count = 48;
/// Multipliers are fitted on about this many intervals; only the last stage needs all of them.
constexpr size_t fitting_interval_count = 64;
/// The fraction of a joint's error budget that fitting aims for. A smaller one leaves less to tighten.
constexpr double target_budget_fraction = 0.8;
/// The fraction of the smallest error budget that is reserved for morph weights, in a clip that has them.
constexpr double morph_budget_fraction = 0.3;
/// The fraction of a joint's multiplier that applies to an error that is corrected above the joint. Corrections are
/// less effective between samples, and ineffective under a mask.
constexpr double corrected_error_weight = 0.03;
/// The fraction of a displaced joint's squared error that remains for its descendants after aim correction.
constexpr double residual_aim_fraction = 0.5;

/// The factors by which errors in a node's tracks are magnified, each the maximum over a clip.
struct ErrorSensitivity {
    double radius = 0;
    double bone_length = 0;
    double parent_scale = 0;
    double local_scale = 0;
};

/// Sums of multiplier, multiplier * distance and multiplier * distance^2, over the vertices of a node and its
/// descendants.
struct Moments {
    double zeroth = 0;
    double first = 0;
    double second = 0;

    void add(const Moments& other, double distance) {
        zeroth += other.zeroth;
        first += other.first + distance * other.zeroth;
        second += other.second + distance * (2 * other.first + distance * other.zeroth);
    }
};

/// The weighted moments of the vertices that a node's errors displace.
struct ErrorMoments {
    Moments total;
    /// Excludes the errors that descendant tracks correct.
    Moments uncorrected;
    /// The sum of multiplier * position in node space, for `uncorrected`.
    glm::dvec3 center{0};
};

class BitAllocator {
public:
    BitAllocator(const Timeline& timeline, const ErrorMetric& metric, std::span<Track> tracks)
        : sample_count_(timeline.samples.size()),
          metric_(metric),
          nodes_(metric.get_model().nodes),
          tracks_(tracks),
          quantizer_(timeline, metric, tracks),
          stride_(sample_count_ / fitting_interval_count + 1),
          sensitivities_(nodes_.size()),
          aim_vectors_(nodes_.size()),
          error_budgets_(nodes_.size(), INFINITY) {
        for (size_t sample = 0; sample < sample_count_; ++sample) {
            const std::span<const float> sample_budgets = timeline.get_error_budgets(sample);
            for (size_t node = 0; node < sample_budgets.size(); ++node)
                error_budgets_[node] = std::min(error_budgets_[node], sample_budgets[node]);
        }
    }

    void allocate_steps() {
        measure_sensitivities();
        set_min_error_budgets();
        quantize_morphs();

        for (const double error_budget : error_budgets_) multipliers_.push_back(1 / (error_budget * error_budget));
        set_steps(false);
        for (int iteration = 0; iteration < fitting_iteration_count; ++iteration) {
            const std::vector<double> ratios =
                quantizer_.quantize_and_measure(stride_, aim_vectors_, morph_error_budget_);
            for (size_t node = 0; node < nodes_.size(); ++node) {
                multipliers_[node] *= std::clamp(std::pow(ratios[node] / target_budget_fraction, 1.6), 1 / 16.0, 256.0);
            }
            set_steps(false);
        }
        for (int iteration = 0; iteration < max_tightening_iteration_count; ++iteration) {
            const std::vector<double> ratios = quantizer_.quantize_and_measure(1, aim_vectors_, morph_error_budget_);
            if (std::ranges::max(ratios) <= 1 || iteration + 1 == max_tightening_iteration_count) break;
            raise_multipliers(ratios, iteration);
        }
    }

private:
    void measure_sensitivities() {
        for (const Track& track : tracks_) {
            if (track.channel == Channel::weight) ++morphed_instances_[track.target].track_count;
        }
        for (size_t sample = 0; sample < sample_count_; ++sample) {
            const std::span<const Affine> world = quantizer_.get_exact_world(sample);
            for (size_t node = 0; node < nodes_.size(); ++node) {
                const Affine& parent = get_parent_transform(nodes_[node], world);
                const glm::dvec3 scale = glm::abs(quantizer_.get_exact_local(node, sample).scale);
                ErrorSensitivity& sensitivity = sensitivities_[node];
                sensitivity = {std::max(sensitivity.radius, metric_.compute_node_radius(node, world[node])),
                               std::max(sensitivity.bone_length, glm::distance(parent.origin, world[node].origin)),
                               std::max(sensitivity.parent_scale, compute_max_axis_scale(parent.linear)),
                               std::max({sensitivity.local_scale, scale.x, scale.y, scale.z})};
            }
            for (auto& [instance, morphed_instance] : morphed_instances_) {
                morphed_instance.scale =
                    std::max(morphed_instance.scale, metric_.compute_instance_scale(instance, world));
            }
        }
    }

    /// A track that moves by kilometres has coarse steps at best, even near the origin. A smaller error budget for the
    /// joints that it moves would make every other step its finest, without meeting that budget.
    void set_min_error_budgets() {
        // Rounding causes up to 0.87 of a step, and the other tracks need part of the budget.
        constexpr double min_budget_steps = 1.5;
        std::vector<double> steps(nodes_.size());
        for (size_t node = 0; node < nodes_.size(); ++node) {
            const Track* translation = quantizer_.get_node_tracks(node).translation;
            const bool is_moving = translation != nullptr && translation->max_sample_delta > 0;
            if (is_moving) steps[node] = translation->compute_min_step() * sensitivities_[node].parent_scale;
            if (const auto parent = nodes_[node].parent) steps[node] = std::max(steps[node], steps[*parent]);
            quantizer_.set_min_error_budget(node, min_budget_steps * steps[node]);
        }
    }

    /// The morphs of a mesh may all be off by half a step in the same direction, so they divide their budget.
    void quantize_morphs() {
        for (Track& track : tracks_) {
            if (track.channel != Channel::weight) continue;
            morph_error_budget_ = morph_budget_fraction * std::ranges::min(error_budgets_);
            const auto [track_count, scale] = morphed_instances_[track.target];
            track.set_step(2 * morph_error_budget_ /
                           (track_count * metric_.compute_morph_displacement(track.target, track.morph, scale)));
            for (size_t sample = 0; sample < sample_count_; ++sample) track.quantize_value(sample);
        }
    }

    /// Computes the steps from the multipliers, leaves first: an error that a track corrects does not constrain its
    /// ancestors.
    void set_steps(bool refine_only) {
        std::vector<ErrorMoments> node_moments(nodes_.size());
        for (size_t node = nodes_.size(); node-- > 0;) {
            ErrorMoments& moments = node_moments[node];
            moments.total.add({multipliers_[node]}, sensitivities_[node].radius);
            moments.uncorrected.add({multipliers_[node]}, sensitivities_[node].radius);
            moments.center += multipliers_[node] * metric_.get_node_center(node);
            set_node_steps(node, moments, refine_only);
            if (nodes_[node].parent) propagate_to_parent(node, moments, node_moments[*nodes_[node].parent]);
        }
    }

    void set_node_steps(size_t node, const ErrorMoments& moments, bool refine_only) {
        // Any change to a step changes the errors of the descendants unpredictably, so small changes are skipped.
        const auto update_step = [&](Track* track, double step) {
            if (track != nullptr && (!refine_only || step < 0.97 * track->step)) track->set_step(step);
        };
        const auto [rotation, translation, scale] = quantizer_.get_node_tracks(node);
        const ErrorSensitivity& sensitivity = sensitivities_[node];
        if (rotation != nullptr) {
            // A change in the stored value `p` rotates the joint by 4 / (1 + p.p) times as much.
            const glm::dvec3 nearest_value = glm::clamp(glm::dvec3(0), rotation->min_value, rotation->max_value);
            const double second = moments.uncorrected.second + corrected_error_weight * moments.total.second;
            update_step(rotation, (1 + glm::dot(nearest_value, nearest_value)) / (4 * std::sqrt(second)));
            aim_vectors_[node] =
                moments.center * (second > 0 ? sensitivity.parent_scale * sensitivity.parent_scale / second : 0);
        }
        const double zeroth = moments.uncorrected.zeroth + corrected_error_weight * moments.total.zeroth;
        update_step(translation, 1 / (sensitivity.parent_scale * std::sqrt(zeroth)));
        update_step(scale, sensitivity.local_scale / std::sqrt(moments.total.second));
    }

    void propagate_to_parent(size_t node, const ErrorMoments& moments, ErrorMoments& parent) const {
        const NodeTracks& tracks = quantizer_.get_node_tracks(node);
        Moments propagated = moments.uncorrected;
        if (is_animated(tracks.rotation))
            propagated = {std::lerp(multipliers_[node], propagated.zeroth, residual_aim_fraction)};
        parent.total.add(moments.total, sensitivities_[node].bone_length);
        parent.uncorrected.add(propagated, sensitivities_[node].bone_length);
        parent.center += propagated.zeroth * quantizer_.get_exact_local(node, 0).translation;
    }

    /// Raises the multiplier of each joint that exceeds its budget, by more in later iterations. With more samples, one
    /// is more likely to exceed its budget after each change, so a long clip starts with a larger factor to limit the
    /// iterations.
    void raise_multipliers(std::span<const double> ratios, int iteration) {
        const double iteration_offset = 2 * std::log2(std::max(static_cast<double>(sample_count_) / 2048, 1.0));
        const double margin = 1.08 * std::pow(1.01, (iteration + iteration_offset) * (iteration + iteration_offset));
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (ratios[node] > 1) multipliers_[node] *= std::min(std::pow(ratios[node], 3) * margin, 256.0);
        }
        set_steps(true);
    }

    struct MorphedInstance {
        double track_count = 0;
        double scale = 0;
    };

    size_t sample_count_;
    const ErrorMetric& metric_;
    std::span<const source::Node> nodes_;
    std::span<Track> tracks_;
    Quantizer quantizer_;
    double morph_error_budget_ = 0;
    size_t stride_;
    std::map<uint32_t, MorphedInstance> morphed_instances_;
    /// For each node.
    std::vector<ErrorSensitivity> sensitivities_;
    std::vector<glm::dvec3> aim_vectors_;
    /// The smallest in the clip.
    std::vector<float> error_budgets_;
    std::vector<double> multipliers_;
};

}  // namespace

void allocate_bits(const Timeline& timeline, const ErrorMetric& metric, std::span<Track> tracks) {
    if (!tracks.empty()) BitAllocator(timeline, metric, tracks).allocate_steps();
}

}  // namespace kineo::cooking

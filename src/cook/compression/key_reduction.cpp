#include "cook/compression/key_reduction.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cook/compression/interpolation_error_metric.h"
#include "cook/compression/key_times.h"
#include "kineo/core/limits.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

using source::Side;

/// The fraction of the error bound that interpolation may use; quantisation gets the rest.
constexpr double interpolation_budget_fraction = 0.6;
/// Errors are measured at a few times in each interval, so part of each bound is reserved for the times between.
constexpr double measured_error_fraction = 0.92;
constexpr double min_interval_seconds = 1e-5;
/// The search accepts a segment of this fraction of the longest possible length.
constexpr double min_length_ratio = 0.9;
/// Where the errors of a chord, against a parabola, an S-curve or an arc, are greatest.
constexpr std::array probe_fractions{0.5, 0.21, 0.79};

/// Extends a timeline to successive required times, and inserts the samples that the error bound needs.
class TimelineRefiner {
public:
    TimelineRefiner(const source::Clip& clip, const ErrorMetric& metric, const KeyTimes& keys,
                    double sample_error_bound, double interval_error_bound)
        : clip_(clip),
          interpolation_metric_(clip, metric),
          keys_(keys),
          sample_error_bound_(sample_error_bound),
          interval_error_bound_(interval_error_bound),
          tolerance_((interval_error_bound - (1 - interpolation_budget_fraction) * sample_error_bound) *
                     measured_error_fraction),
          last_pose_(source::evaluate_pose(metric.get_model(), clip, 0)),
          next_pose_(last_pose_),
          errors_(last_pose_.local.size()),
          timeline_{.samples = {{0}},
                    .error_budgets = std::vector(errors_.size(), static_cast<float>(sample_error_bound))} {}

    void extend_timeline(const Sample& end) {
        if (!std::isfinite(tolerance_)) return append_sample(end);
        while (true) {
            const Sample next = find_farthest_sample(end);
            append_sample(next);
            std::swap(last_pose_, next_pose_);
            if (next.seconds == end.seconds) return;
        }
    }

    Timeline release_timeline() && { return std::move(timeline_); }

private:
    /// Returns nearly the farthest sample that one linear segment can reach. It is the last one measured.
    Sample find_farthest_sample(const Sample& end) {
        const double remaining_length = end.seconds - timeline_.samples.back().seconds;
        double valid_length = 0;
        double invalid_length = INFINITY;
        double length = last_length_;
        for (int attempt = 0;; ++attempt) {
            if (std::isinf(invalid_length) && 1.3 * length >= remaining_length) length = remaining_length;
            const double error = measure_segment_error(make_sample(length, end));
            (error <= tolerance_ ? valid_length : invalid_length) = length;
            const bool is_tight = error <= tolerance_ && error > 0.8 * tolerance_;
            if (valid_length == remaining_length || is_tight || valid_length > min_length_ratio * invalid_length) break;

            // A smooth curve's error grows with the square of the length. If that estimate keeps failing, bisect.
            const double limit = std::min(invalid_length, 4 * length);
            const double estimate =
                attempt < 4 ? 0.97 * length * std::sqrt(tolerance_ / error) : (valid_length + limit) / 2;
            length = std::clamp(estimate, std::lerp(valid_length, limit, 0.02), std::lerp(valid_length, limit, 0.85));
        }
        last_length_ = valid_length < remaining_length ? valid_length : std::max(valid_length, last_length_);
        const Sample farthest = make_sample(valid_length, end);
        // Just before the end there may be a corner that the search did not sample.
        const std::span<const double> last_keys = keys_.list_keys_between(farthest.seconds, end.seconds);
        const bool may_reach_corner = invalid_length == remaining_length &&
                                      valid_length > min_length_ratio * remaining_length && !last_keys.empty();
        if (may_reach_corner && measure_segment_error({last_keys.front()}) <= tolerance_) return {last_keys.front()};
        if (may_reach_corner || length != valid_length) measure_segment_error(farthest);
        return farthest;
    }

    /// Returns the sample `length` seconds after the last, or a key just before that: a segment should end on a corner.
    Sample make_sample(double length, const Sample& end) const {
        const double from = timeline_.samples.back().seconds;
        if (length >= end.seconds - from) return end;
        const std::span<const double> keys = keys_.list_keys_between(from + min_length_ratio * length, from + length);
        return {keys.empty() ? from + length : keys.back()};
    }

    /// Returns the error of a linear segment from the last sample to `end`. Stops early once it exceeds the tolerance.
    double measure_segment_error(const Sample& end) {
        const double from = timeline_.samples.back().seconds;
        source::apply_clip(clip_, end.seconds, next_pose_, end.side);
        std::ranges::fill(errors_, 0);
        if (end.seconds - from <= min_interval_seconds) return 0;
        double max_segment_error = 0;
        const auto is_within_tolerance = [&](double time) {
            const double weight = (time - from) / (end.seconds - from);
            max_segment_error = std::max(
                max_segment_error, interpolation_metric_.measure_error(last_pose_, next_pose_, weight, time, errors_));
            return max_segment_error <= tolerance_;
        };
        const auto is_piece_within_tolerance = [&](double start, double stop) {
            // A linear piece that is a small part of the segment has no curvature to measure.
            if (!keys_.has_cubics && 3 * (stop - start) < end.seconds - from)
                return is_within_tolerance((start + stop) / 2);
            return std::ranges::all_of(probe_fractions, [&](double fraction) {
                return is_within_tolerance(std::lerp(start, stop, fraction));
            });
        };
        double start = from;
        for (const double key : keys_.list_keys_between(from, end.seconds)) {
            if (!is_within_tolerance(key) || !is_piece_within_tolerance(start, key)) return max_segment_error;
            start = key;
        }
        is_piece_within_tolerance(start, end.seconds);
        return max_segment_error;
    }

    void append_sample(const Sample& sample) {
        std::vector<float>& error_budgets = timeline_.error_budgets;
        const size_t previous_offset = error_budgets.size() - errors_.size();
        for (size_t node = 0; node < errors_.size(); ++node) {
            const auto error_budget = static_cast<float>(
                std::min(sample_error_bound_, interval_error_bound_ - errors_[node] / measured_error_fraction));
            error_budgets[previous_offset + node] = std::min(error_budgets[previous_offset + node], error_budget);
            error_budgets.push_back(error_budget);
        }
        timeline_.samples.push_back(sample);
        if (error_budgets.size() > limits::max_joint_sample_count) {
            throw_error(ErrorCode::limit_exceeded, "the error bound needs more than the limit of {} joint samples",
                        limits::max_joint_sample_count);
        }
    }

    const source::Clip& clip_;
    InterpolationErrorMetric interpolation_metric_;
    const KeyTimes& keys_;
    double sample_error_bound_;
    double interval_error_bound_;
    double tolerance_;
    /// The length of the last segment, as the first estimate for the next.
    double last_length_ = INFINITY;
    source::Pose last_pose_;
    /// The end pose and each node's error for the segment that was measured last.
    source::Pose next_pose_;
    std::vector<double> errors_;
    Timeline timeline_;
};

/// The times that must be stored, apart from jumps.
struct Grid {
    std::vector<double> times;
    bool is_uniform = true;
    bool is_frame_grid = false;
};

Grid choose_grid(const source::Clip& clip, const KeyTimes& keys) {
    const double frame_count = clip.duration * clip.frame_rate;
    Grid grid;
    // A long take with few keys is better followed as a curve than stored frame by frame.
    grid.is_frame_grid =
        frame_count >= 1 && frame_count <= std::max(4096.0, 4.0 * static_cast<double>(keys.keys.size()));
    grid.is_uniform = !grid.is_frame_grid || std::abs(frame_count - std::round(frame_count)) < 1e-3;

    const double interval_count = grid.is_frame_grid ? (grid.is_uniform ? std::round(frame_count) : frame_count)
                                                     : static_cast<double>(keys.count_uniform_intervals().value_or(1));
    for (size_t index = 1; static_cast<double>(index) < interval_count; ++index) {
        grid.times.push_back(clip.duration * static_cast<double>(index) / interval_count);
    }
    grid.times.push_back(clip.duration);
    return grid;
}

/// Estimates from a few probes whether, in most of the clip, one segment can replace two of `interval_count`.
bool is_low_frequency(const source::Clip& clip, const ErrorMetric& metric, size_t interval_count, double bound) {
    constexpr size_t probe_count = 8;
    if (interval_count < 2 * probe_count) return false;
    const double interval_seconds = clip.duration / static_cast<double>(interval_count);
    InterpolationErrorMetric interpolation_metric(clip, metric);
    std::vector<double> errors(metric.get_model().nodes.size());
    size_t failed_probe_count = 0;
    for (size_t probe_index = 0; probe_index < probe_count && failed_probe_count < probe_count / 2; ++probe_index) {
        const double center_seconds = clip.duration * (static_cast<double>(probe_index) + 0.5) / probe_count;
        const auto sample_pose = [&](double offset) {
            return source::evaluate_pose(metric.get_model(), clip, center_seconds + offset * interval_seconds);
        };
        failed_probe_count += interpolation_metric.measure_error(sample_pose(-1), sample_pose(1), 0.5, center_seconds,
                                                                 errors) > interpolation_budget_fraction * bound
                                  ? 1
                                  : 0;
    }
    return failed_probe_count < probe_count / 2;
}

/// Returns only the samples that keep the error within `bound`, if that saves more than their time table and finer
/// steps cost.
std::optional<Timeline> make_reduced_timeline(const source::Clip& clip, const ErrorMetric& metric, const KeyTimes& keys,
                                              size_t interval_count, double bound) {
    if (!keys.jumps.empty() || !is_low_frequency(clip, metric, interval_count, bound)) return {};
    TimelineRefiner refiner(clip, metric, keys, bound, bound);
    refiner.extend_timeline({clip.duration});
    Timeline timeline = std::move(refiner).release_timeline();
    if (2 * timeline.samples.size() > interval_count) return {};
    return timeline;
}

}  // namespace

Timeline choose_sample_times(const source::Clip& clip, const ErrorMetric& metric, const ErrorBounds& bounds) {
    const KeyTimes keys(clip);
    if (!keys.has_motion || clip.duration == 0) {
        return {{{0}, {clip.duration}},
                true,
                std::vector(2 * metric.get_model().nodes.size(), static_cast<float>(bounds.max_error))};
    }

    const Grid grid = choose_grid(clip, keys);
    if (auto timeline = make_reduced_timeline(clip, metric, keys, grid.times.size(), bounds.max_error))
        return std::move(*timeline);
    TimelineRefiner refiner(clip, metric, keys, bounds.max_error,
                            grid.is_frame_grid ? bounds.max_error_between_frames : bounds.max_error);
    auto jump = keys.jumps.begin();
    double last_jump_time = 0;
    for (const double time : grid.times) {
        for (; jump != keys.jumps.end() && *jump <= time; last_jump_time = *jump++) {
            refiner.extend_timeline({*jump, Side::before});
            refiner.extend_timeline({*jump});
        }
        if (time > last_jump_time) refiner.extend_timeline({time});
    }
    Timeline timeline = std::move(refiner).release_timeline();
    timeline.is_uniform = grid.is_uniform && keys.jumps.empty() && timeline.samples.size() == grid.times.size() + 1;
    return timeline;
}

}  // namespace kineo::cooking

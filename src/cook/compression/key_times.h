#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "kineo/source/model.h"

namespace kineo::cooking {

/// Whether the curve has the same value at all times.
template <class T>
bool is_constant_curve(const source::Curve<T>& curve) {
    const auto is_zero = [](const T& slope) { return slope == slope * 0.0; };
    return std::ranges::adjacent_find(curve.values, std::not_equal_to()) == curve.values.end() &&
           std::ranges::all_of(curve.slopes_in, is_zero) && std::ranges::all_of(curve.slopes_out, is_zero);
}

/// Files store times as floats, so times closer than this are equal.
inline double compute_time_precision(double seconds) {
    return std::max(seconds, 4.0) * 0x1p-22;
}

/// The times of the keys and discontinuities inside a clip.
struct KeyTimes {
    explicit KeyTimes(const source::Clip& clip) : duration(clip.duration) {
        for (const source::NodeTrack& track : clip.node_tracks) {
            add_curve(track.translation);
            add_curve(track.rotation);
            add_curve(track.scale);
        }
        for (const source::MorphTrack& track : clip.morph_tracks) add_curve(track.weight);
        std::ranges::sort(jumps);
        jumps.erase(std::unique(jumps.begin(), jumps.end()), jumps.end());
        std::ranges::sort(keys);
        keys.erase(
            std::unique(keys.begin(), keys.end(), [](double a, double b) { return b - a < compute_time_precision(b); }),
            keys.end());
    }

    template <class T>
    void add_curve(const source::Curve<T>& curve) {
        if (curve.times.size() < 2 || is_constant_curve(curve)) return;
        has_cubics |= curve.interpolation == source::Interpolation::cubic;
        has_motion = true;
        // Most curves of a clip have their keys at the same times.
        const bool is_new = previous_times == nullptr || *previous_times != curve.times;
        previous_times = &curve.times;
        for (size_t key = 0; key < curve.times.size(); ++key) {
            const double time = curve.times[key];
            if (time <= 0 || time > duration) continue;
            const bool may_jump =
                key > 0 && (curve.interpolation == source::Interpolation::step || curve.times[key - 1] == time);
            if (may_jump && curve.values[key] != curve.values[key - 1]) jumps.push_back(time);
            if (is_new && time > compute_time_precision(0) && time < duration - compute_time_precision(duration))
                keys.push_back(time);
        }
    }

    /// Returns the keys that are inside the interval by more than the time precision.
    std::span<const double> list_keys_between(double from, double to) const {
        const auto first = std::ranges::upper_bound(keys, from + compute_time_precision(from));
        return {first, std::lower_bound(first, keys.end(), to - compute_time_precision(to))};
    }

    /// Returns the number of uniform intervals whose ends include every key, if few of those ends have no key.
    std::optional<size_t> count_uniform_intervals() const {
        if (keys.empty()) return 1;
        double min_gap = std::min(keys.front(), duration - keys.back());
        for (size_t key = 1; key < keys.size(); ++key) min_gap = std::min(min_gap, keys[key] - keys[key - 1]);
        // The shortest gap is rounded too coarsely to divide a long clip by, so count the intervals gap by gap.
        double interval_count = std::round(keys.front() / min_gap) + std::round((duration - keys.back()) / min_gap);
        for (size_t key = 1; key < keys.size(); ++key)
            interval_count += std::round((keys[key] - keys[key - 1]) / min_gap);

        const double interval = duration / interval_count;
        const auto is_on_grid = [&](double time) {
            return std::abs(std::remainder(time, interval)) < compute_time_precision(time);
        };
        if (interval_count > 1.25 * static_cast<double>(keys.size() + 1) || !std::ranges::all_of(keys, is_on_grid))
            return {};
        return static_cast<size_t>(interval_count);
    }

    double duration;
    bool has_motion = false;
    bool has_cubics = false;
    const std::vector<double>* previous_times = nullptr;
    std::vector<double> keys;
    std::vector<double> jumps;
};

}  // namespace kineo::cooking

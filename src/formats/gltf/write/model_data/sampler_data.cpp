#include "formats/gltf/write/model_data/sampler_data.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/gltf/write/model_data/size_limit.h"

namespace kineo::formats::glb {
namespace {

using source::Curve;
using source::Interpolation;
using source::Side;

struct KeyTime {
    double seconds;
    Side side;

    auto operator<=>(const KeyTime&) const = default;
};

void append_floats(double value, std::vector<float>& out) {
    out.push_back(static_cast<float>(value));
}
void append_floats(const glm::dvec3& value, std::vector<float>& out) {
    for (const double component : {value.x, value.y, value.z}) append_floats(component, out);
}
void append_floats(const glm::dquat& value, std::vector<float>& out) {
    for (const double component : {value.x, value.y, value.z, value.w}) append_floats(component, out);
}

/// glTF requires unit rotation keys. Normalizing a spline's keys, or trimming it between two keys, changes its path, so
/// such a spline is refitted with shorter segments.
template <class T>
bool needs_refitting(const Curve<T>& curve, double duration) {
    if constexpr (std::is_same_v<T, glm::dquat>) {
        const auto is_unit = [](const T& key) { return std::abs(glm::length(key) - 1) < 1e-6; };
        const bool is_trimmed = curve.times.front() < 0 || curve.times.back() > duration;
        return curve.interpolation == Interpolation::cubic &&
               (is_trimmed || !std::ranges::all_of(curve.values, is_unit));
    }
    return false;
}

template <class T>
void add_key_times(const Curve<T>& curve, Interpolation output_interpolation, double duration,
                   std::vector<KeyTime>& key_times) {
    constexpr int refit_segment_count = 16;
    const int segment_count = needs_refitting(curve, duration) ? refit_segment_count : 1;
    for (size_t key = 0; key < curve.times.size(); ++key) {
        const double seconds = std::clamp(curve.times[key], 0.0, duration);
        key_times.push_back({seconds, Side::after});
        if (key == 0) continue;

        const bool has_discontinuity =
            curve.interpolation == Interpolation::step || curve.times[key] == curve.times[key - 1];
        if (has_discontinuity && seconds > 0 && output_interpolation != Interpolation::step)
            key_times.push_back({seconds, Side::before});
        const double previous = std::clamp(curve.times[key - 1], 0.0, duration);
        for (int segment = 1; segment < segment_count; ++segment) {
            key_times.push_back(
                {std::lerp(previous, seconds, static_cast<double>(segment) / segment_count), Side::after});
        }
    }
}

/// Where times round to the same float, the earlier ones are decremented. Those that become negative are removed.
std::vector<float> make_increasing_times(std::vector<KeyTime>& key_times) {
    std::vector<float> times(key_times.size());
    float limit = std::numeric_limits<float>::max();
    for (size_t key = key_times.size(); key-- > 0;) {
        times[key] = std::min(static_cast<float>(key_times[key].seconds), limit);
        limit = std::nextafter(times[key], -1.0f);
    }
    const auto negative_count = std::ranges::lower_bound(times, 0.0f) - times.begin();
    times.erase(times.begin(), times.begin() + negative_count);
    key_times.erase(key_times.begin(), key_times.begin() + negative_count);
    return times;
}

/// Returns the slope at `from_seconds` of the segment towards `to_seconds`, which may be earlier or later.
template <class T>
T compute_one_sided_slope(const Curve<T>& curve, bool should_refit, double from_seconds, double to_seconds) {
    const auto [min_seconds, max_seconds] = std::minmax(from_seconds, to_seconds);
    if (from_seconds == to_seconds || max_seconds <= curve.times.front() || min_seconds >= curve.times.back())
        return curve.values[0] * 0.0;

    const bool is_forward = to_seconds > from_seconds;
    const auto keys = std::ranges::equal_range(curve.times, from_seconds);
    if (curve.interpolation == Interpolation::cubic && !keys.empty() && !should_refit) {
        const auto first = static_cast<size_t>(keys.begin() - curve.times.begin());
        return is_forward ? curve.slopes_out[first + keys.size() - 1] : curve.slopes_in[first];
    }
    // This difference of four points is exact for a cubic.
    const T start = curve.evaluate(from_seconds, is_forward ? Side::after : Side::before);
    const auto compute_delta = [&](double fraction) {
        return curve.evaluate(std::lerp(from_seconds, to_seconds, fraction), is_forward ? Side::before : Side::after) +
               start * -1.0;
    };
    return (compute_delta(1.0 / 3) * 9.0 + compute_delta(2.0 / 3) * -4.5 + compute_delta(1)) /
           (to_seconds - from_seconds);
}

}  // namespace

template <class T>
SamplerData make_sampler_data(std::span<const Curve<T>* const> curves, double duration) {
    SamplerData keys;
    bool should_refit = false;
    for (const Curve<T>* curve : curves) {
        keys.interpolation = std::max(keys.interpolation, curve->interpolation);
        should_refit |= needs_refitting(*curve, duration);
    }

    // glTF has no duration but the time of the last key.
    std::vector<KeyTime> key_times{{duration, Side::after}};
    for (const Curve<T>* curve : curves) add_key_times(*curve, keys.interpolation, duration, key_times);
    std::ranges::sort(key_times);
    key_times.erase(std::ranges::unique(key_times).begin(), key_times.end());
    keys.times = make_increasing_times(key_times);
    if (key_times.size() == 1) keys.interpolation = Interpolation::step;

    const bool cubic = keys.interpolation == Interpolation::cubic;
    check_file_size(key_times.size() * curves.size() * (cubic ? 3 : 1) * sizeof(T) / 2);
    for (size_t key = 0; key < key_times.size(); ++key) {
        const KeyTime current = key_times[key];
        const auto append_slopes = [&](const KeyTime& adjacent) {
            for (const Curve<T>* curve : curves) {
                append_floats(compute_one_sided_slope(*curve, should_refit, current.seconds, adjacent.seconds),
                              keys.values);
            }
        };
        if (cubic) append_slopes(key > 0 ? key_times[key - 1] : current);
        for (const Curve<T>* curve : curves) append_floats(curve->evaluate(current.seconds, current.side), keys.values);
        if (cubic) append_slopes(key + 1 < key_times.size() ? key_times[key + 1] : current);
    }
    return keys;
}

template SamplerData make_sampler_data(std::span<const Curve<double>* const>, double);
template SamplerData make_sampler_data(std::span<const Curve<glm::dvec3>* const>, double);
template SamplerData make_sampler_data(std::span<const Curve<glm::dquat>* const>, double);

}  // namespace kineo::formats::glb

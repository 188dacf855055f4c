#include "source/trim.h"

#include <algorithm>
#include <array>

namespace kineo::source {
namespace {

/// A cut this close to a key is at the key. Key times are rounded, in glTF to floats.
double compute_snap_seconds(double seconds) {
    return 1e-6 + 2e-7 * std::abs(seconds);
}

/// A curve's value and slope, without the normalisation that `Curve::evaluate` applies to rotations.
template <class T>
struct CurvePoint {
    T value;
    T slope;
};

template <class T>
CurvePoint<T> evaluate_point(const Curve<T>& curve, double seconds, Side side) {
    const auto next_time = side == Side::after ? std::ranges::upper_bound(curve.times, seconds)
                                               : std::ranges::lower_bound(curve.times, seconds);
    if (next_time == curve.times.begin()) return {curve.values.front(), curve.values.front() * 0.0};
    if (next_time == curve.times.end()) return {curve.values.back(), curve.values.back() * 0.0};
    if (curve.interpolation != Interpolation::cubic) return {curve.evaluate(seconds, side), curve.values.front() * 0.0};

    // The Hermite segment as a polynomial in the seconds since its first key.
    const auto next_key = static_cast<size_t>(next_time - curve.times.begin());
    const double interval_seconds = curve.times[next_key] - curve.times[next_key - 1];
    const double elapsed = seconds - curve.times[next_key - 1];
    const T& linear = curve.slopes_out[next_key - 1];
    const T chord = (curve.values[next_key] - curve.values[next_key - 1]) / interval_seconds;
    const T quadratic = (chord * 3.0 - linear * 2.0 - curve.slopes_in[next_key]) / interval_seconds;
    const T cubic = (linear + curve.slopes_in[next_key] - chord * 2.0) / (interval_seconds * interval_seconds);
    return {curve.values[next_key - 1] + (linear + (quadratic + cubic * elapsed) * elapsed) * elapsed,
            linear + (quadratic * 2.0 + cubic * (3 * elapsed)) * elapsed};
}

double snap_to_key(const std::vector<double>& times, double seconds) {
    const auto key = std::ranges::lower_bound(times, seconds - compute_snap_seconds(seconds));
    return key != times.end() && *key <= seconds + compute_snap_seconds(seconds) ? *key : seconds;
}

/// A range of a source clip, and where it lies in the result.
struct ClipRange {
    double start = 0;
    double end = 0;
    double output_start = 0;
    double output_end = 0;
};

/// Appends keys at both ends of the range, and the curve's keys between them.
template <class T>
void append_range(const Curve<T>& curve, const ClipRange& range, Curve<T>& output) {
    const bool is_cubic = curve.interpolation == Interpolation::cubic;
    const auto append_key = [&](double seconds, const T& value, const T& slope_in, const T& slope_out) {
        is_cubic ? output.add(seconds, value, slope_in, slope_out) : output.add(seconds, value);
    };
    const double start = snap_to_key(curve.times, range.start);
    const double end = snap_to_key(curve.times, range.end);
    const CurvePoint<T> first = evaluate_point(curve, start, Side::after);
    append_key(range.output_start, first.value, first.slope, first.slope);
    if (end <= start) return;

    const T zero_slope = first.slope * 0.0;
    auto key = static_cast<size_t>(std::ranges::upper_bound(curve.times, start) - curve.times.begin());
    for (; key < curve.times.size() && curve.times[key] < end; ++key) {
        // A curve is flat outside its keys, whatever slopes they store.
        append_key(
            std::clamp(range.output_start + (curve.times[key] - range.start), range.output_start, range.output_end),
            curve.values[key], is_cubic && key > 0 ? curve.slopes_in[key] : zero_slope,
            is_cubic && key + 1 < curve.times.size() ? curve.slopes_out[key] : zero_slope);
    }
    const CurvePoint<T> last = evaluate_point(curve, end, Side::before);
    append_key(range.output_end, last.value, last.slope, last.slope);
    // The pose on the last frame belongs to the range, also where the curve jumps to it.
    const T final_value = evaluate_point(curve, end, Side::after).value;
    if (curve.evaluate(end, Side::before) != curve.evaluate(end, Side::after))
        append_key(range.output_end, final_value, zero_slope, zero_slope);
}

template <class T>
Curve<T> join_curve_ranges(const Curve<T>& curve, std::span<const ClipRange> ranges) {
    if (curve.times.size() <= 1) return curve;
    Curve<T> output{.interpolation = curve.interpolation};
    for (const ClipRange& range : ranges) append_range(curve, range, output);
    return output;
}

/// The tracks of `clip` in each of `ranges` in turn, without events.
Clip join_clip_ranges(const Clip& clip, std::span<const ClipRange> ranges) {
    Clip output{.name = clip.name,
                .duration = ranges.back().output_end,
                .frame_rate = clip.frame_rate,
                .source_index = clip.source_index,
                .wrap = clip.wrap,
                .has_explicit_wrap = clip.has_explicit_wrap};
    for (const NodeTrack& track : clip.node_tracks) {
        output.node_tracks.push_back({track.node, join_curve_ranges(track.translation, ranges),
                                      join_curve_ranges(track.rotation, ranges),
                                      join_curve_ranges(track.scale, ranges)});
    }
    for (const MorphTrack& track : clip.morph_tracks) {
        output.morph_tracks.push_back({track.instance, track.morph, join_curve_ranges(track.weight, ranges)});
    }
    return output;
}

}  // namespace

Clip trim_clip(const Clip& clip, double start_seconds, double end_seconds) {
    const double duration = end_seconds - start_seconds;
    // Keys past the clip's ends do not play, so the range that is read stops there.
    const double start = std::clamp(start_seconds, 0.0, clip.duration);
    const double end = std::clamp(end_seconds, 0.0, clip.duration);
    const ClipRange range{start, end, std::clamp(start - start_seconds, 0.0, duration),
                          std::clamp(end - start_seconds, 0.0, duration)};
    Clip output = join_clip_ranges(clip, {&range, 1});
    output.duration = duration;
    // An export can cut the channels that only the original file has at their end, and nowhere else.
    if (start_seconds == 0) output.origin = clip.origin;
    for (const Event& event : clip.events) {
        if (event.seconds >= start_seconds && event.seconds <= end_seconds) {
            output.events.push_back({event.name, event.seconds - start_seconds});
        }
    }
    return output;
}

Clip rotate_clip(const Clip& clip, double start_seconds) {
    const double wrap_seconds = clip.duration - start_seconds;
    const std::array ranges{ClipRange{start_seconds, clip.duration, 0, wrap_seconds},
                            ClipRange{0, start_seconds, wrap_seconds, clip.duration}};
    Clip output = join_clip_ranges(clip, ranges);
    for (const Event& event : clip.events) {
        const double seconds =
            event.seconds >= start_seconds ? event.seconds - start_seconds : event.seconds + wrap_seconds;
        output.events.push_back({event.name, std::min(seconds, clip.duration)});
    }
    return output;
}

}  // namespace kineo::source

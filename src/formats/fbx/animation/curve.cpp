#include "formats/fbx/animation/curve.h"

#include <algorithm>
#include <cmath>

namespace kineo::formats::fbx {
namespace {

/// The file's codes for extrapolation outside the keys. Any other code holds the value constant.
enum class ExtrapolationMode : char { slope = 'K', repeat = 'R', mirror = 'M', repeat_relative = 'A' };

Segment make_linear_segment(double start, double end, double value, double slope = 0) {
    return {start, end, {value, slope}, {value + slope * (end - start), slope}};
}

/// The segment with time running backwards about 0.
Segment reverse_time(const Segment& s) {
    return {-s.end, -s.start, {s.to.value, -s.to.slope}, {s.from.value, -s.from.slope}, s.to_weight, s.from_weight};
}

std::vector<Segment> reverse_time(std::vector<Segment> segments) {
    std::ranges::reverse(segments);
    for (Segment& segment : segments) segment = reverse_time(segment);
    return segments;
}

/// What follows the last key, from `from` at the latest until past `end_time`.
std::vector<Segment> extrapolate_keys(const Keys& keys, const Record& extrapolation, double from, double end_time,
                                      Budget& budget) {
    const Value& type = extrapolation["Type"].get_value();
    const auto mode =
        static_cast<ExtrapolationMode>(type.bytes.empty() ? static_cast<char>(type.integer) : type.bytes[0]);
    const int64_t repetition_count = extrapolation["Repetition"] ? extrapolation["Repetition"].get_value().integer : -1;
    const bool is_repeating = mode == ExtrapolationMode::repeat || mode == ExtrapolationMode::mirror ||
                              mode == ExtrapolationMode::repeat_relative;
    if (!is_repeating || repetition_count == 0 || end_time <= keys.last_time) {
        const double slope = mode == ExtrapolationMode::slope ? keys.segments.back().to.slope : 0;
        return {make_linear_segment(keys.last_time, end_time + 1, keys.last_value, slope)};
    }

    const double period = keys.last_time - keys.first_time;
    const double max_cycle_count = repetition_count < 0 ? INFINITY : static_cast<double>(repetition_count);
    const double end_cycle = std::min(max_cycle_count, std::floor((end_time - keys.last_time) / period) + 1);
    const double first_cycle = std::clamp(std::floor((from - keys.last_time) / period) - 1, 0.0, end_cycle - 1);
    const double count = (end_cycle - first_cycle) * static_cast<double>(keys.segments.size());
    if (count > limits::max_key_count)
        throw_error(ErrorCode::limit_exceeded, "a curve repeats to {:.0f} keys, which exceed the limit of {}", count,
                    limits::max_key_count);
    budget.consume_memory<Segment>(static_cast<size_t>(count));

    const std::vector<Segment> reversed_curve = reverse_time(keys.segments);
    const double offset_per_cycle = mode == ExtrapolationMode::repeat_relative ? keys.last_value - keys.first_value : 0;
    std::vector<Segment> segments;
    double time = keys.last_time + first_cycle * period;
    double value = 0;
    for (size_t step = 0; step < static_cast<size_t>(end_cycle - first_cycle); ++step) {
        const double cycle = first_cycle + static_cast<double>(step);
        const bool is_reversed = mode == ExtrapolationMode::mirror && std::fmod(cycle, 2) == 0;
        const double time_offset = keys.last_time + cycle * period - (is_reversed ? -keys.last_time : keys.first_time);
        const double value_offset = offset_per_cycle * (cycle + 1);
        for (Segment segment : is_reversed ? reversed_curve : keys.segments) {
            segment.start = time;
            segment.end += time_offset;
            segment.from.value += value_offset;
            segment.to.value += value_offset;
            if (segment.end <= time) continue;
            segments.push_back(segment);
            time = segment.end;
        }
        value = (is_reversed ? keys.first_value : keys.last_value) + value_offset;
    }
    segments.push_back(make_linear_segment(time, std::max(time, end_time) + 1, value));
    return segments;
}

}  // namespace

Curve::Curve(Scene& scene, const Object& curve, const Timeline& timeline, double default_value) : Curve(default_value) {
    std::optional<Keys> keys = read_keys(scene, curve, timeline);
    if (!keys) return;
    has_keys_ = true;
    constant_.from = constant_.to = {keys->last_value};
    const auto is_flat = [&](const Segment& s) { return s.from == constant_.from && s.to == constant_.to; };
    if (std::ranges::all_of(keys->segments, is_flat)) return;

    std::vector<Segment> before;
    std::vector<Segment> after;
    if (keys->first_time > 0) {
        const Keys reversed_curve{reverse_time(keys->segments), -keys->last_time, -keys->first_time, keys->last_value,
                                  keys->first_value};
        before = reverse_time(
            extrapolate_keys(reversed_curve, curve["Pre-Extrapolation"], -timeline.duration, 0, scene.budget));
    }
    if (keys->last_time <= timeline.duration) {
        after = extrapolate_keys(*keys, curve["Post-Extrapolation"], 0, timeline.duration, scene.budget);
    }
    segments_ = std::move(keys->segments);
    segments_.insert(segments_.begin(), before.begin(), before.end());
    segments_.insert(segments_.end(), after.begin(), after.end());
    segments_.erase(std::ranges::upper_bound(segments_, timeline.duration, {}, &Segment::start), segments_.end());
    segments_.erase(segments_.begin(), std::ranges::upper_bound(segments_, 0.0, {}, &Segment::end));
}

}  // namespace kineo::formats::fbx

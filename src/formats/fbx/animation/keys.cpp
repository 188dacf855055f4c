#include <algorithm>
#include <cmath>

#include "formats/fbx/animation/segment.h"
#include "support/checks.h"

namespace kineo::formats::fbx {
namespace {

namespace flag {
constexpr uint32_t constant = 1U << 1;
constexpr uint32_t cubic = 1U << 3;
/// On a constant key only; on a cubic one this bit means an automatic tangent.
constexpr uint32_t hold_next = 1U << 8;
constexpr uint32_t tcb = 1U << 9;
constexpr uint32_t user = 1U << 10;
constexpr uint32_t clamp_equal_neighbors = 1U << 12;
constexpr uint32_t time_independent = 1U << 13;
constexpr uint32_t no_overshoot = 1U << 14;
constexpr uint32_t weighted_out = 1U << 24;
constexpr uint32_t weighted_next_in = 1U << 25;
}  // namespace flag

/// A key that holds the next one's value still has its own at its own time, so the jump comes this much later.
constexpr double hold_next_delay = 1e-5;

/// The attributes that a run of keys shares. They describe the segment after each key.
struct KeyAttributes {
    uint32_t flags = 0;
    /// The slopes at the segment's two ends; for an automatic key its bias; for a TCB key those three.
    std::array<float, 3> data{};

    bool has_flag(uint32_t bit) const { return (flags & bit) != 0; }
    bool is_cubic() const { return has_flag(flag::cubic) && !has_flag(flag::constant); }
    double get_finite_data(size_t index) const { return std::isfinite(data[index]) ? data[index] : 0; }

    /// The third number's bits hold both weights, in ten-thousandths.
    float get_tangent_weight(uint32_t bit, int shift) const {
        if (!has_flag(bit)) return Segment::unweighted;
        return std::min(1.0f, static_cast<float>((std::bit_cast<uint32_t>(data[2]) >> shift) & 0xffffU) / 10000);
    }
};

/// The straight line from a key to a neighbour, if there is one at another time.
struct Chord {
    double seconds = 0;
    double slope = 0;
    double weight = Segment::unweighted;

    explicit operator bool() const { return seconds > 0; }
};

struct Slopes {
    double in = 0;
    double out = 0;
};

/// Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984.
Slopes compute_tcb_slopes(const KeyAttributes& attributes, const Chord& before, const Chord& after) {
    const double tension_factor = (1 - attributes.get_finite_data(0)) * (before && after ? 0.5 : 1);
    const double continuity = attributes.get_finite_data(1);
    const double incoming = tension_factor * (1 + attributes.get_finite_data(2)) * before.slope;
    const double outgoing = tension_factor * (1 - attributes.get_finite_data(2)) * after.slope;
    return {incoming + outgoing + continuity * (outgoing - incoming),
            incoming + outgoing - continuity * (outgoing - incoming)};
}

/// MotionBuilder steepens a tangent further once its bias is past 500%.
double compute_bias_gain(double bias_percent) {
    const double excess = std::max(0.0, std::abs(bias_percent) - 500);
    return excess * excess / 250;
}

double compute_auto_end_slope(const KeyAttributes& attributes, const Chord& chord, double bias_percent) {
    if (attributes.has_flag(flag::no_overshoot) ||
        (attributes.has_flag(flag::clamp_equal_neighbors) && chord.slope == 0))
        return 0;
    if (attributes.has_flag(flag::time_independent)) return chord.slope;
    return chord.slope + std::copysign(compute_bias_gain(bias_percent), bias_percent);
}

double compute_auto_slope(const KeyAttributes& attributes, const Chord& before, const Chord& after,
                          double bias_percent) {
    if (attributes.has_flag(flag::clamp_equal_neighbors) && (before.slope == 0 || after.slope == 0)) return 0;

    double slope = (before.slope + after.slope) / 2;
    if (attributes.has_flag(flag::time_independent)) {
        slope = (before.slope * before.seconds + after.slope * after.seconds) / (before.seconds + after.seconds);
    } else if (bias_percent != 0) {
        const double slope_difference = (bias_percent > 0 ? after.slope : before.slope) - slope;
        slope += slope_difference * std::abs(bias_percent) / 100;
        slope += std::copysign(compute_bias_gain(bias_percent),
                               std::abs(slope_difference) > 1e-5 ? slope_difference : bias_percent);
    }
    if (!attributes.has_flag(flag::no_overshoot)) return slope;

    // Neither handle may pass the value of the key that it points to.
    for (const Chord& chord : {before, after}) {
        const double max_slope = chord.weight > 0 ? chord.slope / chord.weight : 0;
        slope = std::clamp(slope, std::min(max_slope, 0.0), std::max(max_slope, 0.0));
    }
    return slope;
}

/// For a cubic key. `stored_in` is what the key before gave as this one's incoming slope.
Slopes compute_key_slopes(const KeyAttributes& attributes, const Chord& before, const Chord& after, double stored_in) {
    if (attributes.has_flag(flag::tcb)) return compute_tcb_slopes(attributes, before, after);
    const double stored_out = attributes.get_finite_data(0);
    if (attributes.has_flag(flag::user)) return {stored_in, stored_out};
    if (before && after) {
        const double out = compute_auto_slope(attributes, before, after, stored_out);
        return {stored_in == -stored_out ? out : compute_auto_slope(attributes, before, after, -stored_in), out};
    }
    const double slope = compute_auto_end_slope(attributes, before ? before : after, before ? -stored_in : stored_out);
    return {slope, slope};
}

/// Decodes the file's run-length encoded key attributes, one key at a time.
class KeyAttributeReader {
public:
    KeyAttributeReader(Scene& scene, const Object& curve)
        : flags_(scene.arrays.read<int32_t>(curve["KeyAttrFlags"])),
          run_lengths_(scene.arrays.read<int32_t>(curve["KeyAttrRefCount"])) {
        const Record& data = curve["KeyAttrDataFloat"];
        // From 7.2 on, ASCII files print these floats' bits as integers.
        if (scene.document.binary || scene.document.version < 7200) {
            data_ = scene.arrays.read<float>(data);
        } else {
            for (const int32_t bits : scene.arrays.read<int32_t>(data)) data_.push_back(std::bit_cast<float>(bits));
        }
        if (flags_.size() != run_lengths_.size() || data_.size() != 4 * flags_.size()) {
            throw_error("KeyAttrRefCount and KeyAttrDataFloat have {} and {} values; expected {} and {}",
                        run_lengths_.size(), data_.size(), flags_.size(), 4 * flags_.size());
        }
    }

    /// Whether a curve whose keys are all equal has no slope or bias to bend it between them.
    bool has_only_zero_tangents() const {
        for (size_t offset = 0; offset < data_.size(); offset += 4) {
            if (data_[offset] != 0 || data_[offset + 1] != 0) return false;
        }
        return true;
    }

    /// Keys past the last run keep its attributes, or are linear if there is no run.
    const KeyAttributes& read_next() {
        for (; remaining_count_ <= 0 && run_index_ < flags_.size(); ++run_index_) {
            remaining_count_ = run_lengths_[run_index_];
            attributes_ = {static_cast<uint32_t>(flags_[run_index_]),
                           {data_[4 * run_index_], data_[4 * run_index_ + 1], data_[4 * run_index_ + 2]}};
        }
        --remaining_count_;
        return attributes_;
    }

private:
    std::vector<int32_t> flags_;
    std::vector<int32_t> run_lengths_;
    std::vector<float> data_;
    size_t run_index_ = 0;
    int64_t remaining_count_ = 0;
    KeyAttributes attributes_;
};

/// Applies the key's interpolation to the last segment, which is linear so far. A cubic's end slope is provisional
/// until the next key is processed.
void apply_interpolation(const KeyAttributes& attributes, double slope_out, std::vector<Segment>& segments) {
    Segment& last = segments.back();
    if (attributes.is_cubic()) {
        last.from.slope = slope_out;
        last.to.slope = attributes.has_flag(flag::tcb) ? 0 : attributes.get_finite_data(1);
        last.from_weight = attributes.get_tangent_weight(flag::weighted_out, 0);
        last.to_weight = attributes.has_flag(flag::tcb) ? Segment::unweighted
                                                        : attributes.get_tangent_weight(flag::weighted_next_in, 16);
    } else if (attributes.has_flag(flag::constant)) {
        const Segment next{last.start + hold_next_delay, last.end, {last.to.value}, {last.to.value}};
        last.from = last.to = {last.from.value};
        if (attributes.has_flag(flag::hold_next) && next.start > last.start && next.start < last.end) {
            last.end = next.start;
            segments.push_back(next);
        }
    }
}

const std::vector<double>& read_times(Scene& scene, const Record& record, const Timeline& timeline) {
    const std::string_view stored = record.get_value().bytes;
    scene.budget.consume_steps(stored.size() / 16);
    if (!stored.empty() && stored == timeline.cached_time_bytes) return timeline.cached_times;

    const auto ticks = scene.arrays.read<int64_t>(record);
    std::vector<double> times(ticks.size());
    std::ranges::transform(ticks, times.begin(), [&](int64_t tick) { return timeline.to_seconds(tick); });
    if (const auto unsorted = std::ranges::is_sorted_until(times); unsorted != times.end()) {
        const auto key = unsorted - times.begin();
        throw_error("key {} ({:g} s) comes before key {} ({:g} s)", key, unsorted[0], key - 1, unsorted[-1]);
    }
    timeline.cached_time_bytes = stored;
    return timeline.cached_times = std::move(times);
}

}  // namespace

std::optional<Keys> read_keys(Scene& scene, const Object& curve, const Timeline& timeline) {
    const std::vector<double>& times = read_times(scene, curve["KeyTime"], timeline);
    const auto values = scene.arrays.read<float>(curve["KeyValueFloat"]);
    if (times.size() != values.size())
        throw_error("KeyValueFloat has {} values; expected {}, one for each key time", values.size(), times.size());
    if (times.empty()) return std::nullopt;
    check_limit(times.size(), limits::max_key_count, "keys");

    Keys keys{{}, times.front(), times.back(), values.front(), values.back()};
    KeyAttributeReader attribute_reader(scene, curve);
    if (attribute_reader.has_only_zero_tangents() && std::ranges::count(values, values.front()) == std::ssize(values))
        return keys;

    scene.budget.consume_steps(4 * times.size());
    keys.segments.reserve(times.size() + 1);
    // The slope of the line to each key from the one before.
    std::vector<double> chord_slopes(times.size() + 1);
    for (size_t key = 1; key < times.size(); ++key) {
        const double seconds = times[key] - times[key - 1];
        chord_slopes[key] = seconds > 0 ? (double{values[key]} - values[key - 1]) / seconds : 0;
    }
    float weight_in = Segment::unweighted;
    bool is_after_cubic = false;
    double time = keys.first_time;
    for (size_t key = 0; key < times.size(); ++key) {
        const size_t next = std::min(key + 1, times.size() - 1);
        const double next_time = times[next];
        if (!std::isfinite(values[key]))
            throw_error("the value of key {} is {}; expected a finite number", key, values[key]);

        const KeyAttributes& attributes = attribute_reader.read_next();
        const Chord before{time - times[std::max<size_t>(key, 1) - 1], chord_slopes[key], weight_in};
        const Chord after{next_time - time, chord_slopes[key + 1],
                          attributes.get_tangent_weight(flag::weighted_out, 0)};
        Slopes slopes;
        if (attributes.is_cubic())
            slopes = compute_key_slopes(attributes, before, after, before ? keys.segments.back().to.slope : 0);
        if (attributes.is_cubic() && is_after_cubic) keys.segments.back().to.slope = slopes.in;
        if (after) {
            Segment& segment = keys.segments.emplace_back();
            segment.start = time;
            segment.end = next_time;
            segment.from = {values[key], after.slope};
            segment.to = {values[next], after.slope};
            apply_interpolation(attributes, slopes.out, keys.segments);
            weight_in = keys.segments.back().to_weight;
        }
        is_after_cubic = after && attributes.is_cubic();

        time = next_time;
    }
    return keys;
}

}  // namespace kineo::formats::fbx

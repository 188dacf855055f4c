#pragma once

#include <cmath>
#include <vector>

#include "formats/fbx/dual_number.h"
#include "formats/fbx/parse/scene.h"

namespace kineo::formats::fbx {

/// A smooth piece of a curve: a cubic Bézier in time and value.
struct Segment {
    /// With weights of a third, time runs evenly and the value is a plain cubic.
    static constexpr float unweighted = 1.0f / 3;

    double start = 0;
    double end = 0;
    DualNumber<double> from{0};
    DualNumber<double> to{0};
    /// How far each tangent reaches, as a fraction of the segment's time.
    float from_weight = unweighted;
    float to_weight = unweighted;

    bool is_weighted() const { return from_weight != unweighted || to_weight != unweighted; }
    DualNumber<double> evaluate(double seconds) const {
        if (seconds == start || std::isinf(end)) return from;
        if (seconds == end) return to;
        if (is_weighted()) return evaluate_weighted(seconds);
        return interpolate_hermite(from, to, end - start, (seconds - start) / (end - start));
    }

private:
    DualNumber<double> evaluate_weighted(double seconds) const;
};

/// The conversion from the file's ticks to a clip's seconds.
struct Timeline {
    double ticks_per_second = 1;
    double start_tick = 0;
    double duration = 0;

    /// Most curves of a clip have the same key times, so the last ones to be decoded are kept, with their stored form.
    mutable std::string_view cached_time_bytes;
    mutable std::vector<double> cached_times;

    double to_seconds(int64_t tick) const { return (static_cast<double>(tick) - start_tick) / ticks_per_second; }
};

/// An AnimationCurve from its first key to its last.
struct Keys {
    /// End to end, none of them empty. Values may jump between them. A constant curve may have none.
    std::vector<Segment> segments;
    double first_time = 0;
    double last_time = 0;
    double first_value = 0;
    double last_value = 0;
};

/// Reads the keys and computes the tangents that the file leaves implicit. Returns nothing for a curve without keys.
std::optional<Keys> read_keys(Scene& scene, const Object& curve, const Timeline& timeline);

}  // namespace kineo::formats::fbx

#pragma once

#include <algorithm>

#include "formats/fbx/budget.h"
#include "formats/fbx/dual_number.h"
#include "kineo/source/curve.h"

namespace kineo::formats::fbx {

template <class T>
auto compute_squared_length(const T& value) {
    return glm::dot(value, value);
}

/// The squared deviation of the cubic between `from` and `to` from a function, estimated from the function's value and
/// slope at the midpoint. `span` is in seconds. Rotations are unit quaternions in the hemisphere of `from`.
template <class T, class Real>
Real estimate_squared_error(const DualNumber<T>& from, const DualNumber<T>& middle, const DualNumber<T>& to,
                            Real span) {
    const DualNumber<T> target{middle.value, middle.slope * span};
    DualNumber<T> spline{(from.value + to.value) * Real(0.5) + (from.slope - to.slope) * (span / 8),
                         (to.value - from.value) * Real(1.5) - (from.slope + to.slope) * (span / 4)};
    if constexpr (is_rotation<T>) {
        // A spline of rotations is normalised when it is used. This is its signed length, if it is nearly right.
        const Real inverse_length = 1 / glm::dot(spline.value, target.value);
        const Real length_derivative = glm::dot(spline.slope, target.value) + glm::dot(spline.value, target.slope);
        spline = {spline.value * inverse_length, (spline.slope - target.value * length_derivative) * inverse_length};
    }
    // The error is near t²(1-t)²(a + b(t - ½)). Its even part peaks here; its odd part shows in the slope here, and
    // peaks elsewhere at 0.143 of that. This sum bounds the two together.
    return Real(1.1) * compute_squared_length(spline.value - target.value) +
           Real(0.045) * compute_squared_length(spline.slope - target.slope);
}

/// A cubic source curve being written, one span after another.
template <class T>
class Spline {
public:
    /// A vertical tangent can't be followed at any spacing, so spans this short are not halved.
    static constexpr double min_span_seconds = 2e-6;
    /// Enough for thousands of revolutions.
    static constexpr size_t max_inserted_key_count = size_t{1} << 16;

    [[noreturn]] static void throw_subdivision_error(double seconds) {
        throw_error(ErrorCode::limit_exceeded,
                    "the curve needs more than {} inserted keys between two keys before {:g} s", max_inserted_key_count,
                    seconds);
    }

    /// Two unit quaternions are half as far apart as the angle between their rotations.
    static double compute_squared_tolerance(double max_error) {
        return max_error * max_error / (is_rotation<T> ? 4 : 1);
    }

    Spline(const DualNumber<T>& first, size_t expected_keys, double max_error, Budget& budget)
        : squared_tolerance_(compute_squared_tolerance(max_error)), budget_(budget) {
        curve_.times.reserve(expected_keys);
        for (auto* column : {&curve_.values, &curve_.slopes_in, &curve_.slopes_out}) column->reserve(expected_keys);
        add(0, first);
    }

    size_t size() const { return curve_.times.size(); }
    double get_last_time() const { return curve_.times.back(); }
    DualNumber<T> get_last_key() const { return {curve_.values.back(), curve_.slopes_out.back()}; }

    DualNumber<T> align_with_last_key(const DualNumber<T>& state) const {
        const double sign = get_hemisphere_sign(state.value, curve_.values.back());
        return {state.value * sign, state.slope * sign};
    }

    void append_key(double seconds, const DualNumber<T>& state) { add(seconds, align_with_last_key(state)); }

    /// Sets the state just after the last key, where the slope or the value may be discontinuous.
    void set_outgoing_state(const DualNumber<T>& state) {
        const DualNumber<T> aligned = align_with_last_key(state);
        if (!is_negligible(aligned.value - curve_.values.back())) add(get_last_time(), aligned);
        curve_.slopes_out.back() = aligned.slope;
    }

    /// The curve in its simplest form: linear if it is straight, and one key if it never moves.
    source::Curve<T> finish() {
        if (!is_straight()) return std::move(curve_);
        const T first = curve_.values.front();
        if (std::ranges::all_of(curve_.values, [&](const T& value) { return is_negligible(value - first); })) {
            return {.times = {0}, .values = {first}};
        }
        return {.times = std::move(curve_.times), .values = std::move(curve_.values)};
    }

private:
    bool is_negligible(const T& error) const { return compute_squared_length(error) <= squared_tolerance_; }

    void add(double seconds, const DualNumber<T>& state) {
        budget_.consume_memory<std::byte>(sizeof(double) + 3 * sizeof(T));
        curve_.add(seconds, state.value, state.slope, state.slope);
    }

    /// A cubic strays from its chord by at most a quarter of what its tangents do.
    bool is_straight() const {
        for (size_t key = 1; key < size(); ++key) {
            const double span = curve_.times[key] - curve_.times[key - 1];
            const T chord = curve_.values[key] - curve_.values[key - 1];
            const auto is_along_chord = [&](const T& slope) { return is_negligible((slope * span - chord) * 0.25); };
            if (span > 0 && !(is_along_chord(curve_.slopes_out[key - 1]) && is_along_chord(curve_.slopes_in[key])))
                return false;
        }
        return true;
    }

    source::Curve<T> curve_{.interpolation = source::Interpolation::cubic};
    double squared_tolerance_;
    Budget& budget_;
};

}  // namespace kineo::formats::fbx

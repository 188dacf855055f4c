#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace kineo::source {

/// How a `Curve` changes between two keys: `step` keeps the first value, `linear` interpolates (rotations along the
/// shorter arc), and `cubic` follows a Hermite spline.
enum class Interpolation { step, linear, cubic };

/// Selects the value at a discontinuity of a `Curve`: the limit from before it, or the value from that time on.
enum class Side { before, after };

/// A keyframed value, where `T` is `double`, `glm::dvec3` or `glm::dquat`. The curve is constant before its first key
/// and after its last. Two keys at the same time form a discontinuity.
template <class T>
struct Curve {
    Interpolation interpolation = Interpolation::linear;
    /// The time of each key in seconds, in non-decreasing order.
    std::vector<double> times;
    /// The value of each key; as many as `times`.
    std::vector<T> values;
    /// For cubic curves only: the derivative per second on arriving at each key. Rotations follow the spline component
    /// by component and are then normalised, as in glTF.
    std::vector<T> slopes_in;
    /// For cubic curves only: the derivative per second on leaving each key.
    std::vector<T> slopes_out;

    /// Whether the curve has no keys.
    bool empty() const { return times.empty(); }

    /// Appends a key at `seconds` to a step or linear curve. `seconds` must not precede the last key.
    void add(double seconds, T value) {
        times.push_back(seconds);
        values.push_back(value);
    }
    /// Appends a key at `seconds` to a cubic curve, with its incoming and outgoing derivatives per second.
    void add(double seconds, T value, T slope_in, T slope_out) {
        add(seconds, value);
        slopes_in.push_back(slope_in);
        slopes_out.push_back(slope_out);
    }

    /// Returns the value at `seconds`. `side` selects the value at a discontinuity. The curve must not be empty.
    T evaluate(double seconds, Side side = Side::after) const;
};

}  // namespace kineo::source

#pragma once

#include <functional>
#include <vector>

#include "formats/fbx/animation/animated_property.h"

namespace kineo::formats::fbx {

/// How closely clips follow the file's curves.
namespace tolerance {
inline constexpr double radians = 1e-5;
inline constexpr double relative_translation = 1e-6;
inline constexpr double scale = 2e-6;
inline constexpr double morph_weight = 1e-5;
}  // namespace tolerance

/// A function of time that is smooth between the keys of the curves that it depends on.
template <class T>
struct Signal {
    std::function<DualNumber<T>(double seconds, Side side)> evaluate;
    std::vector<const Curve*> curves;
    /// Whether it is known to be a plain cubic between those keys, which then need none added.
    bool is_cubic = false;
    /// Whether the clip animates any input of the signal.
    bool is_driven = false;
};

/// A curve from 0 to `duration` that stays within `max_error` of the signal (in radians, for a rotation). It has the
/// keys of the signal's curves, and as many inserted keys as that requires. A constant signal gives one key.
template <class T>
source::Curve<T> fit_curve(const Signal<T>& signal, double duration, double max_error, Budget& budget);

/// `fit_curve` for a property that is one number.
source::Curve<double> fit_scalar(const AnimatedProperty& property, double duration, double max_error, Budget& budget);

}  // namespace kineo::formats::fbx

#include "formats/fbx/animation/fit.h"

#include <algorithm>
#include <utility>

#include "formats/fbx/animation/spline.h"

namespace kineo::formats::fbx {
namespace {

/// Extends the spline to the signal's next key, at `time`, bisecting each span whose error is too large.
template <class T>
void extend_spline(const Signal<T>& signal, double time, double max_error, Spline<T>& spline) {
    const size_t max_key_count = spline.size() + Spline<T>::max_inserted_key_count;
    std::vector<std::pair<double, DualNumber<T>>> pending_keys{{time, signal.evaluate(time, Side::before)}};
    while (!pending_keys.empty()) {
        if (spline.size() > max_key_count) Spline<T>::throw_subdivision_error(time);
        const auto [end, state] = pending_keys.back();
        const double span = end - spline.get_last_time();
        const DualNumber<T> middle = signal.evaluate(end - span / 2, Side::after);
        const double squared_error =
            estimate_squared_error(spline.get_last_key(), middle, spline.align_with_last_key(state), span);
        if (squared_error <= Spline<T>::compute_squared_tolerance(max_error) || span < Spline<T>::min_span_seconds) {
            spline.append_key(end, state);
            pending_keys.pop_back();
        } else {
            pending_keys.emplace_back(end - span / 2, middle);
        }
    }
}

}  // namespace

template <class T>
source::Curve<T> fit_curve(const Signal<T>& signal, double duration, double max_error, Budget& budget) {
    size_t max_key_count = 1;
    for (const Curve* curve : signal.curves) max_key_count = std::max(max_key_count, curve->get_segment_count() + 1);
    Spline<T> spline(signal.evaluate(0, Side::after), max_key_count, max_error, budget);
    while (!signal.curves.empty() && spline.get_last_time() < duration) {
        double time = duration;
        for (const Curve* curve : signal.curves) time = std::min(time, curve->find_segment(spline.get_last_time()).end);
        const size_t previous_key_count = spline.size();
        if (signal.is_cubic) {
            spline.append_key(time, signal.evaluate(time, Side::before));
        } else {
            extend_spline(signal, time, max_error, spline);
        }
        spline.set_outgoing_state(signal.evaluate(time, Side::after));
        budget.consume_steps(8 * (spline.size() - previous_key_count) * signal.curves.size());
    }
    return spline.finish();
}

template source::Curve<double> fit_curve(const Signal<double>&, double, double, Budget&);
template source::Curve<glm::dvec3> fit_curve(const Signal<glm::dvec3>&, double, double, Budget&);
template source::Curve<glm::dquat> fit_curve(const Signal<glm::dquat>&, double, double, Budget&);

source::Curve<double> fit_scalar(const AnimatedProperty& property, double duration, double max_error, Budget& budget) {
    const auto evaluate = [&](double seconds, Side side) {
        const DualNumber<glm::dvec3> vector = property.evaluate_vector(seconds, side);
        return DualNumber<double>{vector.value.x, vector.slope.x};
    };
    Signal<double> signal{.evaluate = evaluate, .is_cubic = property.is_cubic()};
    property.list_curves(signal.curves);
    return fit_curve(signal, duration, max_error, budget);
}

}  // namespace kineo::formats::fbx

#include "formats/fbx/animation/fit_angles.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "formats/fbx/animation/fit.h"
#include "formats/fbx/animation/spline.h"

// Span errors are measured a batch at a time, in single precision and without branches, so that compilers vectorise
// them.
namespace kineo::formats::fbx {
namespace {

/// With angles that start within 180 degrees of 0 and move no further than this, the results are good to 1e-6 rad.
constexpr double max_degrees_per_span = 45;
constexpr size_t batch_size = 16;

using LaneArray = std::array<float, batch_size>;

/// By Taylor series.
HalfAngle<float> approximate_half_angle(const DualNumber<float>& degrees) {
    constexpr float to_half_radians = std::numbers::pi_v<float> / 360;
    const float x = degrees.value * to_half_radians;
    const float x2 = x * x;
    const float x4 = x2 * x2;
    const auto sum_taylor_terms = [&](float factorial, float next) { return 1 / factorial - x2 * (1 / next); };
    const float sin =
        sum_taylor_terms(1, 6) +
        x4 * (sum_taylor_terms(120, 5040) + x4 * (sum_taylor_terms(362880, 39916800.0f) + x4 * (1 / 6227020800.0f)));
    const float cos = sum_taylor_terms(1, 2) + x4 * (sum_taylor_terms(24, 720) +
                                                     x4 * (sum_taylor_terms(40320, 3628800) + x4 * (1 / 479001600.0f)));
    return {x * sin, cos, degrees.slope * to_half_radians};
}

/// Three angles for each span of a batch, in XYZ order.
struct Angles {
    std::array<LaneArray, 3> degrees{};
    std::array<LaneArray, 3> angular_velocities{};

    DualNumber<float> evaluate(size_t axis, size_t lane) const {
        return {degrees[axis][lane], angular_velocities[axis][lane]};
    }
    void set(size_t axis, size_t lane, const DualNumber<float>& angle) {
        degrees[axis][lane] = angle.value;
        angular_velocities[axis][lane] = angle.slope;
    }
    DualNumber<glm::quat> to_quaternion(size_t lane) const {
        return compose_xyz_rotation(approximate_half_angle(evaluate(0, lane)),
                                    approximate_half_angle(evaluate(1, lane)),
                                    approximate_half_angle(evaluate(2, lane)));
    }
};

/// Spans of time over which the angles are each one cubic.
struct Batch {
    std::array<double, batch_size> end{};
    LaneArray seconds{};
    Angles from;
    Angles to;
    /// The index of the first of each span's two halves, or 0 if the span is not split.
    std::array<uint32_t, batch_size> first_half_index{};

    Angles middle;
    std::array<LaneArray, 4> end_rotation{};
    std::array<LaneArray, 4> end_slope{};
    LaneArray squared_error{};

    /// Computes `middle`, `end_rotation`, `end_slope` and `squared_error`.
    [[gnu::flatten, gnu::noinline]] void measure_errors() {
        for (size_t axis = 0; axis < 3; ++axis) {
            for (size_t lane = 0; lane < batch_size; ++lane) {
                middle.set(
                    axis, lane,
                    interpolate_hermite(from.evaluate(axis, lane), to.evaluate(axis, lane), seconds[lane], 0.5f));
            }
        }
        for (size_t lane = 0; lane < batch_size; ++lane) {
            // GCC does not vectorise the loop if this is const.
            DualNumber<glm::quat> last = to.to_quaternion(lane);
            squared_error[lane] =
                estimate_squared_error(from.to_quaternion(lane), middle.to_quaternion(lane), last, seconds[lane]);
            const auto store_quaternion = [&](const glm::quat& q, std::array<LaneArray, 4>& columns) {
                columns[0][lane] = q.x;
                columns[1][lane] = q.y;
                columns[2][lane] = q.z;
                columns[3][lane] = q.w;
            };
            store_quaternion(last.value, end_rotation);
            store_quaternion(last.slope, end_slope);
        }
    }
};

using RotationSpline = Spline<glm::dquat>;

/// Takes spans in time order, and fits a hundred or so at a time, which keeps the work in the cache.
class AngleFitter {
public:
    /// `rotation_transform` maps an XYZ rotation to the output rotation.
    AngleFitter(const glm::mat4& rotation_transform, RotationSpline& spline, Budget& budget)
        : rotation_transform_(rotation_transform), spline_(spline), budget_(budget) {
        batches_.reserve(24);
    }

    /// The segments are in XYZ order, and each covers the span. `sign` multiplies them.
    void add_span(double start, double end, const std::array<const Segment*, 3>& segments, double sign) {
        std::array from{segments[0]->evaluate(start), segments[1]->evaluate(start), segments[2]->evaluate(start)};
        const std::array to{segments[0]->evaluate(end), segments[1]->evaluate(end), segments[2]->evaluate(end)};
        double max_degrees = 0;
        for (size_t axis = 0; axis < 3; ++axis) {
            const DualNumber<double>& a = from[axis];
            const DualNumber<double>& b = to[axis];
            // The steepest side of its Bézier polygon.
            const double middle_edge = 3 * (b.value - a.value) - (a.slope + b.slope) * (end - start);
            max_degrees = std::max(
                {max_degrees, std::abs(middle_edge), std::max(std::abs(a.slope), std::abs(b.slope)) * (end - start)});
        }
        // A span of no length carries the state on the far side of a corner or a jump.
        if (from != previous_angles_) push_span(start, 0, from, from, sign);
        previous_angles_ = to;

        const double part_count =
            max_degrees <= max_degrees_per_span ? 1 : std::ceil(max_degrees / max_degrees_per_span);
        if (part_count > RotationSpline::max_inserted_key_count) RotationSpline::throw_subdivision_error(end);
        const double seconds = part_count == 1 ? end - start : (end - start) / part_count;
        for (int part_index = 1; part_index < part_count; ++part_index) {
            const double time = start + part_index * seconds;
            const std::array split_angles{segments[0]->evaluate(time), segments[1]->evaluate(time),
                                          segments[2]->evaluate(time)};
            push_span(time, seconds, std::exchange(from, split_angles), split_angles, sign);
        }
        push_span(end, seconds, from, to, sign);
    }

    void flush() {
        const size_t input_span_count = span_count_;
        for (size_t first = 0; first < span_count_;) first = measure_errors(first);
        for (size_t parent_span = 0; parent_span < input_span_count; ++parent_span) write_keys(parent_span);
        span_count_ = 0;
    }

private:
    struct SpanSlot {
        Batch& batch;
        size_t lane;
    };
    SpanSlot get_slot(size_t index) { return {batches_[index / batch_size], index % batch_size}; }

    SpanSlot append_span(double end, float seconds) {
        if (span_count_ == batches_.size() * batch_size) batches_.emplace_back();
        const auto [batch, lane] = get_slot(span_count_++);
        batch.end[lane] = end;
        batch.seconds[lane] = seconds;
        batch.first_half_index[lane] = 0;
        return {batch, lane};
    }

    void push_span(double end, double seconds, const std::array<DualNumber<double>, 3>& from,
                   const std::array<DualNumber<double>, 3>& to, double sign) {
        const auto [batch, lane] = append_span(end, static_cast<float>(seconds));
        for (size_t axis = 0; axis < 3; ++axis) {
            // A rotation by 360 degrees only negates the quaternion.
            const double full_rotation_degrees =
                std::abs(from[axis].value) <= 180 ? 0 : 360 * std::rint(from[axis].value / 360);
            const auto to_float_angle = [&](const DualNumber<double>& angle) {
                return DualNumber<float>{static_cast<float>((angle.value - full_rotation_degrees) * sign),
                                         static_cast<float>(angle.slope * sign)};
            };
            batch.from.set(axis, lane, to_float_angle(from[axis]));
            batch.to.set(axis, lane, to_float_angle(to[axis]));
        }
        if (span_count_ == 8 * batch_size) flush();
    }

    /// Measures the spans from `first` to the end of its batch, and splits those that exceed the tolerance. Returns
    /// that end.
    size_t measure_errors(size_t first) {
        const size_t end = std::min(span_count_, (first / batch_size + 1) * batch_size);
        if (span_count_ > RotationSpline::max_inserted_key_count)
            RotationSpline::throw_subdivision_error(get_slot(first).batch.end[0]);
        budget_.consume_steps(8 * batch_size);
        get_slot(first).batch.measure_errors();
        for (size_t index = first; index < end; ++index) {
            const auto [batch, lane] = get_slot(index);
            if (batch.squared_error[lane] > RotationSpline::compute_squared_tolerance(tolerance::radians) &&
                batch.seconds[lane] >= RotationSpline::min_span_seconds) {
                batch.first_half_index[lane] = static_cast<uint32_t>(span_count_);
                add_half(index, &Batch::from, &Batch::middle, 1);
                add_half(index, &Batch::middle, &Batch::to, 0);
            }
        }
        return end;
    }

    void add_half(size_t index, Angles Batch::* from, Angles Batch::* to, int following_half_count) {
        const size_t lane = index % batch_size;
        const float seconds = get_slot(index).batch.seconds[lane] / 2;
        const SpanSlot half =
            append_span(get_slot(index).batch.end[lane] - double{seconds} * following_half_count, seconds);
        const Batch& parent_span = get_slot(index).batch;
        for (size_t axis = 0; axis < 3; ++axis) {
            half.batch.from.set(axis, half.lane, (parent_span.*from).evaluate(axis, lane));
            half.batch.to.set(axis, half.lane, (parent_span.*to).evaluate(axis, lane));
        }
    }

    /// Adds a key at the end of each undivided part of the span.
    void write_keys(size_t index) {
        while (true) {
            const auto [batch, lane] = get_slot(index);
            if (batch.first_half_index[lane] != 0) {
                index = batch.first_half_index[lane];
                pending_spans_.push_back(index + 1);
                continue;
            }
            const auto to_parent_space = [this, lane_index = lane](const std::array<LaneArray, 4>& q) {
                const glm::vec4 v = rotation_transform_ *
                                    glm::vec4(q[0][lane_index], q[1][lane_index], q[2][lane_index], q[3][lane_index]);
                return glm::dquat(v.w, v.x, v.y, v.z);
            };
            const DualNumber<glm::dquat> state{to_parent_space(batch.end_rotation), to_parent_space(batch.end_slope)};
            batch.seconds[lane] == 0 ? spline_.set_outgoing_state(state) : spline_.append_key(batch.end[lane], state);
            if (pending_spans_.empty()) return;
            index = pending_spans_.back();
            pending_spans_.pop_back();
        }
    }

    glm::mat4 rotation_transform_;
    RotationSpline& spline_;
    Budget& budget_;
    /// The spans that were added, then halves as they are needed.
    std::vector<Batch> batches_;
    size_t span_count_ = 0;
    std::array<DualNumber<double>, 3> previous_angles_{};
    std::vector<size_t> pending_spans_;
};

}  // namespace

source::Curve<glm::dquat> fit_angles(const AnimatedProperty& angles, const EulerOrder& order,
                                     const std::function<glm::dquat(const glm::dquat&)>& to_parent_space,
                                     double duration, Budget& budget) {
    const auto evaluate_exact = [&](double seconds) {
        const DualNumber<glm::dquat> rotation = angles.evaluate_rotation(seconds, Side::after, order);
        return DualNumber<glm::dquat>{to_parent_space(rotation.value), to_parent_space(rotation.slope)};
    };
    const auto compute_column = [&](const glm::dquat& unit) {
        const glm::dquat q = to_parent_space(order.convert_from_xyz(unit));
        return glm::dvec4(q.x, q.y, q.z, q.w);
    };
    const glm::dmat4 rotation_transform(compute_column({0, 1, 0, 0}), compute_column({0, 0, 1, 0}),
                                        compute_column({0, 0, 0, 1}), compute_column({1, 0, 0, 0}));

    const Curve& x = angles.get_base_curves()[order.get_axes().x];
    const Curve& y = angles.get_base_curves()[order.get_axes().y];
    const Curve& z = angles.get_base_curves()[order.get_axes().z];
    RotationSpline spline(evaluate_exact(0),
                          2 * std::max({x.get_segment_count(), y.get_segment_count(), z.get_segment_count()}),
                          tolerance::radians, budget);
    AngleFitter fitter(rotation_transform, spline, budget);
    for (double start = 0; start < duration;) {
        const std::array segments{&x.find_segment(start), &y.find_segment(start), &z.find_segment(start)};
        const double end = std::min({duration, segments[0]->end, segments[1]->end, segments[2]->end});
        fitter.add_span(start, end, segments, order.get_parity());
        start = end;
    }
    fitter.flush();
    spline.set_outgoing_state(evaluate_exact(duration));
    return spline.finish();
}

}  // namespace kineo::formats::fbx

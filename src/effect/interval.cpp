#include "effect/interval.h"

#include <algorithm>

#include "effect/periodic_math.h"

namespace kineo::effect {
namespace {

/// For an op that is monotonic in each operand.
Interval evaluate_at_corners(Op op, Interval a, Interval b) {
    Interval result{Interval().high, Interval().low};
    for (const double x : {a.low, a.high}) {
        for (const double y : {b.low, b.high}) {
            const double value = op == Op::multiply && (x == 0 || y == 0) ? 0 : evaluate_op(op, {x, y}).x;
            // Such as infinity minus infinity, which lies between the other corners.
            if (!std::isnan(value)) result = {std::min(result.low, value), std::max(result.high, value)};
        }
    }
    return result.low <= result.high ? result : Interval();
}

Interval compute_absolute_interval(Interval a) {
    return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Interval compute_sine_interval(Interval angle) {
    if (!std::isfinite(angle.high - angle.low)) return {-1, 1};
    const auto contains_angle = [&](double peak) {
        return wrap_to_period(peak - angle.low, two_pi) <= angle.high - angle.low;
    };
    const Interval endpoint_range = evaluate_at_corners(Op::sine, angle, {});
    return {contains_angle(-two_pi / 4) ? -1 : endpoint_range.low,
            contains_angle(two_pi / 4) ? 1 : endpoint_range.high};
}

}  // namespace

Interval compute_interval(const Instruction& instruction, const std::array<Interval, max_operand_count>& x,
                          int component) {
    const Op op = instruction.op;
    if (std::ranges::all_of(x, [](Interval operand) { return operand.low == operand.high; })) {
        Operands numbers{};
        std::ranges::transform(x, numbers.begin(), &Interval::low);
        const double value = evaluate_op(op, numbers)[component];
        return std::isnan(value) ? Interval() : Interval{value, value};
    }
    switch (op) {
        case Op::multiply:
            if (instruction.operands[0] == instruction.operands[1])
                return evaluate_at_corners(op, compute_absolute_interval(x[0]), compute_absolute_interval(x[0]));
            return evaluate_at_corners(op, x[0], x[1]);
        case Op::divide:
            return compute_absolute_interval(x[1]).low == 0 ? Interval() : evaluate_at_corners(op, x[0], x[1]);
        case Op::modulo:
            return {std::min(x[1].low, 0.0), std::max(x[1].high, 0.0)};
        case Op::absolute:
            return compute_absolute_interval(x[0]);
        case Op::sine:
            return compute_sine_interval(x[0]);
        case Op::cosine:
            return compute_sine_interval({x[0].low + two_pi / 4, x[0].high + two_pi / 4});
        case Op::flipbook_frame:
            return {0, x[1].high};
        case Op::grid_cell:
        case Op::seam_weight:
            return {0, 1};
        case Op::cell_uv: {
            const Interval width = evaluate_at_corners(Op::subtract, x[component + 2], x[component]);
            return evaluate_at_corners(Op::add, x[component],
                                       evaluate_at_corners(Op::multiply, width, x[component + 4]));
        }
        case Op::scroll_uv:
            return {std::min(x[component].low, x[component + 2].low),
                    std::max(x[component].high, x[component + 2].high)};
        case Op::wave_state:
            return component == 3 ? Interval{0, 1} : Interval();
        case Op::wave_height:
            return evaluate_at_corners(Op::multiply, x[3], {-1, 1});
        default:
            return op <= Op::floor ? evaluate_at_corners(op, x[0], x[1]) : Interval();
    }
}

}  // namespace kineo::effect

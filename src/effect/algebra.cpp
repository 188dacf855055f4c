#include "effect/algebra.h"

#include "effect/periodic_math.h"

namespace kineo::effect {
namespace {

Scalar join_terms(Scalar varying, Scalar shared) {
    return apply_op(Op::add, {varying, shared});
}

Scalar apply_sum(Op op, Scalar a, Scalar b) {
    const SplitScalar left = split_scalar(a);
    const SplitScalar right = split_scalar(b);
    return join_terms(apply_op(op, {left.varying, right.varying}), apply_op(op, {left.shared, right.shared}));
}

/// Distributes `factor` only over a time-dependent sum: only time grows, and distributing may add rounding error.
Scalar apply_scale(Op op, Scalar value, Scalar factor) {
    const SplitScalar terms = split_scalar(value);
    if (factor.is_varying() || !terms.shared.get_instruction().is_time_dependent) return apply_op(op, {value, factor});
    return join_terms(apply_op(op, {terms.varying, factor}), apply_op(op, {terms.shared, factor}));
}

}  // namespace

SplitScalar split_scalar(Scalar value) {
    if (!value.is_varying()) return {0, value};
    if (value.get_instruction().op == Op::add && !value.get_operand(1).is_varying())
        return {value.get_operand(0), value.get_operand(1)};
    return {value, 0};
}

Scalar reduce_by_period(Scalar value, Scalar period) {
    const SplitScalar terms = split_scalar(value);
    if (period.is_varying() || terms.shared.get_constant() == 0) return value;
    return join_terms(terms.varying, apply_op(Op::modulo, {terms.shared, period}));
}

Scalar operator+(Scalar a, Scalar b) {
    return apply_sum(Op::add, a, b);
}

Scalar operator-(Scalar a, Scalar b) {
    return apply_sum(Op::subtract, a, b);
}

Scalar operator*(Scalar a, Scalar b) {
    return b.is_varying() ? apply_scale(Op::multiply, b, a) : apply_scale(Op::multiply, a, b);
}

Scalar operator/(Scalar a, Scalar b) {
    return apply_scale(Op::divide, a, b);
}

Scalar sine(Scalar angle) {
    return apply_op(Op::sine, {angle.is_varying() ? reduce_by_period(angle, two_pi) : angle});
}

Scalar cosine(Scalar angle) {
    return apply_op(Op::cosine, {angle.is_varying() ? reduce_by_period(angle, two_pi) : angle});
}

Scalar floor(Scalar value) {
    const Scalar integer_part = apply_op(Op::floor, {split_scalar(value).shared});
    return value.is_varying() ? join_terms(apply_op(Op::floor, {reduce_by_period(value, 1)}), integer_part)
                              : integer_part;
}

Scalar modulo(Scalar value, Scalar divisor) {
    return apply_op(Op::modulo, {value.is_varying() ? reduce_by_period(value, divisor) : value, divisor});
}

Scalar absolute(Scalar value) {
    return apply_op(Op::absolute, {value});
}

Scalar minimum(Scalar a, Scalar b) {
    return apply_op(Op::minimum, {a, b});
}

Scalar maximum(Scalar a, Scalar b) {
    return apply_op(Op::maximum, {a, b});
}

Scalar clamp(Scalar value, Scalar low, Scalar high) {
    return minimum(maximum(value, low), high);
}

Scalar mix(Scalar a, Scalar b, Scalar fraction) {
    return a + (b - a) * fraction;
}

Scalar step(Scalar edge, Scalar value) {
    // Compared as a difference, time on both sides cancels.
    if (edge.get_instruction().is_time_dependent && value.get_instruction().is_time_dependent)
        return apply_op(Op::step, {0, value - edge});
    return apply_op(Op::step, {edge, value});
}

Scalar power(Scalar base, Scalar exponent) {
    const Scalar magnitude = apply_op(Op::power, {maximum(absolute(base), 1e-30), exponent});
    const bool is_odd = wrap_to_period(exponent.get_constant().value_or(0), 2) == 1;
    return is_odd ? magnitude * (step(0, base) * 2 - 1) : magnitude;
}

}  // namespace kineo::effect

#pragma once

#include <limits>

#include "effect/program.h"

namespace kineo::effect {

/// The closed range of the values that a scalar may have.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

/// Bounds one component of the result, for any op from `add` on and any operands within `x`.
Interval compute_interval(const Instruction& instruction, const std::array<Interval, max_operand_count>& x,
                          int component);

}  // namespace kineo::effect

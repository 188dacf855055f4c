#pragma once

#include "effect/builder.h"

namespace kineo::effect {

/// How fast each of `values` changes as the point moves along u (axis 0) or v (axis 1), by the chain rule. Textures are
/// differenced over one texel, and the rest normal counts as constant. It stops early if the builder passes its limit.
std::vector<Scalar> compute_derivatives(Builder& builder, std::span<const InstructionId> values, uint32_t axis);

}  // namespace kineo::effect

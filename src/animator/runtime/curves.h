#pragma once

#include "animator/runtime/blend_output.h"

namespace kineo::detail {

/// Returns the value of `curve` after all layers are applied to `default_value`. A clip without the curve leaves the
/// value unchanged.
float evaluate_curve(const BlendOutput& output, Index curve, float default_value);

}  // namespace kineo::detail

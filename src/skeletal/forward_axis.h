#pragma once

#include "kineo/skeletal/skeleton.h"

namespace kineo::detail {

/// Computes `Skeleton::get_forward_axis`. Does not allocate.
std::optional<Vec3> infer_forward_axis(const Skeleton& skeleton);

}  // namespace kineo::detail

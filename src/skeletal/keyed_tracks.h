#pragma once

#include "kineo/skeletal/clip.h"
#include "kineo/skeletal/pose.h"

namespace kineo::detail {

/// Copies from `source` to `out` each rotation, translation, scale and morph weight for which `clip` has no keys. The
/// poses have the same size, and `clip` can be sampled into them. Does not allocate.
void copy_unkeyed_tracks(const Clip& clip, const Pose& source, Pose& out) noexcept;

}  // namespace kineo::detail

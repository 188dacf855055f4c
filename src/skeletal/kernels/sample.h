#pragma once

#include <span>

#include "kineo/skeletal/clip.h"
#include "skeletal/kernels/sample_prefetcher.h"

namespace kineo::detail {

/// Blends `samples` as `sample` does. They are a subrange of the list that `prefetcher` was created with.
void sample_blend(std::span<const ClipSample> samples, SamplePrefetcher& prefetcher, Pose& out) noexcept;

}  // namespace kineo::detail

#pragma once

#include <vector>

#include "kineo/core/image.h"

namespace kineo::bench {

/// Averages the light of each square of `factor` pixels a side.
Image downsample(const Image& image, uint32_t factor);

/// The mean structural similarity (Wang et al. 2004) of two pictures' luma, with the usual Gaussian window of 11
/// pixels, over the pixels that `mask` marks.
double compute_ssim(const Image& first, const Image& second, const std::vector<bool>& mask);

}  // namespace kineo::bench

#pragma once

#include <span>

#include "cook/compression/tracks.h"

namespace kineo::cooking {

/// Searches for the coarsest quantisation steps with which every sample stays within its error budget, and quantises
/// `tracks` with them.
void allocate_bits(const Timeline& timeline, const ErrorMetric& metric, std::span<Track> tracks);

}  // namespace kineo::cooking

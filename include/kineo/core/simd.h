#pragma once

#include <string_view>

namespace kineo {

/// Returns Highway's name for the instruction set that the kernels use on this CPU, such as "AVX2" or "AVX3" (AVX-512).
std::string_view get_simd_target();

}  // namespace kineo

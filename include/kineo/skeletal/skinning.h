#pragma once

#include <cstdint>

namespace kineo {

/// The maximum number of joints that influence a vertex. The strongest are kept, and their weights are renormalized.
enum class Quality : uint8_t { all, one, two, four };

/// The skinning method. Linear blending loses volume at a bend or a twist, and dual quaternions preserve it.
enum class Blending : uint8_t { linear, dual_quaternion };

}  // namespace kineo

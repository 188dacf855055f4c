#pragma once

#include <array>
#include <cstddef>

namespace kineo {

/// The number of joints or vertices in a storage block, independent of the SIMD width of the CPU.
inline constexpr size_t block_size = 16;

/// One float for each joint or vertex of a block, aligned for any SIMD target.
struct alignas(64) SimdBlock : std::array<float, block_size> {};

/// Returns the number of blocks needed to store `count` joints or vertices.
constexpr size_t get_block_count(size_t count) {
    return (count + block_size - 1) / block_size;
}

}  // namespace kineo

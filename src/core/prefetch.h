#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>

namespace kineo {

inline constexpr size_t cache_line_size = 64;

/// Prefetches `size` bytes at `bytes`, and possibly one more cache line. The addresses need not be valid.
HWY_INLINE void prefetch_bytes(const void* bytes, size_t size) {
    // Two cache lines per iteration halve the trip count, which is hard to predict.
    const auto start_address = reinterpret_cast<uintptr_t>(bytes);
    for (uintptr_t address = start_address & ~(cache_line_size - 1); address < start_address + size;
         address += 2 * cache_line_size) {
        // NOLINTBEGIN(performance-no-int-to-ptr): a pointer may not be moved past the end of its array.
        hwy::Prefetch(reinterpret_cast<const char*>(address));
        hwy::Prefetch(reinterpret_cast<const char*>(address + cache_line_size));
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

}  // namespace kineo

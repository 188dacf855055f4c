#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "core/prefetch.h"

namespace kineo::detail {

template <class T>
struct CacheAlignedAllocator {
    using value_type = T;

    CacheAlignedAllocator() = default;
    template <class Other>
    CacheAlignedAllocator(const CacheAlignedAllocator<Other>& /*other*/) {}

    T* allocate(size_t count) {
        const size_t line_count = (count * sizeof(T) + cache_line_size - 1) / cache_line_size;
        return static_cast<T*>(operator new(line_count * cache_line_size, std::align_val_t{cache_line_size}));
    }
    void deallocate(T* values, size_t /*count*/) { operator delete(values, std::align_val_t{cache_line_size}); }
    bool operator==(const CacheAlignedAllocator&) const = default;
};

/// A vector that occupies entire cache lines, to avoid false sharing between threads.
template <class T>
using CacheAlignedVector = std::vector<T, CacheAlignedAllocator<T>>;

}  // namespace kineo::detail

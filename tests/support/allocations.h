#pragma once

#include <cstddef>

namespace kineo::test {

/// How often this thread has called `operator new`. Linking this replaces the program's `new` and `delete`.
size_t get_allocation_count();
/// The total number of bytes that this thread has requested from `operator new`.
size_t get_allocated_bytes();

}  // namespace kineo::test

#include "support/allocations.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local size_t allocation_count = 0;
thread_local size_t allocated_byte_count = 0;

void* allocate_and_count(size_t size, size_t alignment) {
    ++allocation_count;
    allocated_byte_count += size;
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, sizeof(void*)), size) != 0) throw std::bad_alloc();
    return memory;
}

}  // namespace

size_t kineo::test::get_allocation_count() {
    return allocation_count;
}

size_t kineo::test::get_allocated_bytes() {
    return allocated_byte_count;
}

void* operator new(size_t size) {
    return allocate_and_count(size, alignof(std::max_align_t));
}
void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
    return allocate_and_count(size, alignof(std::max_align_t));
}
void* operator new(size_t size, std::align_val_t alignment) {
    return allocate_and_count(size, static_cast<size_t>(alignment));
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

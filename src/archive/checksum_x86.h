#pragma once

#include <cstddef>
#include <cstdint>

// XXH3 for the instruction sets that a system's xxHash library is not compiled for. xxhash.h holds one instruction set
// in a translation unit, so each function has a source file of its own. They are defined only if KINEO_X86_CHECKSUMS
// is.
#if defined(__x86_64__) && defined(__GNUC__)
#define KINEO_X86_CHECKSUMS
#endif

namespace kineo::archive {

uint64_t compute_checksum_avx2(const std::byte* bytes, size_t size);
uint64_t compute_checksum_avx512(const std::byte* bytes, size_t size);

}  // namespace kineo::archive

// Compiled for one SIMD target, so cmake/runtime.cmake keeps it out of unity builds.
#include "archive/checksum_x86.h"

#ifdef KINEO_X86_CHECKSUMS
#include <hwy/base.h>
#include <immintrin.h>

#include <cstdlib>
#include <cstring>

HWY_PUSH_ATTRIBUTES("avx512f")
#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX512
#include <xxhash.h>

static uint64_t hash_with_avx512(const std::byte* bytes, size_t size) {
    const uint64_t checksum = XXH3_64bits(bytes, size);
    // While the upper halves of the registers are in use, the host's SSE code runs four times slower.
    _mm256_zeroupper();
    return checksum;
}
HWY_POP_ATTRIBUTES

uint64_t kineo::archive::compute_checksum_avx512(const std::byte* bytes, size_t size) {
    return hash_with_avx512(bytes, size);
}
#endif

#include "archive/scans.h"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "archive/checksum_x86.h"
#include "kineo/skeletal/mesh.h"
#include "skeletal/packed_clip.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The integer loops have no early exit, so that the compiler vectorizes them for each target.
HWY_BEFORE_NAMESPACE();
namespace kineo::archive::HWY_NAMESPACE {

/// A float with all of these bits set is not finite.
constexpr uint32_t exponent_mask = 0x7f800000;

HWY_INLINE uint32_t load_word(const void* words, size_t index) {
    uint32_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(words) + index * sizeof word, sizeof word);
    return word;
}

uint64_t hash_bytes(const std::byte* bytes, size_t size) {
#if defined(KINEO_X86_CHECKSUMS) && HWY_TARGET <= HWY_AVX3
    return compute_checksum_avx512(bytes, size);
#elif defined(KINEO_X86_CHECKSUMS) && HWY_TARGET == HWY_AVX2
    return compute_checksum_avx2(bytes, size);
#else
    return XXH3_64bits(bytes, size);
#endif
}

uint32_t find_max_masked(const void* words, size_t count, uint32_t mask) {
    uint32_t max_word = 0;
    for (size_t index = 0; index < count; ++index) max_word = std::max(max_word, load_word(words, index) & mask);
    return max_word;
}

std::optional<size_t> sum_bit_widths(const std::byte* headers, size_t component_count) {
    uint32_t error_bits = load_word(headers, 0);
    uint32_t bit_count = 0;
    for (size_t index = 0; index < component_count; ++index) {
        const uint32_t header = load_word(headers, index + 1);
        const uint32_t bit_width = (header - load_word(headers, index)) & detail::end_bit_mask;
        error_bits |= bit_width > detail::max_component_bits ? ~0U : 0;
        error_bits |= (header & exponent_mask) == exponent_mask ? ~0U : 0;
        bit_count += bit_width;
    }
    return error_bits == 0 ? std::optional<size_t>((bit_count + 7) / 8) : std::nullopt;
}

bool test_weight_sums(const SkinBlocks::Start* starts, size_t block_count, const SimdBlock* weights) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<float, block_size> f32;
    for (size_t block = 0; block < block_count; ++block) {
        for (size_t lane = 0; lane < block_size; lane += hn::Lanes(f32)) {
            auto sums = hn::Zero(f32);
            for (size_t entry = starts[block].influence; entry < starts[block + 1].influence; ++entry) {
                sums = hn::Add(sums, hn::Load(f32, weights[entry].data() + lane));
            }
            if (!hn::AllTrue(f32, hn::Lt(hn::AbsDiff(sums, hn::Set(f32, 1)), hn::Set(f32, 0.01f)))) return false;
        }
    }
    return true;
}

}  // namespace kineo::archive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo::archive {

HWY_EXPORT(hash_bytes);
HWY_EXPORT(find_max_masked);
HWY_EXPORT(sum_bit_widths);
HWY_EXPORT(test_weight_sums);

uint64_t compute_checksum(const std::byte* bytes, size_t size) {
    return HWY_DYNAMIC_DISPATCH(hash_bytes)(bytes, size);
}

bool are_all_finite(std::span<const float> values) {
    using HWY_NAMESPACE::exponent_mask;
    return HWY_DYNAMIC_DISPATCH(find_max_masked)(values.data(), values.size(), exponent_mask) != exponent_mask;
}

uint32_t find_max_index(std::span<const uint32_t> indices) {
    return HWY_DYNAMIC_DISPATCH(find_max_masked)(indices.data(), indices.size(), ~0U);
}

std::optional<size_t> compute_frame_bytes(const std::byte* headers, size_t component_count) {
    return HWY_DYNAMIC_DISPATCH(sum_bit_widths)(headers, component_count);
}

bool has_normalized_weights(const SkinBlocks& blocks) {
    return HWY_DYNAMIC_DISPATCH(test_weight_sums)(blocks.starts.data(), blocks.starts.size() - 1,
                                                  blocks.weights.data());
}

}  // namespace kineo::archive
#endif

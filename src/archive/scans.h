#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

// The passes that read most of a file's bytes. Each runs on the best SIMD target of the machine.
namespace kineo {
struct SkinBlocks;
}

namespace kineo::archive {

/// Returns the 64-bit XXH3 hash, with no seed. Checksums are most of the cost of opening a file.
uint64_t compute_checksum(const std::byte* bytes, size_t size);

bool are_all_finite(std::span<const float> values);

/// Returns 0 if `indices` is empty.
uint32_t find_max_index(std::span<const uint32_t> indices);

/// Returns the size in bytes of one frame of a clip segment with these `headers`, or nothing if a bit width is too
/// large or a base is not finite.
std::optional<size_t> compute_frame_bytes(const std::byte* headers, size_t component_count);

/// Returns whether the weights of every vertex sum to 1, within 0.01. `blocks.starts` must be valid.
bool has_normalized_weights(const SkinBlocks& blocks);

}  // namespace kineo::archive

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The parts of KHR_meshopt_compression that meshoptimizer 0.18 lacks, from appendices A and B of the specification.
namespace kineo::formats::gltf {

/// The first byte of an attribute stream of version 1.
inline constexpr uint8_t meshopt_v1_header = 0xA1;

/// Decodes an attribute stream of version 1 into `output`. `stride` must be a multiple of 4 from 4 to 256, and divide
/// the size of `output`. Returns false if `stream` is malformed.
[[nodiscard]] bool decode_meshopt_v1(std::span<const uint8_t> stream, size_t stride, std::span<uint8_t> output);

/// Applies the COLOR filter in place: converts `count` elements from YCoCg to RGBA. `stride` must be 4 or 8.
void decode_meshopt_colors(void* elements, size_t count, size_t stride);

}  // namespace kineo::formats::gltf

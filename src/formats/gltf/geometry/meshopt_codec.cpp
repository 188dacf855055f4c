#include "formats/gltf/geometry/meshopt_codec.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace kineo::formats::gltf {
namespace {

constexpr size_t group_size = 16;
constexpr size_t max_block_size = 256;
/// A channel is 4 consecutive bytes of each element, with one kind of delta.
constexpr size_t channel_size = 4;

/// One byte of delta for each element of a block.
using DeltaPlane = std::array<uint8_t, max_block_size>;

unsigned get_two_bit_field(std::span<const uint8_t> fields, size_t index) {
    return (fields[index / 4] >> (index % 4 * 2)) & 3U;
}

/// Reads the blocks of a stream. Past the end it yields zeros, and `is_complete` stays false.
class BlockReader {
public:
    explicit BlockReader(std::span<const uint8_t> blocks) : blocks_(blocks) {}

    bool has_overrun() const { return offset_ > blocks_.size(); }
    bool is_complete() const { return offset_ == blocks_.size(); }

    /// `count` must be at most `max_block_size`.
    std::span<const uint8_t> read_bytes(size_t count) {
        static constexpr DeltaPlane zeros{};
        offset_ += count;
        return has_overrun() ? std::span<const uint8_t>(zeros).first(count) : blocks_.subspan(offset_ - count, count);
    }

    void read_plane(unsigned control_mode, size_t element_count, DeltaPlane& plane) {
        if (control_mode == 2) {
            plane.fill(0);
        } else if (control_mode == 3) {
            std::ranges::copy(read_bytes(element_count), plane.begin());
        } else {
            constexpr std::array<unsigned, 5> bit_counts{0, 1, 2, 4, 8};
            const size_t group_count = (element_count + group_size - 1) / group_size;
            const std::span header = read_bytes((group_count + 3) / 4);
            for (size_t group = 0; group < group_count; ++group) {
                read_group(bit_counts[control_mode + get_two_bit_field(header, group)],
                           std::span(plane).subspan(group * group_size, group_size));
            }
        }
    }

private:
    void read_group(unsigned bit_count, std::span<uint8_t> deltas) {
        const std::span packed = read_bytes(group_size * bit_count / 8);
        if (bit_count == 0) {
            std::ranges::fill(deltas, 0);
            return;
        }
        const unsigned sentinel = (1U << bit_count) - 1;
        for (unsigned index = 0; index < group_size; ++index) {
            const unsigned bit = index * bit_count;
            // Only 1-bit deltas start from the least significant bit.
            const unsigned shift = bit_count == 1 ? bit % 8 : 8 - bit_count - bit % 8;
            const unsigned delta = (packed[bit / 8] >> shift) & sentinel;
            deltas[index] = delta == sentinel && bit_count < 8 ? read_bytes(1)[0] : static_cast<uint8_t>(delta);
        }
    }

    std::span<const uint8_t> blocks_;
    size_t offset_ = 0;
};

/// Adds zigzag-encoded `deltas` to `previous`, in independent lanes of `lane_bits` bits.
uint32_t add_zigzag_lanes(uint32_t previous, uint32_t deltas, unsigned lane_bits) {
    const uint32_t mask = (1U << lane_bits) - 1;
    uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += lane_bits) {
        const uint32_t zigzag = (deltas >> shift) & mask;
        const uint32_t delta = (zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1;
        sum |= (((previous >> shift) + delta) & mask) << shift;
    }
    return sum;
}

bool is_valid_channel_mode(uint8_t mode) {
    return mode <= 1 || (mode & 15) == 2;
}

uint32_t apply_channel_delta(uint8_t mode, uint32_t previous, uint32_t deltas) {
    if (mode == 0) return add_zigzag_lanes(previous, deltas, 8);
    return mode == 1 ? add_zigzag_lanes(previous, deltas, 16) : previous ^ std::rotr(deltas, mode >> 4);
}

/// `previous` is the element before the block.
void decode_attribute_block(BlockReader& reader, std::span<const uint8_t> channel_modes,
                            std::span<const uint8_t> previous, std::span<uint8_t> block) {
    const size_t stride = previous.size();
    const size_t element_count = block.size() / stride;
    const std::span control_modes = reader.read_bytes(channel_modes.size());
    std::array<DeltaPlane, channel_size> planes{};
    for (size_t channel = 0; channel < channel_modes.size(); ++channel) {
        const size_t offset = channel * channel_size;
        for (size_t byte = 0; byte < channel_size; ++byte) {
            reader.read_plane(get_two_bit_field(control_modes, offset + byte), element_count, planes[byte]);
        }
        uint32_t value = 0;
        std::memcpy(&value, &previous[offset], channel_size);
        for (size_t element = 0; element < element_count; ++element) {
            const std::array deltas{planes[0][element], planes[1][element], planes[2][element], planes[3][element]};
            value = apply_channel_delta(channel_modes[channel], value, std::bit_cast<uint32_t>(deltas));
            std::memcpy(&block[element * stride + offset], &value, channel_size);
        }
    }
}

template <class Unsigned>
void convert_ycocg_to_rgb(std::byte* elements, size_t count) {
    using Signed = std::make_signed_t<Unsigned>;
    constexpr auto max_output = static_cast<float>(std::numeric_limits<Unsigned>::max());
    std::array<Unsigned, 4> color{};
    for (size_t index = 0; index < count; ++index) {
        std::memcpy(color.data(), elements + index * sizeof color, sizeof color);
        // The highest set bit of alpha marks the precision of all four components.
        const int max_input = (1 << std::bit_width(color[3] | 1U)) - 1;
        const int luma = color[0];
        const int chroma_orange = +static_cast<Signed>(color[1]);
        const int chroma_green = +static_cast<Signed>(color[2]);
        const int alpha = color[3] & (max_input >> 1);
        const std::array rgba{luma + chroma_orange - chroma_green, luma + chroma_green,
                              luma - chroma_orange - chroma_green, (alpha << 1) | (alpha & 1)};
        std::ranges::transform(rgba, color.begin(), [&](int value) {
            const float scaled = static_cast<float>(value) * (max_output / static_cast<float>(max_input));
            return static_cast<Unsigned>(std::lround(std::clamp(scaled, 0.0f, max_output)));
        });
        std::memcpy(elements + index * sizeof color, color.data(), sizeof color);
    }
}

}  // namespace

bool decode_meshopt_v1(std::span<const uint8_t> stream, size_t stride, std::span<uint8_t> output) {
    constexpr size_t min_padded_tail_size = 24;
    const size_t tail_size = stride + stride / channel_size;
    const size_t padded_tail_size = std::max(tail_size, min_padded_tail_size);
    if (stream.size() < 1 + padded_tail_size) return false;
    const std::span channel_modes = stream.last(stride / channel_size);
    if (!std::ranges::all_of(channel_modes, is_valid_channel_mode)) return false;

    BlockReader reader(stream.subspan(1, stream.size() - 1 - padded_tail_size));
    std::span<const uint8_t> previous = stream.last(tail_size).first(stride);
    constexpr size_t max_block_bytes = 8192;
    const size_t block_bytes = stride * std::min(max_block_bytes / stride / group_size * group_size, max_block_size);
    for (size_t offset = 0; offset < output.size() && !reader.has_overrun(); offset += block_bytes) {
        const std::span block = output.subspan(offset, std::min(block_bytes, output.size() - offset));
        decode_attribute_block(reader, channel_modes, previous, block);
        previous = block.last(stride);
    }
    return reader.is_complete();
}

void decode_meshopt_colors(void* elements, size_t count, size_t stride) {
    const auto convert = stride == 4 ? convert_ycocg_to_rgb<uint8_t> : convert_ycocg_to_rgb<uint16_t>;
    convert(static_cast<std::byte*>(elements), count);
}

}  // namespace kineo::formats::gltf

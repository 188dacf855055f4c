// From a clip's packed frames to the values of its animated tracks.
#if defined(KINEO_SKELETAL_UNPACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_SKELETAL_UNPACK_INL_H
#undef KINEO_SKELETAL_UNPACK_INL_H
#else
#define KINEO_SKELETAL_UNPACK_INL_H
#endif

#include <cstring>

#include "skeletal/kernels/mix-inl.h"
#include "skeletal/packed_clip.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

HWY_INLINE UintVector load_words(const std::byte* bytes) {
    const hn::Repartition<uint8_t, decltype(u32)> u8;
    return hn::BitCast(u32, hn::LoadU(u8, reinterpret_cast<const uint8_t*>(bytes)));
}

HWY_INLINE FloatVector to_floats(UintVector integers) {
    return hn::ConvertTo(f32, hn::BitCast(i32, integers));
}

/// Reads neighbouring bit fields, one a lane, with no gather. Each is given by its first bit and a mask of its width.
#if HWY_MAX_BYTES > 16
/// Two loads, one word apart, give each lane the word in which its field starts and the next.
class BitFields {
public:
    HWY_INLINE BitFields(UintVector start, UintVector mask, FloatVector step)
        : word_indices_(hn::BitCast(i32, hn::ShiftRight<5>(start))),
          right_shift_(hn::And(start, hn::Set(u32, 31))),
          // A shift by 32 is undefined. In its place, a shift by 31 leaves only a bit that the mask clears.
          left_shift_(hn::Min(hn::Set(u32, 32) - right_shift_, hn::Set(u32, 31))),
          mask_(mask),
          step_(step) {}

    /// `base + field * step`.
    HWY_INLINE FloatVector read_scaled(const std::byte* bytes, FloatVector base) const {
        const UintVector low = permute_lanes(load_words(bytes), word_indices_);
        const UintVector high = permute_lanes(load_words(bytes + 4), word_indices_);
        return hn::MulAdd(to_floats(hn::And(hn::Or(low >> right_shift_, high << left_shift_), mask_)), step_, base);
    }

private:
    IntVector word_indices_;
    UintVector right_shift_;
    UintVector left_shift_;
    UintVector mask_;
    FloatVector step_;
};
#else
/// SSE can't shift lanes by different amounts, but can shuffle bytes. A field is left where it lies in its four bytes,
/// and the step's exponent makes up for that.
class BitFields {
public:
    HWY_INLINE BitFields(UintVector start, UintVector mask, FloatVector step)
        : bytes_(hn::ShiftRight<3>(start) * hn::Set(u32, 0x01010101) + hn::Set(u32, 0x03020100)),
          mask_(mask << hn::And(start, hn::Set(u32, 7))),
          step_(step * hn::BitCast(f32, hn::BitCast(u32, hn::Set(f32, 1)) -
                                            hn::ShiftLeft<23>(hn::And(start, hn::Set(u32, 7))))) {}

    HWY_INLINE FloatVector read_scaled(const std::byte* bytes, FloatVector base) const {
        return hn::MulAdd(to_floats(hn::And(hn::TableLookupBytes(load_words(bytes), bytes_), mask_)), step_, base);
    }

private:
    UintVector bytes_;
    UintVector mask_;
    FloatVector step_;
};
#endif

/// Interpolates rotations that are stored as `p = xyz / (1 + w)`. The quaternion is `(2p, 1 - p.p) / (1 + p.p)`; as the
/// sum is normalised anyway, each side is multiplied by the other's divisor instead of being divided by its own.
HWY_INLINE Rows<4> interpolate_rotations(const Rows<3>& from, const Rows<3>& to, FloatVector weight) {
    const FloatVector half = hn::Set(f32, 0.5f);
    const FloatVector from_weight = hn::Set(f32, 1) - weight;
    const FloatVector from_w = hn::NegMulAdd(dot(from, from), half, half);
    const FloatVector to_w = hn::NegMulAdd(dot(to, to), half, half);
    return normalize_rows(mix_rows(Rows<4>{from[0], from[1], from[2], from_w},
                                   hn::NegMulAdd(to_w, from_weight, from_weight), Rows<4>{to[0], to[1], to[2], to_w},
                                   hn::NegMulAdd(from_w, weight, weight)));
}

/// The values of one section's animated tracks, side by side. Elements past the last are undefined.
struct UnpackedTracks {
    static constexpr size_t rotation_stride = detail::joints_per_section + block_size;

    alignas(64) std::array<float, 6 * detail::joints_per_section + block_size> scalars;
    alignas(64) std::array<float, 4 * rotation_stride> rotations;
};

/// Unpacks the components of a clip in order, at one sample time.
class Unpacker {
public:
    HWY_INLINE Unpacker(const detail::FramePair& frames, const float* steps) : frames_(frames), steps_(steps) {}

    HWY_INLINE void unpack_scalars(size_t count, UnpackedTracks& out) {
        const FloatVector weight = hn::Set(f32, frames_.weight);
        for (size_t first = 0; first < count; first += width) {
            const auto [from, to] = unpack_components(0, count - first, bit_offset_, hn::LoadU(f32, steps_ + first));
            hn::Store(hn::MulAdd(to - from, weight, from), f32, &out.scalars[first]);
            advance_components(std::min(width, count - first));
        }
        steps_ += count;
    }

    /// Unpacks at least the first `required_count` of `count`. If that is not all, nothing more can be unpacked.
    HWY_INLINE void unpack_rotations(size_t count, size_t required_count, UnpackedTracks& out) {
        const FloatVector weight = hn::Set(f32, frames_.weight);
        for (size_t first_track = 0; first_track < std::min(count, required_count); first_track += block_size) {
            const size_t track_count = std::min(block_size, count - first_track);
            const uint32_t y_bit = bit_offset_ + count_bits(0, track_count);
            const std::array row_bits{bit_offset_, y_bit, y_bit + count_bits(track_count, 2 * track_count)};
            for (size_t first = 0; first < track_count; first += width) {
                const FloatVector step = hn::LoadU(f32, steps_ + first_track + first);
                Rows<3> from;
                Rows<3> to;
                KINEO_UNROLL for (size_t row = 0; row < 3; ++row) {
                    const size_t index = row * track_count + first;
                    const auto endpoints = unpack_components(
                        index, track_count - first, row_bits[row] + count_bits(row * track_count, index), step);
                    from[row] = endpoints[0];
                    to[row] = endpoints[1];
                }
                const Rows<4> values = interpolate_rotations(from, to, weight);
                KINEO_UNROLL for (size_t row = 0; row < 4; ++row) {
                    hn::Store(values[row], f32,
                              &out.rotations[row * UnpackedTracks::rotation_stride + first_track + first]);
                }
                if constexpr (width == block_size) break;
            }
            bit_offset_ = row_bits[2];
            frames_.headers += 2 * track_count * sizeof(uint32_t);
            advance_components(track_count);
        }
        steps_ += count;
    }

    /// Moves past components without decoding them.
    HWY_INLINE void skip_components(size_t component_count, size_t step_count) {
        for (size_t first = 0; first < component_count; first += block_size)
            advance_components(std::min(block_size, component_count - first));
        steps_ += step_count;
    }

private:
    /// The header before the component that is `index` ahead.
    HWY_INLINE uint32_t read_preceding_header(size_t index) const {
        uint32_t header = 0;
        std::memcpy(&header, frames_.headers + index * sizeof header, sizeof header);
        return header;
    }

    /// For at most a block of components.
    HWY_INLINE uint32_t count_bits(size_t from, size_t to) const {
        return (read_preceding_header(to) - read_preceding_header(from)) & detail::end_bit_mask;
    }

    HWY_INLINE void advance_components(size_t count) {
        bit_offset_ += count_bits(0, count);
        frames_.headers += count * sizeof(uint32_t);
    }

    /// In each of the two frames, the vector of `count` or more components that starts `index` ahead, at `bit`.
    HWY_INLINE Rows<2> unpack_components(size_t index, size_t count, uint32_t bit, FloatVector step) const {
        const UintVector one = hn::Set(u32, 1);
        const UintVector end_bits = hn::Set(u32, detail::end_bit_mask);
        const UintVector preceding_headers = load_words(frames_.headers + index * sizeof(uint32_t));
        const UintVector headers = load_words(frames_.headers + (index + 1) * sizeof(uint32_t));
        UintVector start = preceding_headers - hn::Set(u32, read_preceding_header(index) - bit % 8);
        if constexpr (width == 4) start = hn::And(start, end_bits);
        const BitFields fields(start, (one << hn::And(headers - preceding_headers, hn::Set(u32, 31))) - one, step);
        // What follows the last header might be a denormal float, and some processors are very slow at those.
        const UintVector base_bits = hn::IfThenElseZero(hn::FirstN(u32, std::min(count, width)), hn::Not(end_bits));
        const FloatVector base = hn::BitCast(f32, hn::And(headers, base_bits)) * step;
        const std::byte* bytes = frames_.frame + bit / 8;
        return {fields.read_scaled(bytes, base), fields.read_scaled(bytes + frames_.frame_bytes, base)};
    }

    detail::FramePair frames_;
    const float* steps_;
    uint32_t bit_offset_ = 0;
};

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

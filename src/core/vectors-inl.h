// SIMD types and helpers for all kernels. Like every -inl.h file, it is compiled once for each SIMD target.
#if defined(KINEO_CORE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_CORE_VECTORS_INL_H
#undef KINEO_CORE_VECTORS_INL_H
#else
#define KINEO_CORE_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "kineo/core/simd_block.h"

/// Arrays of vectors stay in registers only if the loops over them are unrolled.
#define KINEO_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, block_size> f32;
inline constexpr hn::CappedTag<int32_t, block_size> i32;
inline constexpr hn::CappedTag<uint32_t, block_size> u32;
using FloatVector = hn::Vec<decltype(f32)>;
using IntVector = hn::Vec<decltype(i32)>;
using UintVector = hn::Vec<decltype(u32)>;
using FloatMask = hn::Mask<decltype(f32)>;

/// Lanes in a vector: a whole block, or a half or a quarter of one.
inline constexpr size_t width = hn::MaxLanes(f32);
static_assert(width >= 4, "Kineo needs SIMD: SSSE3 or later, NEON or WebAssembly SIMD");

/// `Count` components of `width` items.
template <size_t Count>
using Rows = std::array<FloatVector, Count>;

/// Calls `function(lane)` for each vector of a block that holds any of its first `count` lanes, which is at
/// least 1.
template <class Function>
HWY_INLINE void for_each_vector(size_t count, const Function& function) {
    KINEO_UNROLL for (size_t lane = 0; lane < block_size; lane += width) {
        if (lane == 0 || lane < count) function(lane);
    }
}

template <size_t Count>
HWY_INLINE Rows<Count> load_rows(const SimdBlock* rows, size_t lane) {
    Rows<Count> values;
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) values[row] = hn::Load(f32, rows[row].data() + lane);
    return values;
}

template <size_t Count>
HWY_INLINE void store_rows(const Rows<Count>& values, SimdBlock* rows, size_t lane) {
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) hn::Store(values[row], f32, rows[row].data() + lane);
}

/// For `to = from`, which g++ does through memory when the arrays are large.
template <size_t Count>
HWY_INLINE void assign(const Rows<Count>& from, Rows<Count>& to) {
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) to[row] = from[row];
}

template <size_t Count>
HWY_INLINE FloatVector dot(const Rows<Count>& a, const Rows<Count>& b) {
    FloatVector sum = hn::Mul(a[0], b[0]);
    KINEO_UNROLL for (size_t row = 1; row < Count; ++row) sum = hn::MulAdd(a[row], b[row], sum);
    return sum;
}

template <size_t Count>
HWY_INLINE Rows<Count> scale_rows(Rows<Count> values, FloatVector factor) {
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) values[row] = hn::Mul(values[row], factor);
    return values;
}

/// `sum + values * factor`.
template <size_t Count>
HWY_INLINE Rows<Count> add_scaled_rows(Rows<Count> sum, const Rows<Count>& values, FloatVector factor) {
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) sum[row] = hn::MulAdd(values[row], factor, sum[row]);
    return sum;
}

/// `a * a_weight + b * b_weight`.
template <size_t Count>
HWY_INLINE Rows<Count> compute_weighted_sum(const Rows<Count>& a, FloatVector a_weight, const Rows<Count>& b,
                                            FloatVector b_weight) {
    return add_scaled_rows(scale_rows(a, a_weight), b, b_weight);
}

/// `value`, negated in the lanes where `sign` is negative.
HWY_INLINE FloatVector multiply_by_sign(FloatVector value, FloatVector sign) {
    return hn::Xor(value, hn::And(sign, hn::SignBit(f32)));
}

/// Zero stays zero. The approximate reciprocal root is avoided: it differs between vendors of one instruction set.
template <size_t Count>
HWY_INLINE Rows<Count> normalize_rows(const Rows<Count>& values) {
    const FloatVector square = hn::Max(dot(values, values), hn::Set(f32, 1e-36f));
    return scale_rows(values, hn::Div(hn::Set(f32, 1), hn::Sqrt(square)));
}

/// In each lane, the lane of `values` that `sources` names, modulo the width.
template <class Vector>
HWY_INLINE Vector permute_lanes(Vector values, IntVector sources) {
    const IntVector wrapped = hn::And(sources, hn::Set(i32, width - 1));
    return hn::TableLookupLanes(values, hn::IndicesFromVec(hn::DFromV<Vector>(), wrapped));
}

/// Transposes each 4x4 tile of four vectors.
HWY_INLINE Rows<4> transpose_tiles(FloatVector a, FloatVector b, FloatVector c, FloatVector d) {
    const FloatVector low_ac = hn::InterleaveLower(f32, a, c);
    const FloatVector low_bd = hn::InterleaveLower(f32, b, d);
    const FloatVector high_ac = hn::InterleaveUpper(f32, a, c);
    const FloatVector high_bd = hn::InterleaveUpper(f32, b, d);
    return {hn::InterleaveLower(f32, low_ac, low_bd), hn::InterleaveUpper(f32, low_ac, low_bd),
            hn::InterleaveLower(f32, high_ac, high_bd), hn::InterleaveUpper(f32, high_ac, high_bd)};
}

/// Converts rows of components (structure of arrays) to consecutive items (array of structures).
template <size_t Count>
    requires(Count % 4 == 0)
HWY_INLINE Rows<Count> interleave_rows(Rows<Count> rows) {
    Rows<Count> next;
    if constexpr (width == 8) {
        // AVX2 has no one-instruction ConcatEven, so transpose within halves and then pair up the halves.
        KINEO_UNROLL for (size_t quad = 0; quad < Count / 4; ++quad) {
            const Rows<4> items =
                transpose_tiles(rows[4 * quad], rows[4 * quad + 1], rows[4 * quad + 2], rows[4 * quad + 3]);
            KINEO_UNROLL for (size_t item = 0; item < 4; ++item) next[item * (Count / 4) + quad] = items[item];
        }
        KINEO_UNROLL for (size_t pair = 0; pair < Count / 2; ++pair) {
            rows[pair] = hn::ConcatLowerLower(f32, next[2 * pair + 1], next[2 * pair]);
            rows[Count / 2 + pair] = hn::ConcatUpperUpper(f32, next[2 * pair + 1], next[2 * pair]);
        }
    } else {
        // Taking even elements and then odd ones halves each element's position, modulo Count * width - 1. Doing so
        // log2(width) times divides it by the width, which is the transposition.
        KINEO_UNROLL for (size_t pass = 1; pass < width; pass *= 2) {
            KINEO_UNROLL for (size_t pair = 0; pair < Count / 2; ++pair) {
                next[pair] = hn::ConcatEven(f32, rows[2 * pair + 1], rows[2 * pair]);
                next[Count / 2 + pair] = hn::ConcatOdd(f32, rows[2 * pair + 1], rows[2 * pair]);
            }
            assign(next, rows);
        }
    }
    return rows;
}

/// Writes the first `count` lanes, or all if there are fewer, as items made of `Count` floats.
template <size_t Count, class Item>
HWY_INLINE void store_items(const Rows<Count>& rows, size_t count, Item* out) {
    static_assert(sizeof(Item) == Count * sizeof(float));
    const Rows<Count> items = interleave_rows(rows);
    auto* floats = reinterpret_cast<float*>(out);
    if (HWY_LIKELY(count >= width)) {
        KINEO_UNROLL for (size_t row = 0; row < Count; ++row) hn::StoreU(items[row], f32, floats + row * width);
        return;
    }
    KINEO_UNROLL for (size_t row = 0; row < Count; ++row) {
        const size_t remaining_count = count * Count - row * width;
        if (remaining_count < width) {
            if (remaining_count > 0)
                hn::BlendedStore(items[row], hn::FirstN(f32, remaining_count), f32, floats + row * width);
            return;
        }
        hn::StoreU(items[row], f32, floats + row * width);
    }
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

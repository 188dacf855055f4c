// The policies by which a kernel stores its values in a pose.
#if defined(KINEO_SKELETAL_MIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_SKELETAL_MIX_INL_H
#undef KINEO_SKELETAL_MIX_INL_H
#else
#define KINEO_SKELETAL_MIX_INL_H
#endif

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// A weighted sum of pose values. Four rows are rotations, of which `b` is taken by the shorter arc from `a`.
template <size_t Count>
HWY_INLINE Rows<Count> mix_rows(const Rows<Count>& a, FloatVector a_weight, const Rows<Count>& b,
                                FloatVector b_weight) {
    if constexpr (Count == 4) b_weight = multiply_by_sign(b_weight, dot(a, b));
    return compute_weighted_sum(a, a_weight, b, b_weight);
}

/// Makes rotations of unit length again, and returns other values unchanged.
template <size_t Count>
HWY_INLINE Rows<Count> normalize_if_rotation(const Rows<Count>& values) {
    if constexpr (Count == 4) return normalize_rows(values);
    return values;
}

struct OverwriteStore {
    template <size_t Count>
    HWY_INLINE void operator()(const Rows<Count>& values, SimdBlock* out, size_t lane) const {
        store_rows(values, out, lane);
    }
};

/// Adds to a running sum, which is normalized into a valid pose after its last term.
struct AccumulateStore {
    float sum_weight = 1;
    float term_weight = 0;
    bool is_last = true;

    template <size_t Count>
    HWY_INLINE void operator()(const Rows<Count>& values, SimdBlock* out, size_t lane) const {
        const Rows<Count> sum =
            mix_rows(load_rows<Count>(out, lane), hn::Set(f32, sum_weight), values, hn::Set(f32, term_weight));
        store_rows(is_last ? normalize_if_rotation(sum) : sum, out, lane);
    }
};

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

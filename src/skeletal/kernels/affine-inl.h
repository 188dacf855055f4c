// Affine matrices, one in each lane.
#if defined(KINEO_SKELETAL_AFFINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_SKELETAL_AFFINE_INL_H
#undef KINEO_SKELETAL_AFFINE_INL_H
#else
#define KINEO_SKELETAL_AFFINE_INL_H
#endif

#include "core/vectors-inl.h"
#include "kineo/skeletal/pose.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// Element `4 * row + column`.
using Matrices = Rows<12>;

/// The matrices of the `width` joints from `first_joint`.
HWY_INLINE Matrices load_matrices(const MatrixBlock* blocks, size_t first_joint) {
    return load_rows<12>(blocks[first_joint / block_size].elements.data(), first_joint % block_size);
}

HWY_INLINE Rows<4> get_matrix_row(const Matrices& m, size_t row) {
    return {m[4 * row], m[4 * row + 1], m[4 * row + 2], m[4 * row + 3]};
}

HWY_INLINE Matrices compute_local_matrices(const PoseBlock& block, size_t lane) {
    const auto [x, y, z, w] = load_rows<4>(block.rotation.data(), lane);
    const auto [tx, ty, tz] = load_rows<3>(block.translation.data(), lane);
    const auto [sx, sy, sz] = load_rows<3>(block.scale.data(), lane);
    const FloatVector one = hn::Set(f32, 1);
    const FloatVector x2 = x + x;
    const FloatVector y2 = y + y;
    const FloatVector z2 = z + z;
    const FloatVector wx = w * x2;
    const FloatVector wy = w * y2;
    const FloatVector wz = w * z2;
    const FloatVector one_minus_yy = hn::NegMulAdd(y, y2, one);
    const FloatVector one_minus_xx = hn::NegMulAdd(x, x2, one);
    // clang-format off
    return {sx * hn::NegMulAdd(z, z2, one_minus_yy), sy * hn::MulSub(x, y2, wz),       sz * hn::MulAdd(x, z2, wy),       tx,
            sx * hn::MulAdd(x, y2, wz),       sy * hn::NegMulAdd(z, z2, one_minus_xx), sz * hn::MulSub(y, z2, wx),       ty,
            sx * hn::MulSub(x, z2, wy),       sy * hn::MulAdd(y, z2, wx),       sz * hn::NegMulAdd(y, y2, one_minus_xx), tz};
    // clang-format on
}

HWY_INLINE Rows<3> get_linear_row(const Matrices& m, size_t row) {
    return {m[4 * row], m[4 * row + 1], m[4 * row + 2]};
}

HWY_INLINE Rows<3> transform_direction(const Matrices& m, const Rows<3>& direction) {
    return {dot(get_linear_row(m, 0), direction), dot(get_linear_row(m, 1), direction),
            dot(get_linear_row(m, 2), direction)};
}

/// The translation is added last, so that far from the origin a point is rounded only once.
HWY_INLINE Rows<3> transform_point(const Matrices& m, const Rows<3>& point) {
    const auto [x, y, z] = transform_direction(m, point);
    return {x + m[3], y + m[7], z + m[11]};
}

/// Returns `outer * inner`, where `get_outer_row(row)` gives the rows of `outer`. One row at a time needs fewer
/// registers.
template <class GetOuterRow>
HWY_INLINE Matrices multiply_matrices(const GetOuterRow& get_outer_row, const Matrices& inner) {
    Matrices m;
    KINEO_UNROLL for (size_t row = 0; row < 3; ++row) {
        const auto [x, y, z, translation] = get_outer_row(row);
        KINEO_UNROLL for (size_t column = 0; column < 4; ++column) {
            m[4 * row + column] = dot(Rows<3>{x, y, z}, Rows<3>{inner[column], inner[4 + column], inner[8 + column]});
        }
        m[4 * row + 3] += translation;
    }
    return m;
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

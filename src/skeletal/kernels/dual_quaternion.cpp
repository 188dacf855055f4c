// Dual-quaternion skinning.
#include "kineo/skeletal/dual_quaternion.h"

#include "skeletal/kernels/deform_checks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skeletal/kernels/dual_quaternion.cpp"
#include <hwy/foreach_target.h>

#include "skeletal/kernels/deform-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// At 180 degrees both arcs are equally short. This bias keeps rounding from choosing different arcs for adjacent
/// vertices.
inline constexpr float hemisphere_epsilon = 1e-6f;

/// Returns whether all the joints scale uniformly, within 0.1%, and none mirrors or collapses. Directions then only
/// rotate.
HWY_INLINE bool have_uniform_scale(std::span<const uint32_t> indices, const DualQuaternion* joints) {
    const hn::FixedTag<float, 4> f32x4;
    static constexpr Mat3x4 identity;
    for (const uint32_t index : indices) {
        const Mat3x4& stretch = joints[index].stretch;
        const auto scale = hn::Set(f32x4, stretch.rows[0].x);
        auto distortion = hn::Zero(f32x4);
        KINEO_UNROLL for (size_t row = 0; row < 3; ++row) {
            const auto uniform_row = scale * hn::LoadU(f32x4, &identity.rows[row].x);
            distortion = hn::Max(distortion, hn::AbsDiff(hn::LoadU(f32x4, &stretch.rows[row].x), uniform_row));
        }
        if (!hn::AllTrue(f32x4, distortion < scale * hn::Set(f32x4, 1e-3f))) return false;
    }
    return true;
}

HWY_INLINE Rows<4> evaluate_dual_part(const DualQuaternion& joint, const Rows<3>& position) {
    Rows<4> dual;
    KINEO_UNROLL for (size_t row = 0; row < 4; ++row) {
        const auto [x, y, z, constant] = broadcast(joint.dual[row]);
        dual[row] = hn::MulAdd(x, position[0], hn::MulAdd(y, position[1], hn::MulAdd(z, position[2], constant)));
    }
    return dual;
}

/// The blend of a vector of vertices' joints.
class DualBlend {
public:
    /// A quaternion and its negative are the same rotation. Each joint takes the sign that agrees with the partial sum,
    /// which therefore never cancels, and which a joint of low weight barely affects.
    HWY_INLINE DualBlend(const BlockInfluences<DualQuaternion>& influences, size_t lane, const Rows<3>& position) {
        Rows<4> real = scale_rows(broadcast(influences.get_joint(0).real), influences.load_weights(0, lane));
        Rows<4> dual =
            scale_rows(evaluate_dual_part(influences.get_joint(0), position), influences.load_weights(0, lane));
        for (size_t entry = 1; entry < influences.count; ++entry) {
            const DualQuaternion& joint = influences.get_joint(entry);
            const Rows<4> rotation = broadcast(joint.real);
            const FloatVector hemisphere_dot = dot(real, rotation) + hn::Set(f32, hemisphere_epsilon);
            const FloatVector weight = multiply_by_sign(influences.load_weights(entry, lane), hemisphere_dot);
            real = add_scaled_rows(real, rotation, weight);
            dual = add_scaled_rows(dual, evaluate_dual_part(joint, position), weight);
        }
        const FloatVector inverse_square = hn::Set(f32, 1) / dot(real, real);
        axis_ = {real[0], real[1], real[2]};
        w_ = real[3];
        twice_inverse_square_ = inverse_square + inverse_square;
        // The dual part over the real part.
        position_ = scale_rows(add_scaled_rows(multiply_by_real({dual[0], dual[1], dual[2]}), axis_, hn::Neg(dual[3])),
                               inverse_square);
    }

    HWY_INLINE const Rows<3>& get_position() const { return position_; }
    HWY_INLINE Rows<3> rotate_direction(const Rows<3>& direction) const {
        return add_scaled_rows(direction, cross(axis_, multiply_by_real(direction)), twice_inverse_square_);
    }

private:
    /// The vector part of the real part times `v`.
    HWY_INLINE Rows<3> multiply_by_real(const Rows<3>& v) const { return add_scaled_rows(cross(axis_, v), v, w_); }

    Rows<3> axis_;
    FloatVector w_;
    FloatVector twice_inverse_square_;
    Rows<3> position_;
};

template <bool HasUniformScale>
HWY_INLINE void skin_dual_block(const SimdBlock* bind, const BlockInfluences<DualQuaternion>& influences,
                                const BlockOutput& out) {
    for (size_t lane = 0; lane < block_size; lane += width) {
        const DualBlend blend(influences, lane, load_rows<3>(bind, lane));
        if (HWY_LIKELY(out.positions != nullptr)) store_vectors(blend.get_position(), out.positions + lane);
        if (HWY_LIKELY(out.normals != nullptr)) {
            const Rows<3> normal = load_rows<3>(bind + 3, lane);
            const auto apply_stretch = [&](const DualQuaternion& joint)
                                           HWY_ATTR { return transform_normal(broadcast(joint.stretch), normal); };
            const Rows<3> stretched_normal =
                HasUniformScale ? normal : influences.compute_weighted_average(lane, apply_stretch);
            store_vectors(normalize_rows(blend.rotate_direction(stretched_normal)), out.normals + lane);
        }
        if (HWY_LIKELY(out.tangents == nullptr)) continue;
        Rows<3> tangent = load_rows<3>(bind + 6, lane);
        FloatVector handedness = hn::Load(f32, bind[9].data() + lane);
        if constexpr (!HasUniformScale) {
            const Matrices stretch = influences.compute_weighted_average(
                lane, [](const DualQuaternion& joint) HWY_ATTR { return broadcast(joint.stretch); });
            tangent = transform_direction(stretch, tangent);
            handedness = multiply_by_sign(handedness, compute_determinant(stretch));
        }
        const auto [x, y, z] = normalize_rows(blend.rotate_direction(tangent));
        hn::StoreInterleaved4(x, y, z, handedness, f32, &out.tangents[lane].x);
    }
}

void deform_dual_mesh(const Mesh& mesh, const MeshInstance& instance, const DualQuaternion* joints,
                      std::span<const float> morph_weights, const DeformedVertices& out) {
    const auto deform_range = have_uniform_scale(instance.matrices, joints)
                                  ? deform_blocks<DualQuaternion, skin_dual_block<true>>
                                  : deform_blocks<DualQuaternion, skin_dual_block<false>>;
    deform_mesh_blocks(deform_range, mesh, instance, joints, morph_weights, out);
}

// Conversion from skinning matrices, with one joint in each lane.

/// Enough to converge where one axis is thousands of times as long as the others.
inline constexpr int max_squaring_count = 20;

using SymmetricMatrix = std::array<Rows<4>, 4>;

HWY_INLINE Rows<4> multiply_vector(const SymmetricMatrix& form, const Rows<4>& v) {
    return {dot(form[0], v), dot(form[1], v), dot(form[2], v), dot(form[3], v)};
}

/// Its leading eigenvector is the quaternion nearest to the matrix (Horn 1987), or to its negative if it mirrors. It is
/// shifted so that the other eigenvalues are 0 where the matrix scales evenly. Unlike the usual polar decomposition
/// this needs no inverse, so a scale may be 0.
HWY_INLINE SymmetricMatrix make_quaternion_form(const Matrices& matrix) {
    FloatVector max_element = hn::Set(f32, 1e-36f);
    for (size_t row = 0; row < 3; ++row) {
        for (const FloatVector element : get_linear_row(matrix, row))
            max_element = hn::Max(max_element, hn::Abs(element));
    }
    const Matrices normalized = scale_rows(matrix, hn::Set(f32, 1) / max_element);
    const Matrices m = scale_rows(normalized, multiply_by_sign(hn::Set(f32, 1), compute_determinant(normalized)));
    const Rows<3> x = get_linear_row(m, 0);
    const Rows<3> y = get_linear_row(m, 1);
    const Rows<3> z = get_linear_row(m, 2);
    const FloatVector squared_norm = hn::Max(dot(x, x) + dot(y, y) + dot(z, z), hn::Set(f32, 1));
    const FloatVector scale = hn::Sqrt(squared_norm * hn::Set(f32, 1.0f / 3));
    const FloatVector trace = x[0] + y[1] + z[2];
    const FloatVector shift = scale - trace;
    // clang-format off
    return {{{x[0] + x[0] + shift, x[1] + y[0],         x[2] + z[0],         z[1] - y[2]},
             {x[1] + y[0],         y[1] + y[1] + shift, y[2] + z[1],         x[2] - z[0]},
             {x[2] + z[0],         y[2] + z[1],         z[2] + z[2] + shift, y[0] - x[1]},
             {z[1] - y[2],         x[2] - z[0],         y[0] - x[1],         scale + trace}}};
    // clang-format on
}

/// The column with the largest diagonal element.
HWY_INLINE Rows<4> find_longest_column(const SymmetricMatrix& form) {
    Rows<4> longest = form[3];
    FloatVector diagonal = form[3][3];
    for (size_t column = 0; column < 3; ++column) {
        const FloatMask is_longer = form[column][column] > diagonal;
        diagonal = hn::Max(diagonal, form[column][column]);
        for (size_t row = 0; row < 4; ++row) longest[row] = hn::IfThenElse(is_longer, form[column][row], longest[row]);
    }
    return longest;
}

/// Squares `form` repeatedly until one eigenvalue dominates the trace. A uniform scale needs no squaring.
HWY_INLINE Rows<4> compute_leading_eigenvector(SymmetricMatrix form) {
    for (int squaring_count = 0;; ++squaring_count) {
        const FloatVector inverse_trace = hn::Set(f32, 1) / (form[0][0] + form[1][1] + form[2][2] + form[3][3]);
        for (Rows<4>& column : form) column = scale_rows(column, inverse_trace);
        const Rows<4> estimate = find_longest_column(form);
        const Rows<4> refined = multiply_vector(form, estimate);
        const Rows<4> change = add_scaled_rows(refined, estimate, hn::Set(f32, -1));
        const bool has_converged = hn::AllFalse(f32, dot(change, change) > hn::Set(f32, 1e-8f));
        if (has_converged || squaring_count == max_squaring_count) return normalize_rows(refined);
        form = {multiply_vector(form, form[0]), multiply_vector(form, form[1]), multiply_vector(form, form[2]),
                multiply_vector(form, form[3])};
    }
}

/// The floats of a `DualQuaternion`.
HWY_INLINE Rows<32> compute_dual_quaternions(const Matrices& m) {
    constexpr size_t dual = offsetof(DualQuaternion, dual) / sizeof(float);
    constexpr size_t stretch = offsetof(DualQuaternion, stretch) / sizeof(float);
    const auto [x, y, z, w] = compute_leading_eigenvector(make_quaternion_form(m));
    const Rows<3> axis{x, y, z};
    Rows<32> out{x, y, z, w};
    for (size_t column = 0; column < 4; ++column) {
        const Rows<3> v{m[column], m[4 + column], m[8 + column]};
        // The column times the rotation; and then that after the rotation's inverse, which turns the column back.
        const Rows<3> product = add_scaled_rows(cross(v, axis), v, w);
        const Rows<3> unrotated = add_scaled_rows(v, cross(product, axis), hn::Set(f32, 2));
        for (size_t row = 0; row < 3; ++row) {
            out[dual + 4 * row + column] = product[row];
            out[stretch + 4 * row + column] = column < 3 ? unrotated[row] : hn::Zero(f32);
        }
        out[dual + 12 + column] = hn::Neg(dot(v, axis));
    }
    return out;
}

void convert_matrices(std::span<const Mat3x4> matrices, DualQuaternion* out) {
    for (size_t first = 0; first < matrices.size(); first += width) {
        const size_t count = std::min(width, matrices.size() - first);
        std::array<SimdBlock, 12> rows;
        for (size_t lane = 0; lane < width; ++lane) {
            const auto* elements = reinterpret_cast<const float*>(&matrices[first + std::min(lane, count - 1)]);
            KINEO_UNROLL for (size_t element = 0; element < 12; ++element) rows[element][lane] = elements[element];
        }
        store_items(compute_dual_quaternions(load_rows<12>(rows.data(), 0)), count, out + first);
    }
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(deform_dual_mesh);
HWY_EXPORT(convert_matrices);

void to_dual_quaternions(std::span<const Mat3x4> matrices, std::span<DualQuaternion> out) noexcept {
    detail::check_buffer_size("to_dual_quaternions: out", out.size(), matrices.size());
    HWY_DYNAMIC_DISPATCH(convert_matrices)(matrices, out.data());
}

void deform(const Mesh& mesh, const MeshInstance& instance, std::span<const DualQuaternion> joints,
            std::span<const float> morph_weights, const DeformedVertices& out) noexcept {
    detail::check_deform_buffers(mesh, instance, joints.size(), morph_weights.size(), out);
    HWY_DYNAMIC_DISPATCH(deform_dual_mesh)(mesh, instance, joints.data(), morph_weights, out);
}

}  // namespace kineo
#endif

// Linear blend skinning.
#include "kineo/skeletal/mesh.h"
#include "skeletal/kernels/deform_checks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skeletal/kernels/deform.cpp"
#include <hwy/foreach_target.h>

#include "skeletal/kernels/deform-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

/// Returns whether the matrices only rotate, mirror, translate and scale uniformly, within 0.1%. Such a matrix
/// transforms normals as it does directions.
HWY_INLINE bool are_all_conformal(std::span<const uint32_t> indices, const Mat3x4* matrices) {
    const hn::FixedTag<float, 4> f32x4;
    auto max_excess = hn::Zero(f32x4);
    for (const uint32_t index : indices) {
        // The columns' squared lengths, and their dot products with their neighbours.
        auto squared_lengths = hn::Zero(f32x4);
        auto dot_products = hn::Zero(f32x4);
        const auto rotate_lanes = [&](auto values) HWY_ATTR {
            return hn::TableLookupLanes(values, hn::SetTableIndices(f32x4, std::array{1, 2, 0, 3}.data()));
        };
        KINEO_UNROLL for (const Vec4& elements : matrices[index].rows) {
            const auto row = hn::LoadU(f32x4, &elements.x);
            squared_lengths = hn::MulAdd(row, row, squared_lengths);
            dot_products = hn::MulAdd(row, rotate_lanes(row), dot_products);
        }
        const auto distortion = hn::Abs(dot_products) + hn::AbsDiff(squared_lengths, rotate_lanes(squared_lengths));
        max_excess = hn::Max(max_excess, hn::NegMulAdd(squared_lengths, hn::Set(f32x4, 1e-3f), distortion));
    }
    return hn::AllFalse(f32x4, hn::And(hn::FirstN(f32x4, 3), max_excess > hn::Zero(f32x4)));
}

/// `m` is the blend of the matrices, for the vector at `lane`.
template <bool IsConformal>
HWY_INLINE void skin_vector(const SimdBlock* bind, size_t lane, const Matrices& m,
                            const BlockInfluences<Mat3x4>& influences, const BlockOutput& out) {
    if (HWY_UNLIKELY(out.tangents != nullptr)) {
        const auto [x, y, z] = normalize_rows(transform_direction(m, load_rows<3>(bind + 6, lane)));
        const FloatVector handedness = multiply_by_sign(hn::Load(f32, bind[9].data() + lane), compute_determinant(m));
        hn::StoreInterleaved4(x, y, z, handedness, f32, &out.tangents[lane].x);
    }
    const Rows<3> normal = load_rows<3>(bind + 3, lane);
    const auto transform_by_joint = [&](const Mat3x4& joint)
                                        HWY_ATTR { return transform_normal(broadcast(joint), normal); };
    const Rows<3> skinned_normal =
        IsConformal ? transform_direction(m, normal) : influences.compute_weighted_average(lane, transform_by_joint);
    const Rows<3> position = transform_point(m, load_rows<3>(bind, lane));
    if (HWY_LIKELY(out.normals != nullptr)) store_vectors(normalize_rows(skinned_normal), out.normals + lane);
    if (HWY_LIKELY(out.positions != nullptr)) store_vectors(position, out.positions + lane);
}

template <bool IsConformal>
HWY_INLINE void skin_block(const SimdBlock* bind, const BlockInfluences<Mat3x4>& influences, const BlockOutput& out) {
    if (influences.count == 1) {
        const Matrices m = broadcast(influences.get_joint(0));
        KINEO_UNROLL for (size_t lane = 0; lane < block_size; lane += width) {
            skin_vector<IsConformal>(bind, lane, m, influences, out);
        }
        return;
    }
    KINEO_UNROLL for (size_t lane = 0; lane < block_size; lane += width) {
        const Matrices m =
            influences.compute_weighted_average(lane, [](const Mat3x4& joint) HWY_ATTR { return broadcast(joint); });
        skin_vector<IsConformal>(bind, lane, m, influences, out);
    }
}

void deform_mesh(const Mesh& mesh, const MeshInstance& instance, const Mat3x4* matrices,
                 std::span<const float> morph_weights, const DeformedVertices& out) {
    const auto deform_range = out.normals.empty() || are_all_conformal(instance.matrices, matrices)
                                  ? deform_blocks<Mat3x4, skin_block<true>>
                                  : deform_blocks<Mat3x4, skin_block<false>>;
    deform_mesh_blocks(deform_range, mesh, instance, matrices, morph_weights, out);
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kineo {

HWY_EXPORT(deform_mesh);

void deform(const Mesh& mesh, const MeshInstance& instance, std::span<const Mat3x4> matrices,
            std::span<const float> morph_weights, const DeformedVertices& out) noexcept {
    detail::check_deform_buffers(mesh, instance, matrices.size(), morph_weights.size(), out);
    HWY_DYNAMIC_DISPATCH(deform_mesh)(mesh, instance, matrices.data(), morph_weights, out);
}

}  // namespace kineo
#endif

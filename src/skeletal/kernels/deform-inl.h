// What linear and dual-quaternion skinning share: morphs, and the loop over a mesh's blocks.
#if defined(KINEO_SKELETAL_DEFORM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEO_SKELETAL_DEFORM_INL_H
#undef KINEO_SKELETAL_DEFORM_INL_H
#else
#define KINEO_SKELETAL_DEFORM_INL_H
#endif

#include "kineo/skeletal/mesh.h"
#include "skeletal/kernels/affine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kineo::HWY_NAMESPACE {

HWY_INLINE Rows<3> cross(const Rows<3>& a, const Rows<3>& b) {
    return {hn::MulSub(a[1], b[2], a[2] * b[1]), hn::MulSub(a[2], b[0], a[0] * b[2]),
            hn::MulSub(a[0], b[1], a[1] * b[0])};
}

HWY_INLINE FloatVector compute_determinant(const Matrices& m) {
    return dot(get_linear_row(m, 0), cross(get_linear_row(m, 1), get_linear_row(m, 2)));
}

/// Transforms `normal` by the inverse transpose of `m`, scaled to about the magnitude of `m`. Cofactors give that even
/// where a scale is 0.
HWY_INLINE Rows<3> transform_normal(const Matrices& m, const Rows<3>& normal) {
    const Rows<3> x = get_linear_row(m, 0);
    const Rows<3> y = get_linear_row(m, 1);
    const Rows<3> z = get_linear_row(m, 2);
    const FloatVector squared_norm = hn::Max(dot(x, x) + dot(y, y) + dot(z, z), hn::Set(f32, 1e-36f));
    return scale_rows(Rows<3>{dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal)},
                      multiply_by_sign(hn::Sqrt(hn::Set(f32, 3) / squared_norm), compute_determinant(m)));
}

/// The floats of `item`, each in every lane.
template <class Item>
HWY_INLINE auto broadcast(const Item& item) {
    const auto* elements = reinterpret_cast<const float*>(&item);
    Rows<sizeof(Item) / sizeof(float)> rows;
    KINEO_UNROLL for (size_t row = 0; row < rows.size(); ++row) rows[row] = hn::Set(f32, elements[row]);
    return rows;
}

/// The joints that influence one block, from a palette of `Entry`. A block has few joints, so they are broadcast.
template <class Entry>
struct BlockInfluences {
    size_t count;
    const uint32_t* bindings;
    const SimdBlock* weights;
    const uint32_t* matrix_indices;
    const Entry* palette;

    HWY_INLINE const Entry& get_joint(size_t entry) const { return palette[matrix_indices[bindings[entry]]]; }
    HWY_INLINE FloatVector load_weights(size_t entry, size_t lane) const {
        return hn::Load(f32, weights[entry].data() + lane);
    }

    /// Returns, for each vertex of the vector at `lane`, the weighted sum of `compute_term(joint)`.
    template <class ComputeTerm>
    HWY_INLINE auto compute_weighted_average(size_t lane, const ComputeTerm& compute_term) const {
        auto sum = scale_rows(compute_term(get_joint(0)), load_weights(0, lane));
        for (size_t entry = 1; entry < count; ++entry)
            sum = add_scaled_rows(sum, compute_term(get_joint(entry)), load_weights(entry, lane));
        return sum;
    }
};

/// The destinations of one block's vertices. A null pointer skips that attribute.
struct BlockOutput {
    Vec3* positions;
    Vec3* normals;
    Vec4* tangents;
};

HWY_INLINE void store_vectors(const Rows<3>& rows, Vec3* out) {
    hn::StoreInterleaved3(rows[0], rows[1], rows[2], f32, &out->x);
}

using BindRows = std::array<SimdBlock, 10>;

/// The block's own rows, or `scratch` with the morphs applied if any has weight.
HWY_NOINLINE inline const SimdBlock* apply_morphs(const SkinBlocks& blocks, size_t block, const float* weights,
                                                  BindRows& scratch) {
    const SimdBlock* rows = &blocks.bind[block * blocks.get_bind_row_count()];
    for (size_t entry = blocks.starts[block].morph; entry < blocks.starts[block + 1].morph; ++entry) {
        const float weight = weights[blocks.morphs[entry]];
        if (weight == 0) continue;
        if (rows != scratch.data()) std::copy_n(rows, blocks.get_bind_row_count(), scratch.begin());
        rows = scratch.data();
        const SimdBlock* offsets = &blocks.offsets[entry * blocks.get_offset_row_count()];
        for (size_t row = 0; row < blocks.get_offset_row_count(); row += 3) {
            for_each_vector(block_size, [&](size_t lane) HWY_ATTR {
                const Rows<3> sum = add_scaled_rows(load_rows<3>(rows + row, lane), load_rows<3>(offsets + row, lane),
                                                    hn::Set(f32, weight));
                store_rows(sum, &scratch[row], lane);
            });
        }
    }
    return rows;
}

/// Deforms whole blocks, from `first` up to `end`. `out` is where the first goes.
template <class Entry, auto SkinBlock>
HWY_NOINLINE void deform_blocks(const SkinBlocks& blocks, size_t first, size_t end, BlockInfluences<Entry> influences,
                                const float* morph_weights, BlockOutput out) {
    const size_t bind_rows = blocks.get_bind_row_count();
    const SkinBlocks::Start* starts = blocks.starts.data();
    const SimdBlock* bind = blocks.bind.data() + first * bind_rows;
    influences.bindings = blocks.bindings.data() + starts[first].influence;
    influences.weights = blocks.weights.data() + starts[first].influence;
    BindRows scratch;
    for (size_t block = first; block < end; ++block, bind += bind_rows) {
        influences.count = starts[block + 1].influence - starts[block].influence;
        const bool has_morphs = starts[block].morph != starts[block + 1].morph;
        SkinBlock(HWY_UNLIKELY(has_morphs) ? apply_morphs(blocks, block, morph_weights, scratch) : bind, influences,
                  out);
        influences.bindings += influences.count;
        influences.weights += influences.count;
        if (out.positions) out.positions += block_size;
        if (out.normals) out.normals += block_size;
        if (out.tangents) out.tangents += block_size;
    }
}

/// Deforms the whole mesh with `deform_range`, which is a `deform_blocks`.
template <class Entry, class DeformRange>
HWY_INLINE void deform_mesh_blocks(DeformRange deform_range, const Mesh& mesh, const MeshInstance& instance,
                                   const Entry* palette, std::span<const float> pose_morph_weights,
                                   const DeformedVertices& outputs) {
    const float* morph_weights = mesh.morph_names.empty()
                                     ? nullptr
                                     : pose_morph_weights.subspan(instance.first_morph, mesh.morph_names.size()).data();
    const BlockOutput out{outputs.positions.empty() ? nullptr : outputs.positions.data(),
                          outputs.normals.empty() ? nullptr : outputs.normals.data(),
                          outputs.tangents.empty() || !mesh.blocks.has_tangents ? nullptr : outputs.tangents.data()};
    const BlockInfluences<Entry> influences{.matrix_indices = instance.matrices.data(), .palette = palette};
    const size_t full_block_count = mesh.vertex_count / block_size;
    const size_t remaining_vertex_count = mesh.vertex_count % block_size;
    if (full_block_count > 0) deform_range(mesh.blocks, 0, full_block_count, influences, morph_weights, out);
    if (remaining_vertex_count == 0) return;

    std::array<Vec3, block_size> positions;
    std::array<Vec3, block_size> normals;
    std::array<Vec4, block_size> tangents;
    deform_range(mesh.blocks, full_block_count, full_block_count + 1, influences, morph_weights,
                 {positions.data(), normals.data(), out.tangents ? tangents.data() : nullptr});
    if (out.positions)
        std::copy_n(positions.begin(), remaining_vertex_count, out.positions + full_block_count * block_size);
    if (out.normals) std::copy_n(normals.begin(), remaining_vertex_count, out.normals + full_block_count * block_size);
    if (out.tangents)
        std::copy_n(tangents.begin(), remaining_vertex_count, out.tangents + full_block_count * block_size);
}

}  // namespace kineo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

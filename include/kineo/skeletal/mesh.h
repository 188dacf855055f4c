#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kineo/core/bounds.h"
#include "kineo/core/mesh.h"
#include "kineo/core/shared_array.h"
#include "kineo/core/simd_block.h"

namespace kineo {

/// The skinning and morph data of a mesh, in blocks of 16 vertices that share few joints. The CPU and the GPU read the
/// same bytes. Vertex `v` is lane `v % 16` of block `v / 16`; the last block is padded with copies of the last vertex.
struct SkinBlocks {
    /// The indices of a block's first influence entry and first morph entry.
    struct Start {
        uint32_t influence = 0;
        uint32_t morph = 0;
    };
    /// Block `b` owns the entries from `starts[b]` up to `starts[b + 1]`, so there is one more element than there are
    /// blocks.
    SharedArray<Start> starts;

    bool has_tangents = false;
    /// The bind pose, as `get_bind_row_count()` rows for each block: position x, y, z, normal x, y, z and, if there are
    /// tangents, tangent x, y, z, w.
    SharedArray<SimdBlock> bind;

    /// For each influence entry, an index into `MeshInstance::matrices`. Every block has at least one entry.
    SharedArray<uint32_t> bindings;
    /// For each influence entry, the weights of the block's vertices. The weights of a vertex sum to 1.
    SharedArray<SimdBlock> weights;

    /// For each morph entry, an index into `Mesh::morph_names`.
    SharedArray<uint32_t> morphs;
    /// For each morph entry, `get_offset_row_count()` rows of offsets, in the order of `bind`.
    SharedArray<SimdBlock> offsets;

    /// Returns the number of elements of `bind` for each block.
    size_t get_bind_row_count() const { return has_tangents ? 10 : 6; }
    /// Returns the number of elements of `offsets` for each morph entry.
    size_t get_offset_row_count() const { return has_tangents ? 9 : 6; }
};

/// A cooked triangle mesh. Cooking reorders vertices, and removes those that no triangle uses.
struct Mesh {
    std::string name;
    uint32_t vertex_count = 0;
    SkinBlocks blocks;
    /// Empty, or one texture coordinate for each vertex.
    SharedArray<Vec2> uvs;
    /// Empty, or one linear RGBA color for each vertex.
    SharedArray<Vec4> colours;
    /// For each vertex, its index in the source mesh.
    SharedArray<uint32_t> source_vertices;

    /// Three vertex indices for each triangle.
    SharedArray<uint32_t> indices;
    std::vector<SubMesh> sub_meshes;
    std::vector<std::string> morph_names;
    /// Empty unless a material reads two UV sets. In each sub-mesh, `uvs` is the source UV set that the material's
    /// first map reads, and `second_uvs` is the other one.
    SharedArray<Vec2> second_uvs;

    /// Returns the UVs for a map with this `TextureBinding::uv_set`: `second_uvs` if `uv_set` is not 0 and they exist,
    /// and otherwise `uvs`.
    const SharedArray<Vec2>& get_uvs(uint32_t uv_set) const {
        return uv_set == 0 || second_uvs.empty() ? uvs : second_uvs;
    }

    /// Returns the bind-pose position of `vertex`, for renderers that do their own skinning.
    Vec3 position(size_t vertex) const;
    /// Returns the bind-pose normal of `vertex`.
    Vec3 get_normal(size_t vertex) const;
    /// Returns the bind-pose tangent of `vertex`, with its handedness in `w`. Requires `blocks.has_tangents`.
    Vec4 get_tangent(size_t vertex) const;
    /// Returns the bindings and weights of `vertex`, in descending order of weight. Allocates.
    std::vector<Influence> influences(size_t vertex) const;
};

/// One use of a mesh in a character. In a rigid mesh, a single binding has all the weight.
struct MeshInstance {
    std::string name;
    /// An index into `Character::meshes`.
    uint32_t mesh = 0;
    /// For each of the mesh's bindings, an index into the character's skinning matrices.
    std::vector<uint32_t> matrices;
    /// For each sub-mesh, an index into the character's materials.
    std::vector<uint32_t> materials;
    /// The index in a pose's morph weights of the mesh's first morph.
    uint32_t first_morph = 0;
    /// True if the source file hides the instance at rest and in every clip. Its mesh then has no vertices; the
    /// instance remains so that names and indices match those of the file.
    bool hidden = false;
    /// For animated visibility: an index into a pose's morph weights, not relative to `first_morph`. See `is_visible`.
    std::optional<uint32_t> hiding_morph;
};

/// Returns whether there is a `hiding_morph`, and its element of `morph_weights` is at least `hiding_weight_threshold`.
inline bool is_hidden_by_morph(std::optional<uint32_t> hiding_morph, std::span<const float> morph_weights) noexcept {
    return hiding_morph && morph_weights[*hiding_morph] >= hiding_weight_threshold;
}

/// Returns whether to draw `instance` in a pose with these `morph_weights`, which are those of the whole character.
/// Aborts if there are too few weights.
bool is_visible(const MeshInstance& instance, std::span<const float> morph_weights) noexcept;

/// The outputs of `deform`. Each span has at least `Mesh::vertex_count` elements, or is empty to skip that attribute.
/// `tangents` is not written if the mesh has none.
struct DeformedVertices {
    std::span<Vec3> positions;
    std::span<Vec3> normals;
    std::span<Vec4> tangents;
};

/// Applies morphs to `mesh` and skins it into model space by linear blending. `matrices` and `morph_weights` are those
/// of the whole character. A normal is the blend of its transforms by each joint. Normals and tangents have unit length
/// and are correct under non-uniform and mirrored scale, or are zero where the scale collapses them. Does not allocate.
void deform(const Mesh& mesh, const MeshInstance& instance, std::span<const Mat3x4> matrices,
            std::span<const float> morph_weights, const DeformedVertices& out) noexcept;

}  // namespace kineo

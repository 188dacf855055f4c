#pragma once

#include "kineo/capi/asset.h"

/// The geometry of one item of `kineo_meshes`. Front faces wind counterclockwise.
typedef struct KineoMesh {
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t part_count;
    const uint32_t* indices;
} KineoMesh;

enum { kineo_no_texture = -1 };

/// A range of a mesh's indices, and its glTF material. Each map is an index into `kineo_textures`, or
/// `kineo_no_texture`.
typedef struct KineoMeshPart {
    uint32_t first_index;
    uint32_t index_count;
    float colour[4];
    float emissive[3];
    float metallic;
    float roughness;
    int32_t colour_map, normal_map, metallic_roughness_map, occlusion_map, emissive_map;
    /// Fragments with less alpha than this are discarded; 0 if the material has no alpha test.
    float alpha_cutoff;
    bool blends;
    bool two_sided;
} KineoMeshPart;

/// A vertex in the bind pose, with its four strongest influences as indices of skinning matrices.
typedef struct KineoVertex {
    float position[3];
    float normal[3];
    float uv[2];
    uint32_t matrices[4];
    float weights[4];
} KineoVertex;

/// Writes item `mesh` of `kineo_meshes` to `out`. Returns false if `mesh` is out of range.
KINEO_API bool kineo_asset_mesh(const KineoAsset* asset, uint32_t mesh, KineoMesh* out);
/// Writes part number `part` of `mesh` to `out`. Returns false if either index is out of range.
KINEO_API bool kineo_asset_mesh_part(const KineoAsset* asset, uint32_t mesh, uint32_t part, KineoMeshPart* out);
/// Writes the `vertex_count` vertices of `mesh` to `out`, for skinning in a vertex shader. Returns false if `mesh` is
/// out of range.
KINEO_API bool kineo_asset_vertices(const KineoAsset* asset, uint32_t mesh, KineoVertex* out);

/// Each map's UV set: 0 for `KineoVertex::uv`, 1 for `kineo_get_second_uvs`. The colour map always reads set 0.
typedef struct KineoUvSets {
    uint8_t normal_map, metallic_roughness_map, occlusion_map, emissive_map;
} KineoUvSets;

/// Writes the UV sets of part number `part` of `mesh` to `out`. Returns false if either index is out of range.
KINEO_API bool kineo_get_part_uv_sets(const KineoAsset* asset, uint32_t mesh, uint32_t part, KineoUvSets* out);
/// Returns the second UV set of `mesh` as two floats per vertex, which last as long as `asset`. Returns the first set
/// if the mesh has only one, and NULL if it has none.
KINEO_API const float* kineo_get_second_uvs(const KineoAsset* asset, uint32_t mesh);

/// Whether to draw the mesh, given an animator's or a member's morph weights, or NULL for the rest pose. False if there
/// is no such mesh.
KINEO_API bool kineo_is_mesh_visible(const KineoAsset* asset, uint32_t mesh, const float* morph_weights);

/// Returns the number of skinning matrices in a pose, or 0 if `asset` has no character.
KINEO_API uint32_t kineo_asset_matrix_count(const KineoAsset* asset);
/// Morphs and skins `mesh` on the CPU, with an animator's or a member's `matrices` and `morph_weights`. NULL weights
/// leave the morphs at rest. `positions` and `normals` each receive three floats per vertex, or are NULL. Returns false
/// if `mesh` is out of range or `matrices` is NULL.
KINEO_API bool kineo_deform(const KineoAsset* asset, uint32_t mesh, const KineoMatrix* matrices,
                            const float* morph_weights, float* positions, float* normals);

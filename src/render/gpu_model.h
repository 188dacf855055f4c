#pragma once

#include <vector>

#include "kineo/skeletal/skin_bounds.h"
#include "render/effects/rest_shapes.h"
#include "render/surface.h"

namespace kineo::render {

/// A sub-mesh, with the point by which blended surfaces are sorted.
struct SubMeshInfo {
    SubMesh indices;
    /// In the bind pose.
    Vec3 center{0};
    /// The skin binding that transforms `center`.
    uint32_t binding = 0;
};

/// The arrays of SkinBlocks that differ from one quality to another.
struct MeshWeights {
    gpu::BufferSlice starts, bindings, weights;
};

/// A Mesh on the GPU. Its arrays are copied as they are.
struct GpuMesh {
    uint32_t vertex_count = 0;
    bool has_tangents = false;
    uint32_t bind_rows = 0;
    uint32_t offset_rows = 0;
    /// For each `Quality`.
    std::array<MeshWeights, 4> qualities;
    gpu::BufferSlice bind, morphs, offsets;
    gpu::BufferSlice uvs, colours, indices;
    /// A Vec4 a vertex with both UV sets; empty if the mesh has no second set.
    gpu::BufferSlice uv_pairs;
    std::vector<SubMeshInfo> sub_meshes;
};

/// All that the GPU needs of a character. Any number of objects may share it.
struct GpuModel {
    GpuModel(const gpu::TransferContext& transfer, const Character& character);

    gpu::Arena arena;
    SurfaceTable surfaces;
    std::vector<GpuMesh> meshes;
    std::vector<MeshInstance> instances;
    std::vector<RestShape> rest;
    /// Default attributes: zero for missing UVs or tangents, and one for missing colours.
    gpu::BufferSlice zeros, ones;
    SkinBounds bounds;
    /// For each joint, the matrix that converts its skinning matrix to its model-space transform.
    std::vector<Mat3x4> bind_poses;
    /// The minimum sizes of `Object::matrices` and `Object::morph_weights`.
    size_t matrix_count = 0;
    size_t morph_count = 0;
    /// See render/mobility.h.
    bool is_deformable = false;
    std::vector<bool> is_instance_animated;
};

}  // namespace kineo::render

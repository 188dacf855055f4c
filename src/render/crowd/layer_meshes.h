#pragma once

#include "render/crowd/crowd_rig.h"
#include "render/crowd/records.h"
#include "render/surface.h"

namespace kineo::render {

/// The triangles that a group of shaders/crowd/crowd_triangles.comp splats.
inline constexpr uint32_t triangles_per_group = 64;

/// A bind-pose vertex. The 16-bit values are normalised, except for the matrix indices.
struct CrowdVertex {
    Vec3 position;
    alignas(16) glm::u16vec4 matrices;
    glm::u16vec4 weights;
    Vec2 uv;
    glm::u16vec4 color;
    glm::i16vec4 normal;
    glm::i16vec4 tangent;
};

/// All of a layer's mesh instances at one level of detail, as one mesh.
struct MeshLevel {
    gpu::BufferSlice vertices, indices;
    /// A Vec2 a vertex; empty unless one of the layer's maps reads the second UV set.
    gpu::BufferSlice second_uvs;
    /// For each sub-mesh, a draw with zero instances. `firstIndex` counts from the start of the entire buffer, because
    /// lavapipe 22 ignores the index buffer's offset in an indirect draw.
    std::vector<CommandRecord> commands;
    /// The maximum over all vertices.
    uint32_t influence_count = 1;
    /// In metres, at rest.
    float error = 0, max_edge_length = 0;
};

/// A layer on the GPU. Every level has one sub-mesh for each material.
struct LayerMeshes {
    LayerMeshes(const gpu::TransferContext& transfer, const CrowdRig& rig, const CrowdLayer& layer, gpu::Arena& arena);

    SurfaceTable surfaces;
    /// The material index of each sub-mesh.
    std::vector<uint32_t> materials;
    std::vector<MeshLevel> levels;
};

}  // namespace kineo::render

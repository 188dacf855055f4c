#pragma once

#include "render/crowd/layer_meshes.h"
#include "render/draw_call.h"

namespace kineo::render {

enum class MeshTarget : uint8_t { camera, shadow, impostor };

/// Members that share a layer and a level.
struct MeshBatch {
    const LayerMeshes* layer = nullptr;
    size_t level = 0;
    /// A CommandRecord for each sub-mesh.
    gpu::BufferSlice commands;
    /// Indices into the InstanceRecords, and the skinning matrices that those point to.
    vk::DeviceAddress list = 0, instances = 0, palettes = 0;
    uint32_t matrix_count = 0;
    bool is_tinted = false;
    /// Whether the instances' placements mirror them.
    bool is_mirrored = false;
    /// Among the crowd's views, for splatting.
    uint32_t view = 0;
};

/// Draws a crowd's meshes by indirect, instanced draws that skin in the vertex shader, or splats them in compute.
class CrowdMeshRenderer {
public:
    /// The formats of the surfel passes; see shaders/crowd/surfel.glsl.
    static constexpr gpu::PassFormats impostor_formats{vk::Format::eR16G16B16A16Unorm, vk::Format::eD32Sfloat};
    static constexpr gpu::PassFormats camera_formats{impostor_formats.color, impostor_formats.depth,
                                                     vk::SampleCountFlagBits::e4};

    CrowdMeshRenderer(const gpu::Device& device, const gpu::ShaderLayout& layout);

    const gpu::ShaderLayout& get_layout() const { return *layout_; }
    /// For all compute shaders that include shaders/crowd/crowd.glsl.
    const gpu::ShaderLayout& get_compute_layout() const { return compute_layout_; }

    /// The frame's uniforms must be bound.
    void draw_batch(const gpu::CommandBuffer& commands, MeshTarget target, const MeshBatch& batch);
    /// The crowd's uniforms must be bound. The batch's commands are dispatches, as `make_splat_command` makes them.
    void splat_batch(const gpu::CommandBuffer& commands, MeshTarget target, const MeshBatch& batch);
    static CommandRecord make_splat_command(const CommandRecord& draw);

private:
    const gpu::Device* device_;
    const gpu::ShaderLayout* layout_;
    gpu::ShaderLayout compute_layout_;
    PipelineCache surfel_pipelines_, caster_pipelines_;
    std::map<uint32_t, vk::raii::Pipeline> splat_pipelines_;
};

}  // namespace kineo::render

#pragma once

#include "render/crowd/records.h"
#include "render/passes/color_pass.h"

namespace kineo::render {

/// The buffers that a frame's crowds draw into, and the passes that composite them into the shadow map and the render
/// target.
class SplatTarget {
public:
    SplatTarget(const gpu::Device& device, const gpu::ShaderLayout& layout);

    /// Allocates the frame's buffers in `scratch`, and records the transfers that clear them.
    void record_clear(const gpu::CommandBuffer& commands, std::span<const ViewRecord> views, gpu::Arena& scratch);
    /// Writes the addresses of the splat buffers to `uniforms`.
    void write_buffer_addresses(CrowdUniforms& uniforms) const;
    /// Call it in the shadow pass. Writes the entire tile of `cascade`, whose view index is `view`.
    void record_shadow_composite(const gpu::CommandBuffer& commands, const Cascade& cascade, size_t view);

    /// Starts the pass in which meshes leave their surfels for the camera, until `commands.endRendering()`.
    void begin_mesh_pass(const gpu::CommandBuffer& commands);
    /// `frame` holds the frame's uniforms.
    void record_lighting(const gpu::CommandBuffer& commands, const gpu::BufferSlice& frame, const Camera& camera,
                         const ShadowMaps& shadows);
    /// In the colour pass.
    void record_color_composite(const gpu::CommandBuffer& commands, const gpu::PassFormats& formats);

private:
    const gpu::Device* device_;
    const gpu::ShaderLayout* graphics_layout_;
    gpu::ShaderLayout light_layout_;
    vk::raii::Pipeline light_pipeline_;
    PipelineCache composite_pipelines_;
    vk::raii::Sampler sampler_;
    std::optional<gpu::Texture> surfels_, depths_;
    std::vector<ViewRecord> views_;
    gpu::BufferSlice splats_, shadow_splats_;
};

}  // namespace kineo::render

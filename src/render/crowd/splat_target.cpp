#include "render/crowd/splat_target.h"

#include "render/crowd/mesh_renderer.h"
#include "render/shaders.h"

namespace kineo::render {
namespace {

constexpr uint32_t composite_color_variant = 0, composite_shadow_variant = 1;

/// As in shaders/crowd/crowd_light.comp.
constexpr uint32_t surfels_binding = 4, depths_binding = 5;
constexpr glm::uvec2 light_group_pixels(8, 4);

struct LightConstants {
    vk::DeviceAddress samples;
    glm::uvec2 size;
    float nearest, farthest;
};

/// The push constants of shaders/crowd/crowd_composite.frag and shaders/crowd/crowd_shadow.frag.
struct CompositeConstants {
    vk::DeviceAddress splats;
    glm::uvec2 size, offset;
};

gpu::ShaderLayout make_light_layout(const gpu::Device& device) {
    std::array<vk::DescriptorType, depths_binding + 1> types{};
    types.fill(vk::DescriptorType::eCombinedImageSampler);
    types[binding::frame] = vk::DescriptorType::eUniformBuffer;
    return {device, vk::ShaderStageFlagBits::eCompute, types, sizeof(LightConstants)};
}

gpu::GraphicsPipelineDesc make_composite_pipeline_desc(uint32_t composite_variant) {
    if (composite_variant == composite_color_variant)
        return {.vertex = shaders::fullscreen_vert, .fragment = shaders::crowd_composite_frag};
    return {.vertex = shaders::fullscreen_vert,
            .fragment = shaders::crowd_shadow_frag,
            .depth_test = vk::CompareOp::eAlways};
}

gpu::BufferSlice allocate_cleared(const gpu::CommandBuffer& commands, size_t byte_count, gpu::Arena& scratch) {
    const gpu::BufferSlice slice = scratch.allocate(byte_count);
    if (!slice.empty()) commands.fillBuffer(slice.buffer, slice.offset, slice.size, ~0u);
    return slice;
}

}  // namespace

SplatTarget::SplatTarget(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : device_(&device),
      graphics_layout_(&layout),
      light_layout_(make_light_layout(device)),
      light_pipeline_(gpu::make_compute_pipeline(device, light_layout_, shaders::crowd_light_comp)),
      composite_pipelines_(device, layout, make_composite_pipeline_desc),
      sampler_(gpu::make_attachment_sampler(device, vk::Filter::eNearest)) {}

void SplatTarget::record_clear(const gpu::CommandBuffer& commands, std::span<const ViewRecord> views,
                               gpu::Arena& scratch) {
    views_.assign(views.begin(), views.end());
    const auto get_pixel_count = [](const ViewRecord& view) { return size_t{view.size.x} * view.size.y; };
    const size_t shadow_texels = views.size() > 1 ? views.back().first_texel + get_pixel_count(views.back()) : 0;
    splats_ =
        allocate_cleared(commands, get_pixel_count(views.front()) * samples_per_pixel * sizeof(uint64_t), scratch);
    shadow_splats_ = allocate_cleared(commands, shadow_texels * sizeof(uint32_t), scratch);
}

void SplatTarget::write_buffer_addresses(CrowdUniforms& uniforms) const {
    uniforms.splats = splats_.address;
    uniforms.shadow_splats = shadow_splats_.address;
}

void SplatTarget::record_shadow_composite(const gpu::CommandBuffer& commands, const Cascade& cascade, size_t view) {
    composite_pipelines_.bind_pipeline(commands, composite_shadow_variant, ShadowPass::formats);
    const vk::DeviceAddress texels = shadow_splats_.address + views_[view].first_texel * sizeof(uint32_t);
    graphics_layout_->push_constants(commands, CompositeConstants{texels, cascade.size, cascade.offset});
    draw_fullscreen_triangle(commands);
}

void SplatTarget::begin_mesh_pass(const gpu::CommandBuffer& commands) {
    using Usage = vk::ImageUsageFlagBits;
    const vk::Extent2D extent{views_.front().size.x, views_.front().size.y};
    if (!depths_ || depths_->get_desc().extent != extent) {
        const auto [color, depth, samples] = CrowdMeshRenderer::camera_formats;
        depths_.reset();
        surfels_.emplace(*device_, gpu::TextureDesc{extent, color, Usage::eColorAttachment | Usage::eSampled, samples});
        depths_.emplace(*device_,
                        gpu::TextureDesc{extent, depth, Usage::eDepthStencilAttachment | Usage::eSampled, samples});
    }
    gpu::begin_pass(commands, {.color = &*surfels_, .depth = &*depths_});
}

void SplatTarget::record_lighting(const gpu::CommandBuffer& commands, const gpu::BufferSlice& frame,
                                  const Camera& camera, const ShadowMaps& shadows) {
    surfels_->transition(commands, gpu::TextureUsage::sampled);
    depths_->transition(commands, gpu::TextureUsage::sampled);
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *light_pipeline_);
    light_layout_.bind_descriptor(commands, binding::frame, frame);
    light_layout_.bind_descriptor(commands, binding::shadow_map, shadows.map);
    light_layout_.bind_descriptor(commands, surfels_binding, gpu::SampledImage{surfels_->get_view(), *sampler_});
    light_layout_.bind_descriptor(commands, depths_binding, gpu::SampledImage{depths_->get_view(), *sampler_});
    const glm::uvec2 size = views_.front().size;
    light_layout_.push_constants(commands, LightConstants{splats_.address, size, camera.nearest, camera.farthest});
    const glm::uvec2 group_count = (size + light_group_pixels - 1u) / light_group_pixels;
    commands.dispatch(group_count.x, group_count.y, 1);
    gpu::record_memory_barrier(commands,
                               {vk::PipelineStageFlagBits2::eComputeShader, vk::AccessFlagBits2::eShaderWrite},
                               {vk::PipelineStageFlagBits2::eFragmentShader, vk::AccessFlagBits2::eShaderRead});
}

void SplatTarget::record_color_composite(const gpu::CommandBuffer& commands, const gpu::PassFormats& formats) {
    composite_pipelines_.bind_pipeline(commands, composite_color_variant, formats);
    graphics_layout_->push_constants(commands, CompositeConstants{splats_.address, views_.front().size});
    draw_fullscreen_triangle(commands);
}

}  // namespace kineo::render

#include "render/shadows/shadow_pass.h"

#include <algorithm>

#include "render/shaders.h"

namespace kineo::render {
namespace {

/// As in shaders/shadowing.glsl.
constexpr uint32_t single_cascade_bit = 1u << 29;

gpu::GraphicsPipelineDesc make_caster_pipeline_desc(uint32_t variant_bits) {
    return {.vertex = shaders::shadow_vert,
            .fragment = (variant_bits & variant::tests_alpha) != 0 ? shaders::shadow_frag : gpu::Spirv{},
            .variant = variant_bits,
            .attributes = get_vertex_formats(variant_bits).first(3),
            .formats = ShadowPass::formats};
}

}  // namespace

std::vector<Cascade> ShadowCast::compute_cascades(const Scene& scene, float aspect_ratio) const {
    std::vector<Bounds> boxes(casters.size());
    std::ranges::transform(casters, boxes.begin(), &Caster::bounds);
    return fit_cascades(scene, aspect_ratio, boxes, receivers);
}

ShadowPass::ShadowPass(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : layout_(&layout),
      atlas_(device, formats.depth, vk::ImageUsageFlagBits::eDepthStencilAttachment, 1),
      comparison_sampler_(gpu::make_attachment_sampler(device, vk::Filter::eLinear, vk::CompareOp::eLessOrEqual)),
      pipelines_(device, layout, make_caster_pipeline_desc),
      penumbra_pass_(device, layout) {}

ShadowCast ShadowPass::collect_casters(std::span<const DrawCall> draws) {
    ShadowCast shadow_cast;
    for (const DrawCall& draw : draws) {
        if (draw.is_visible && draw.properties->receive_shadows) shadow_cast.receivers.push_back(draw.bounds);
        if (draw.properties->cast_shadows == CastShadows::off) continue;
        shadow_cast.casters.push_back(
            {draw.bounds, [this, &draw](const gpu::CommandBuffer& commands, const Cascade& /*cascade*/) {
                 draw_caster(commands, draw);
             }});
    }
    return shadow_cast;
}

ShadowMaps ShadowPass::record_pass(const gpu::TransferContext& transfer, const Scene& scene, float aspect_ratio,
                                   FrameUniforms uniforms, std::span<const Cascade> cascades,
                                   const ShadowCast& shadow_cast) {
    const gpu::CommandBuffer& commands = transfer.commands;
    if (!cascades.empty()) {
        atlas_.begin_pass(commands, cascades, !shadow_cast.initialize_tile);
        for (const Cascade& cascade : cascades) {
            uniforms.world_to_clip = cascade.get_view_projection_matrix();
            layout_->bind_descriptor(commands, binding::frame, transfer.staging.write<FrameUniforms>({&uniforms, 1}));
            gpu::set_viewport(commands, atlas_.get_tile_rect(cascade));
            if (shadow_cast.initialize_tile) shadow_cast.initialize_tile(commands, cascade);
            for (const Caster& caster : shadow_cast.casters) {
                if (cascade.intersects_box(caster.bounds)) caster.record_commands(commands, cascade);
            }
        }
        commands.endRendering();
    }
    const vk::ImageView depths = atlas_.get_sampled_view(commands);
    return {.map = {depths, *comparison_sampler_},
            .penumbra = penumbra_pass_.record_pass(commands, scene, aspect_ratio, cascades, depths),
            .variant = cascades.size() <= 1 ? single_cascade_bit : 0};
}

void ShadowPass::draw_caster(const gpu::CommandBuffer& commands, const DrawCall& draw) {
    const Surface& surface = *draw.surface;
    const bool is_opaque = surface.alpha_mode == AlphaMode::opaque;
    const bool two_sided = surface.two_sided || draw.properties->cast_shadows == CastShadows::two_sided;
    pipelines_.get_for_surface(surface).bind_pipeline(
        commands, is_opaque ? 0 : variant::tests_alpha | (draw.get_surface_variant() & variant::alpha_source));
    draw.record_draw(commands, *layout_, two_sided ? vk::CullModeFlagBits::eNone : draw.get_back_face_cull_mode(),
                     surface.get_alpha_test_cutoff());
}

}  // namespace kineo::render

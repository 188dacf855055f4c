#include "render/passes/color_pass.h"

#include <algorithm>

#include "render/shaders.h"

namespace kineo::render {
namespace {

using CullMode = vk::CullModeFlagBits;

gpu::GraphicsPipelineDesc make_mesh_pipeline_desc(uint32_t variant_bits) {
    const bool is_blended = (variant_bits & variant::is_blended) != 0;
    return {
        .vertex = shaders::mesh_vert,
        .fragment = shaders::mesh_frag,
        .variant = variant_bits,
        .attributes = get_vertex_formats(variant_bits),
        .depth_test = (variant_bits & variant::draws_on_top) != 0 ? vk::CompareOp::eLessOrEqual : vk::CompareOp::eLess,
        .writes_depth = !is_blended,
        .is_blended = is_blended};
}

gpu::GraphicsPipelineDesc make_background_pipeline_desc(uint32_t variant_bits) {
    return {.vertex = shaders::fullscreen_vert,
            .fragment = shaders::background_frag,
            .variant = variant_bits,
            .depth_test = vk::CompareOp::eLessOrEqual,
            .writes_depth = false};
}

CullMode invert_cull_mode(CullMode culling) {
    return culling == CullMode::eBack ? CullMode::eFront : CullMode::eBack;
}

}  // namespace

ColorPass::ColorPass(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : layout_(&layout),
      pipelines_(device, layout, make_mesh_pipeline_desc),
      background_pipelines_(device, layout, make_background_pipeline_desc) {}

void ColorPass::record_pass(const gpu::CommandBuffer& commands, std::span<const DrawCall> draws,
                            std::vector<DrawLayer> layers, const ShadowMaps& shadows, const Camera& camera,
                            RenderTarget& render_target) {
    gpu::begin_pass(commands, render_target.get_attachments());
    layout_->bind_descriptor(commands, binding::shadow_map, shadows.map);
    layout_->bind_descriptor(commands, binding::source, shadows.penumbra);

    // Where depths are equal, a layer lies over a surface.
    std::ptrdiff_t blended_count = 0;
    for (const DrawCall& draw : draws) {
        if (!draw.is_visible) continue;
        draw_opaque(commands, draw, shadows, render_target.formats);
        if (draw.surface->alpha_mode != AlphaMode::blend) continue;
        const auto record_blended = [&](const gpu::CommandBuffer& layer_commands) {
            draw_blended(layer_commands, draw, shadows, render_target.formats);
        };
        layers.insert(layers.begin() + blended_count++,
                      {.center = draw.center, .is_blended = true, .record_commands = record_blended});
    }
    for (const DrawLayer& layer : layers) {
        if (!layer.is_blended) layer.record_commands(commands);
    }
    background_pipelines_.bind_pipeline(commands, shadows.variant, render_target.formats);
    draw_fullscreen_triangle(commands);

    // Sort by view depth. Sorting by distance would put an off-centre 2D layer behind the layers below it.
    const Vec3 camera_back = camera.rotation * Vec3(0, 0, 1);
    std::erase_if(layers, [](const DrawLayer& layer) { return !layer.is_blended; });
    std::ranges::stable_sort(layers, {}, [&](const DrawLayer& layer) { return glm::dot(layer.center, camera_back); });
    for (const DrawLayer& layer : layers) layer.record_commands(commands);
    commands.endRendering();
}

void ColorPass::draw_opaque(const gpu::CommandBuffer& commands, const DrawCall& draw, const ShadowMaps& shadows,
                            const gpu::PassFormats& formats) {
    const Surface& surface = *draw.surface;
    const bool is_blended = surface.alpha_mode == AlphaMode::blend;
    if (is_blended && surface.opacity < opaque_alpha_threshold) return;
    const uint32_t variant_bits = draw.get_shading_variant() | shadows.variant |
                                  (surface.alpha_mode == AlphaMode::opaque ? 0 : variant::tests_alpha);
    const float cutoff = is_blended ? opaque_alpha_threshold : surface.alpha_cutoff;
    const CullMode back_face_cull_mode = draw.get_back_face_cull_mode();
    pipelines_.get_for_surface(surface).bind_pipeline(commands, variant_bits, formats);
    draw.record_draw(commands, *layout_, surface.two_sided ? CullMode::eNone : back_face_cull_mode, cutoff);
    if (!surface.has_outline || back_face_cull_mode == CullMode::eNone) return;
    pipelines_.get_for_surface(surface).bind_pipeline(commands, variant_bits | variant::outline, formats);
    draw.record_draw(commands, *layout_, invert_cull_mode(back_face_cull_mode), cutoff);
}

void ColorPass::draw_blended(const gpu::CommandBuffer& commands, const DrawCall& draw, const ShadowMaps& shadows,
                             const gpu::PassFormats& formats) {
    pipelines_.get_for_surface(*draw.surface)
        .bind_pipeline(commands, draw.get_shading_variant() | shadows.variant | variant::is_blended, formats);
    const CullMode back_face_cull_mode = draw.get_back_face_cull_mode();
    if (draw.surface->two_sided && back_face_cull_mode != CullMode::eNone) {
        draw.record_draw(commands, *layout_, invert_cull_mode(back_face_cull_mode), 0);
    }
    draw.record_draw(commands, *layout_, back_face_cull_mode, 0);
}

}  // namespace kineo::render

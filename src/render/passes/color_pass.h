#pragma once

#include <functional>

#include "render/render_target.h"
#include "render/shadows/shadow_pass.h"

namespace kineo::render {

/// A custom draw in the colour pass, such as a sprite group. Its pipelines must match the render target's formats, and
/// it must leave the frame's uniforms and the shadow maps bound.
struct DrawLayer {
    /// In world space. Blended layers and surfaces are stably sorted by the view depth of this point.
    Vec3 center{0};
    bool is_blended = false;
    std::function<void(const gpu::CommandBuffer&)> record_commands;
};

/// Draws opaque surfaces, then the background, then blended surfaces from back to front.
class ColorPass {
public:
    ColorPass(const gpu::Device& device, const gpu::ShaderLayout& layout);

    /// The frame's uniforms must be bound.
    void record_pass(const gpu::CommandBuffer& commands, std::span<const DrawCall> draws, std::vector<DrawLayer> layers,
                     const ShadowMaps& shadows, const Camera& camera, RenderTarget& render_target);

private:
    void draw_opaque(const gpu::CommandBuffer& commands, const DrawCall& draw, const ShadowMaps& shadows,
                     const gpu::PassFormats& formats);
    void draw_blended(const gpu::CommandBuffer& commands, const DrawCall& draw, const ShadowMaps& shadows,
                      const gpu::PassFormats& formats);

    const gpu::ShaderLayout* layout_;
    PipelineCache pipelines_;
    PipelineCache background_pipelines_;
};

}  // namespace kineo::render

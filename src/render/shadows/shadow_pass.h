#pragma once

#include "render/frame_uniforms.h"
#include "render/shadows/penumbra_pass.h"

namespace kineo::render {

/// The shadow maps of the key light.
struct ShadowMaps {
    /// Depth as the light sees it, for surfaces to compare theirs with.
    gpu::SampledImage map;
    /// The ground's soft shadow, over the same area; see shaders/penumbra_classify.frag.
    gpu::SampledImage penumbra;
    /// May be added to the bits of a shader that includes shaders/shadowing.glsl, to make it faster.
    uint32_t variant = 0;
};

/// A draw that is recorded for each cascade that `bounds` intersects. Its pipelines must match `ShadowPass::formats`.
/// The frame's uniforms are bound with the cascade's `world_to_clip`, so a vertex shader of the colour pass works
/// unchanged.
struct Caster {
    /// In world space.
    Bounds bounds;
    std::function<void(const gpu::CommandBuffer&, const Cascade&)> record_commands;
};

/// The casters and receivers of a frame.
struct ShadowCast {
    std::vector<Caster> casters;
    /// World-space boxes. Outside them, shaders/shadowing.glsl may find no shadow.
    std::vector<Bounds> receivers;
    /// If set, it writes every texel of a cascade's tile before any caster does, and the tile is not cleared.
    std::function<void(const gpu::CommandBuffer&, const Cascade&)> initialize_tile;

    std::vector<Cascade> compute_cascades(const Scene& scene, float aspect_ratio) const;
};

class ShadowPass {
public:
    static constexpr gpu::PassFormats formats{.depth = vk::Format::eD32Sfloat};

    ShadowPass(const gpu::Device& device, const gpu::ShaderLayout& layout);

    /// Returns the casters and receivers among `draws`, according to their properties. The result refers to `draws`.
    ShadowCast collect_casters(std::span<const DrawCall> draws);
    /// Renders the cascades. The caller must bind the frame's uniforms again afterwards.
    ShadowMaps record_pass(const gpu::TransferContext& transfer, const Scene& scene, float aspect_ratio,
                           FrameUniforms uniforms, std::span<const Cascade> cascades, const ShadowCast& shadow_cast);

private:
    void draw_caster(const gpu::CommandBuffer& commands, const DrawCall& draw);

    const gpu::ShaderLayout* layout_;
    CascadeAtlas atlas_;
    vk::raii::Sampler comparison_sampler_;
    PipelineCache pipelines_;
    PenumbraPass penumbra_pass_;
};

}  // namespace kineo::render

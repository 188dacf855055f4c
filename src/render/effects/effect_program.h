#pragma once

#include "kineo/core/limits.h"
#include "render/effects/effect_shaders.h"

namespace kineo::render {

/// The target block, the uniforms and the textures.
inline constexpr uint32_t effect_binding_count = 2 + limits::max_effect_texture_count;

/// The `Target` block of shaders/effect/effect_target.glsl.
struct EffectTarget {
    Mat3x4 placement;
    Vec3 position_per_u{0};
    uint32_t alpha_mode = 0;
    Vec3 position_per_v{0};
    uint32_t material_alpha_mode = 0;
    Vec3 normal{0};
    float material_cutoff = 0;
    /// The mesh's bind pose; 0 for a plane.
    vk::DeviceAddress bind = 0;
    uint32_t bind_rows = 0;
};

/// An effect on the GPU: its shaders and its textures.
class EffectProgram {
public:
    EffectProgram(const gpu::TransferContext& transfer, const Effect& effect,
                  std::span<const TextureOverride> overrides);

    EffectState& get_state() { return state_; }
    EffectShaders& get_shaders() { return shaders_; }
    gpu::SampledImage get_fallback_image() const { return {fallback_texture_.get_view(), *fallback_sampler_}; }

    /// Fills `effect_binding_count` from `first_binding` on.
    void bind_resources(const gpu::CommandBuffer& commands, const gpu::ShaderLayout& layout, uint32_t first_binding,
                        const BoundEffect& effect) const;

private:
    /// `state_` borrows their images.
    std::vector<TextureOverride> overrides_;
    EffectState state_;
    EffectShaders shaders_;
    gpu::Texture fallback_texture_;
    vk::raii::Sampler fallback_sampler_;
    std::vector<gpu::Texture> textures_;
    std::vector<vk::raii::Sampler> samplers_;
};

}  // namespace kineo::render

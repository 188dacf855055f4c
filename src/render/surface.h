#pragma once

#include <array>
#include <map>

#include "gpu/pipeline.h"
#include "kineo/render/material.h"
#include "kineo/skeletal/character.h"
#include "render/alpha_thresholds.h"

namespace kineo::render {

inline constexpr size_t map_count = 5;

/// The bits of shaders/material.glsl's `variant`. Below these, there is one for each map that a material has.
namespace variant {
inline constexpr uint32_t colour_map = 1;
inline constexpr uint32_t unlit = 1 << map_count;
inline constexpr uint32_t tests_alpha = unlit << 1;
inline constexpr uint32_t is_blended = unlit << 2;
inline constexpr uint32_t toon = unlit << 3;
inline constexpr uint32_t outline = unlit << 4;
/// Passes the depth test at equal depth.
inline constexpr uint32_t draws_on_top = unlit << 5;
inline constexpr uint32_t unshadowed = unlit << 6;
/// From here on, a bit for each map that reads the second UV set.
inline constexpr uint32_t second_uv_shift = 18;
inline constexpr uint32_t second_uv_maps = ((1 << map_count) - 1) << second_uv_shift;
/// All that a shadow needs to know of a material's maps.
inline constexpr uint32_t alpha_source = colour_map | colour_map << second_uv_shift;
}  // namespace variant

class EffectProgram;

/// An effect's bindings for one plane or mesh in one frame.
struct BoundEffect {
    EffectProgram* program = nullptr;
    bool is_plane = false;
    /// An `EffectTarget`, and the effect's own uniforms.
    gpu::BufferSlice subject, uniforms;
};

/// A material on the GPU.
struct Surface {
    gpu::BufferSlice uniforms;
    std::array<gpu::SampledImage, map_count> maps;
    /// The variant bits for its maps and shading model. Each pass adds the bits for alpha.
    uint32_t variant = 0;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0;
    /// The alpha of its colour factor.
    float opacity = 1;
    bool two_sided = false;
    bool has_outline = false;
    std::optional<BoundEffect> effect;

    /// Returns the alpha threshold for passes that cannot blend, such as the shadow pass.
    float get_alpha_test_cutoff() const {
        return alpha_mode == AlphaMode::test ? alpha_cutoff : shadow_alpha_threshold;
    }
};

/// Returns a surface without maps, which is valid until `host_arena` is reset. `fallback_image` may be any texture.
Surface make_untextured_surface(const Material& material, const gpu::SampledImage& fallback_image,
                                gpu::Arena& host_arena);

/// A character's materials on the GPU, with the textures that they use.
class SurfaceTable {
public:
    SurfaceTable(const gpu::TransferContext& transfer, const Character& character, gpu::Arena& arena)
        : SurfaceTable(transfer, character.materials, {.textures = character.textures}, arena) {}
    SurfaceTable(const gpu::TransferContext& transfer, std::span<const Material> materials,
                 const MaterialOptions& options, gpu::Arena& arena);

    const Surface& operator[](size_t material) const { return surfaces_[material]; }

private:
    gpu::SampledImage get_sampled_image(const gpu::TransferContext& transfer, const Texture& source, uint32_t index,
                                        vk::Format format, const Sampler& sampler);

    std::map<std::pair<uint32_t, vk::Format>, gpu::Texture> textures_;
    std::map<Sampler, vk::raii::Sampler> samplers_;
    std::vector<Surface> surfaces_;
};

}  // namespace kineo::render

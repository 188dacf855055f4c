#include "render/surface.h"

#include <glm/mat2x4.hpp>

#include "render/texture_validation.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// The `Material` block of shaders/material.glsl.
struct MaterialUniforms {
    Vec4 colour;
    Vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    alignas(16) std::array<glm::mat2x4, map_count> uv_transforms;
    Vec3 shade;
    float bands;
    Vec3 rim;
    float rim_width;
    Vec3 outline_colour;
    float outline_width;
};

struct MapSlot {
    std::optional<TextureBinding> Material::* binding;
    vk::Format format;
};

constexpr vk::Format srgb_format = vk::Format::eR8G8B8A8Srgb;
constexpr vk::Format linear_format = vk::Format::eR8G8B8A8Unorm;
constexpr std::array<MapSlot, map_count> map_slots{{{&Material::colour_map, srgb_format},
                                                    {&Material::metallic_roughness_map, linear_format},
                                                    {&Material::normal_map, linear_format},
                                                    {&Material::occlusion_map, linear_format},
                                                    {&Material::emissive_map, srgb_format}}};

MaterialUniforms make_material_uniforms(const Material& material, const Toon& toon) {
    if (toon.bands < 2 || toon.bands > Toon::max_band_count) {
        throw_error(ErrorCode::invalid_argument, "material \"{}\": toon bands is {}; expected 2 to {}", material.name,
                    toon.bands, Toon::max_band_count);
    }
    MaterialUniforms uniforms{.colour = material.colour,
                              .emissive = material.emissive,
                              .metallic = material.metallic,
                              .roughness = material.roughness,
                              .normal_scale = material.normal_scale,
                              .occlusion_strength = material.occlusion_strength,
                              .shade = toon.shade,
                              .bands = static_cast<float>(toon.bands),
                              .rim = toon.rim,
                              .rim_width = toon.rim_width,
                              .outline_colour = toon.outline_colour,
                              .outline_width = toon.outline};
    for (size_t map = 0; map < map_count; ++map) {
        const TextureBinding binding = (material.*map_slots[map].binding).value_or(TextureBinding());
        uniforms.uv_transforms[map] = glm::mat2x4(glm::transpose(binding.uv_transform));
    }
    return uniforms;
}

/// Shaders skip the maps that a material lacks, but Vulkan requires a valid descriptor.
Surface make_surface_without_maps(const Material& material, const std::optional<Toon>& toon,
                                  const gpu::SampledImage& fallback_image, gpu::Arena& host_arena) {
    const MaterialUniforms uniforms = make_material_uniforms(material, toon.value_or(Toon()));
    Surface surface{.uniforms = host_arena.write<MaterialUniforms>({&uniforms, 1}),
                    .variant = (material.unlit ? variant::unlit : 0) | (toon ? variant::toon : 0),
                    .alpha_mode = material.alpha_mode,
                    .alpha_cutoff = material.alpha_cutoff,
                    .opacity = material.colour.a,
                    .two_sided = material.two_sided,
                    .has_outline = toon && toon->outline > 0};
    surface.maps.fill(fallback_image);
    return surface;
}

}  // namespace

Surface make_untextured_surface(const Material& material, const gpu::SampledImage& fallback_image,
                                gpu::Arena& host_arena) {
    return make_surface_without_maps(material, {}, fallback_image, host_arena);
}

SurfaceTable::SurfaceTable(const gpu::TransferContext& transfer, std::span<const Material> materials,
                           const MaterialOptions& options, gpu::Arena& arena) {
    const gpu::SampledImage fallback_image =
        get_sampled_image(transfer, {"blank", Image(1, 1)}, UINT32_MAX, linear_format, {});
    for (const Material& material : materials) {
        Surface surface = make_surface_without_maps(material, options.toon, fallback_image, transfer.staging);
        surface.uniforms = transfer.copy(surface.uniforms, arena);
        for (size_t map = 0; map < map_count; ++map) {
            const std::optional<TextureBinding>& binding = material.*map_slots[map].binding;
            if (!binding) continue;
            if (binding->texture >= options.textures.size()) {
                throw_error(ErrorCode::invalid_argument,
                            "material \"{}\": texture index is {}; expected less than {}, the texture count",
                            material.name, binding->texture, options.textures.size());
            }
            const Texture& texture = options.textures[binding->texture];
            if (texture.empty()) continue;
            surface.maps[map] =
                get_sampled_image(transfer, texture, binding->texture, map_slots[map].format, binding->sampler);
            surface.variant |= 1u << map;
            if (binding->uv_set != 0) surface.variant |= 1u << (variant::second_uv_shift + map);
        }
        surfaces_.push_back(surface);
    }
}

gpu::SampledImage SurfaceTable::get_sampled_image(const gpu::TransferContext& transfer, const Texture& source,
                                                  uint32_t index, vk::Format format, const Sampler& sampler) {
    if (!textures_.contains({index, format})) {
        const Image image = value_or_throw(source.image());
        validate_texture_image(image, source.get_name());
        textures_.try_emplace({index, format}, transfer, image, format);
    }
    const gpu::Texture& texture = textures_.at({index, format});
    if (!samplers_.contains(sampler))
        samplers_.emplace(
            sampler, gpu::make_sampler(transfer.device, sampler, transfer.device.get_capabilities().max_anisotropy));
    return {texture.get_view(), *samplers_.at(sampler)};
}

}  // namespace kineo::render

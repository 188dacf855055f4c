#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <optional>
#include <string>

#include "kineo/core/math.h"

namespace kineo {

/// How a sampler treats UVs outside 0 to 1.
enum class AddressMode : uint8_t { repeat, clamp, mirror };
/// How a sampler interpolates between texels: bilinearly, or not at all.
enum class Filter : uint8_t { linear, point };
/// How alpha is used. `opaque` ignores it, `test` discards fragments below the cutoff, and `blend` composites over the
/// background.
enum class AlphaMode : uint8_t { opaque, test, blend };

/// The address mode along each UV axis, and the filter, for reading a texture.
struct Sampler {
    AddressMode u = AddressMode::repeat;
    AddressMode v = AddressMode::repeat;
    Filter filter = Filter::linear;

    auto operator<=>(const Sampler&) const = default;
};

/// A material's reference to one of its model's textures.
struct TextureBinding {
    /// An index into the model's or character's `textures`.
    uint32_t texture = 0;
    Sampler sampler;
    /// The texture is read at `uv_transform * Vec3(uv, 1)`.
    glm::mat3x2 uv_transform{1};
    /// The index of the mesh's UV set that supplies `uv`. In a cooked character it is 0 for `Mesh::uvs` or 1 for
    /// `Mesh::second_uvs`.
    uint32_t uv_set = 0;
};

/// glTF's metallic-roughness material. Factors are linear and multiply their maps.
struct Material {
    std::string name;
    /// The base colour: linear RGB and alpha, each from 0 to 1.
    Vec4 colour{1};
    /// From 0 (dielectric) to 1 (metal).
    float metallic = 0;
    /// Perceptual roughness, from 0 to 1.
    float roughness = 0.6f;
    /// Emitted light, in linear RGB.
    Vec3 emissive{0};
    /// Multiplies the X and Y of the normals in `normal_map`.
    float normal_scale = 1;
    /// The weight of `occlusion_map`, from 0 to 1.
    float occlusion_strength = 1;

    std::optional<TextureBinding> colour_map;
    /// Roughness in green, metallic in blue.
    std::optional<TextureBinding> metallic_roughness_map;
    std::optional<TextureBinding> normal_map;
    std::optional<TextureBinding> occlusion_map;
    std::optional<TextureBinding> emissive_map;

    AlphaMode alpha_mode = AlphaMode::opaque;
    /// With `AlphaMode::test`, fragments with less alpha than this are discarded.
    float alpha_cutoff = 0.5f;
    /// Whether back faces are drawn.
    bool two_sided = false;
    /// Whether the base colour is output without lighting.
    bool unlit = false;
};

/// Pointers to the texture bindings of `Material`, for iterating over them.
inline constexpr std::array material_maps{&Material::colour_map, &Material::metallic_roughness_map,
                                          &Material::normal_map, &Material::occlusion_map, &Material::emissive_map};

}  // namespace kineo

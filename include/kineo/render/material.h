#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kineo/core/material.h"
#include "kineo/core/texture.h"
#include "kineo/render/plane.h"

namespace kineo::render {

/// Identifies a material that was added to a `Renderer`, with its textures. Ids are never reused.
enum class MaterialId : uint64_t {};

/// Cel shading: the key light is quantised into flat bands. Colours are linear.
struct Toon {
    static constexpr uint32_t max_band_count = 16;

    /// The number of tones, including the shadow tone; from 2 to `max_band_count`.
    uint32_t bands = 2;
    /// Multiplies the material's colour where the key light does not reach.
    Vec3 shade{0.5f, 0.45f, 0.65f};
    /// The light that is added along the silhouette, on the side of the key light.
    Vec3 rim{0.14f};
    /// The rim appears where the cosine between the normal and the view direction is below this value.
    float rim_width = 0.42f;
    /// The width of the outline in metres; 0 for none. The outline is extruded along the normals, so it has gaps at
    /// hard edges.
    float outline = 0;
    Vec3 outline_colour{0.01f};
};

/// The options of `Renderer::add` for a `Material`.
struct MaterialOptions {
    /// The textures that the material's maps index, such as a character's `textures`.
    std::span<const Texture> textures;
    /// If set, replaces metallic-roughness lighting with cel shading.
    std::optional<Toon> toon;
};

/// An effect with its time and parameter values for one frame.
struct EffectInstance {
    EffectId effect{};
    EffectTime time;
    /// The values of the effect's parameters, in the layout that `EffectState::update` takes.
    std::span<const float> parameters;
};

/// Replaces the material of one sub-mesh of an `Object`, applies an effect to it, or both.
struct MaterialOverride {
    /// An index into the character's `instances`.
    uint32_t instance = 0;
    /// An index into the instance's sub-meshes. An index past the last draws the last sub-mesh again, on top. A second
    /// override of the same sub-mesh also draws it again.
    uint32_t sub_mesh = 0;
    /// The replacement material. If empty, the sub-mesh keeps its material.
    std::optional<MaterialId> material;
    /// An effect that multiplies the material's colour and alpha, and displaces vertices before morphing and skinning.
    /// Its input positions are in model space, in the rest pose.
    std::optional<EffectInstance> effect;
};

}  // namespace kineo::render

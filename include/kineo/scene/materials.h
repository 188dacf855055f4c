#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kineo/render/material.h"

namespace kineo::scene {

/// An effect on a material, with the parameter values and textures that a scene file gives it.
struct MaterialEffect {
    Effect effect;
    /// The values of the effect's parameters, in the layout of `Effect::defaults`.
    std::vector<float> parameters;
    std::vector<render::TextureOverride> textures;
};

/// A scene file's override of one material of a model.
struct MaterialLayer {
    /// The index in `Character::materials`. A second layer with the same index draws the sub-meshes again, on top.
    uint32_t material_index = 0;
    /// The replacement material. If empty, the character's material is used.
    std::optional<Material> material;
    /// The textures that the maps of `material` index: the character's, followed by those that the scene names.
    std::vector<Texture> textures;
    std::optional<render::Toon> toon;
    /// Null for no effect. Layers that get their effect from the same entry of the scene file share one object.
    std::shared_ptr<MaterialEffect> effect;
};

}  // namespace kineo::scene

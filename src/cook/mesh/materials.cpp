#include "cook/mesh/materials.h"

#include <algorithm>
#include <map>

#include "cook/mesh/uv_sets.h"

namespace kineo::cooking {
namespace {

/// For each texture, whether a map other than an emissive map reads it.
std::vector<bool> find_surface_textures(const Character& character) {
    std::vector<bool> is_surface_texture(character.textures.size());
    for (const Material& material : character.materials) {
        for (const auto member : material_maps) {
            const std::optional<TextureBinding>& map = material.*member;
            if (map && member != &Material::emissive_map) is_surface_texture[map->texture] = true;
        }
    }
    return is_surface_texture;
}

/// An empty texture reads as white, which would make a whole surface emit. A black texel replaces it. The name and the
/// emissive factor are kept, for engines that load textures themselves.
void replace_empty_emissive_maps(Character& character) {
    const std::vector<bool> is_surface_texture = find_surface_textures(character);
    std::vector<Texture>& textures = character.textures;
    std::map<uint32_t, uint32_t> replacements;
    for (Material& material : character.materials) {
        if (!material.emissive_map || !textures[material.emissive_map->texture].empty()) continue;
        uint32_t& index = material.emissive_map->texture;
        Texture black(textures[index].get_name(), Image(1, 1, {0, 0, 0, 255}));
        if (is_surface_texture[index]) {
            const auto [entry, is_new] = replacements.try_emplace(index, static_cast<uint32_t>(textures.size()));
            if (is_new) textures.push_back(std::move(black));
            index = entry->second;
        } else {
            textures[index] = std::move(black);
        }
    }
}

}  // namespace

void cook_materials(const source::Model& model, Character& character) {
    character.materials = model.materials;
    for (Material& material : character.materials) remap_uv_sets(material, character.warnings);
    const auto needs_default = [&](const MeshInstance& instance) {
        return std::ranges::contains(instance.materials, model.materials.size());
    };
    if (std::ranges::any_of(character.instances, needs_default))
        character.materials.push_back({.name = "default", .colour = {0.6, 0.6, 0.6, 1}});

    character.textures.reserve(model.textures.size());
    for (const source::Texture& texture : model.textures) character.textures.emplace_back(texture.name, texture.image);
    replace_empty_emissive_maps(character);
}

}  // namespace kineo::cooking

#include <algorithm>

#include "core/name_lookup.h"
#include "scene/load/resolve.h"

namespace kineo::scene {
namespace {

/// Writes `desc` to `output`. A list shorter than `output` leaves the last components unchanged.
void write_components(const ComponentsDesc& desc, std::span<float> output) {
    if (const auto* number = std::get_if<double>(&desc)) {
        std::ranges::fill(output, static_cast<float>(*number));
    } else if (const auto* numbers = std::get_if<std::vector<double>>(&desc)) {
        for (size_t index = 0; index < std::min(numbers->size(), output.size()); ++index) {
            output[index] = static_cast<float>((*numbers)[index]);
        }
    } else {
        const Vec4 color = to_linear(std::get<Rgba8>(desc));
        std::copy_n(&color.x, output.size(), output.begin());
    }
}

template <class Vector>
void override_color(const std::optional<ComponentsDesc>& desc, Vector& color) {
    if (!desc) return;
    // One number is a grey, and keeps the alpha.
    write_components(*desc,
                     {&color.x, std::holds_alternative<double>(*desc) ? 3 : static_cast<size_t>(Vector::length())});
}

void override_toon(const std::variant<bool, ToonDesc>& desc, std::optional<render::Toon>& toon) {
    if (const auto* is_enabled = std::get_if<bool>(&desc); is_enabled != nullptr && !*is_enabled) return toon.reset();
    if (!toon) toon.emplace();
    const auto* settings = std::get_if<ToonDesc>(&desc);
    if (settings == nullptr) return;
    toon->bands = settings->bands.value_or(toon->bands);
    override_color(settings->shade, toon->shade);
    override_color(settings->rim, toon->rim);
    toon->rim_width = settings->rim_width.value_or(toon->rim_width);
    toon->outline = settings->outline.value_or(toon->outline);
    override_color(settings->outline_color, toon->outline_colour);
}

/// One layer of overrides with its files loaded, which applies to any number of materials.
class MaterialOverride {
public:
    MaterialOverride(const MaterialDesc& desc, AssetLoader& loader) : desc_(&desc) {
        const auto find_path = [&](const std::optional<PathOverride>& path) {
            if (path == PathOverride(true)) loader.get_locator().throw_unexpected(path, "a file path or false");
            return path ? std::get_if<std::string>(&*path) : nullptr;
        };
        for (size_t index = 0; index < textures_.size(); ++index) {
            if (const std::string* path = find_path(desc.maps[index])) textures_[index] = loader.load_texture(*path);
        }
        if (const std::string* path = find_path(desc.effect)) {
            effect_ = std::make_shared<MaterialEffect>(resolve_effect(*path, desc.effect_inputs, loader));
        } else if (!desc.effect_inputs.parameters.empty() || !desc.effect_inputs.textures.empty()) {
            loader.get_locator().throw_unexpected(desc.effect, "a file path, since the effect's inputs are set");
        }
    }

    void apply_to_layer(const Character& character, MaterialLayer& layer) const {
        if (desc_->effect) layer.effect = effect_;
        if (!has_material_fields()) return;
        if (!layer.material) {
            layer.material = character.materials[layer.material_index];
            layer.textures = character.textures;
        }
        apply_maps(*layer.material, layer.textures);
        apply_factors(*layer.material);
        if (desc_->toon) override_toon(*desc_->toon, layer.toon);
    }

private:
    bool has_material_fields() const {
        return desc_->color || desc_->metallic || desc_->roughness || desc_->emissive || desc_->alpha_mode ||
               desc_->alpha_cutoff || desc_->two_sided || desc_->unlit || desc_->toon ||
               std::ranges::any_of(desc_->maps, [](const auto& map) { return map.has_value(); });
    }

    void apply_maps(Material& material, std::vector<Texture>& textures) const {
        for (size_t index = 0; index < material_maps.size(); ++index) {
            std::optional<TextureBinding>& binding = material.*material_maps[index];
            if (!textures_[index]) {
                if (desc_->maps[index]) binding.reset();
                continue;
            }
            if (!binding) binding.emplace();
            binding->texture = static_cast<uint32_t>(textures.size());
            textures.push_back(*textures_[index]);
            // A factor of 0 would hide the new map.
            if (material_maps[index] == &Material::emissive_map && material.emissive == Vec3(0))
                material.emissive = Vec3(1);
        }
    }

    void apply_factors(Material& material) const {
        override_color(desc_->color, material.colour);
        override_color(desc_->emissive, material.emissive);
        material.metallic = desc_->metallic.value_or(material.metallic);
        material.roughness = desc_->roughness.value_or(material.roughness);
        material.alpha_cutoff = desc_->alpha_cutoff.value_or(material.alpha_cutoff);
        material.alpha_mode = desc_->alpha_mode.value_or(material.alpha_mode);
        material.two_sided = desc_->two_sided.value_or(material.two_sided);
        material.unlit = desc_->unlit.value_or(material.unlit);
    }

    const MaterialDesc* desc_;
    std::array<std::optional<Texture>, material_maps.size()> textures_;
    std::shared_ptr<MaterialEffect> effect_;
};

}  // namespace

MaterialEffect resolve_effect(const std::string& path, const EffectInputsDesc& inputs, AssetLoader& loader) {
    const ErrorLocator& locator = loader.get_locator();
    MaterialEffect instance{.effect = loader.load_effect(path)};
    instance.parameters.assign(instance.effect.defaults().begin(), instance.effect.defaults().end());
    for (const auto& [name, value] : inputs.parameters) {
        const ParameterRange range = locator.value_or_throw(inputs.parameters, instance.effect.parameter(name));
        const auto* numbers = std::get_if<std::vector<double>>(&value);
        if (numbers != nullptr ? numbers->size() != range.count
                               : std::holds_alternative<Rgba8>(value) && range.count < 3) {
            locator.throw_unexpected(value, fmt::format("{} number{}", range.count, range.count == 1 ? "" : "s"));
        }
        write_components(value, std::span(instance.parameters).subspan(range.first, range.count));
    }
    for (const auto& [name, image_path] : inputs.textures) {
        instance.textures.push_back({locator.value_or_throw(inputs.textures, instance.effect.find_texture(name)),
                                     loader.load_image(image_path)});
    }
    return instance;
}

std::vector<MaterialLayer> resolve_materials(const ModelDesc& desc, const Character& character, AssetLoader& loader) {
    std::map<std::string_view, std::vector<MaterialOverride>> overrides_by_name;
    for (const auto& [name, layer_descs] : desc.materials) {
        if (name != ModelDesc::all_materials) {
            loader.get_locator().value_or_throw(
                desc.materials, find_index_by_name(character.materials, name, "material", &Material::name));
        }
        for (const MaterialDesc& layer_desc : layer_descs) overrides_by_name[name].emplace_back(layer_desc, loader);
    }

    std::vector<MaterialLayer> layers;
    for (uint32_t material_index = 0; material_index < character.materials.size(); ++material_index) {
        const size_t first_layer_index = layers.size();
        for (const std::string_view name :
             {ModelDesc::all_materials, std::string_view(character.materials[material_index].name)}) {
            for (size_t layer_index = first_layer_index;
                 const MaterialOverride& layer_override : overrides_by_name[name]) {
                if (layer_index == layers.size()) layers.push_back({.material_index = material_index});
                layer_override.apply_to_layer(character, layers[layer_index++]);
            }
        }
    }
    return layers;
}

}  // namespace kineo::scene

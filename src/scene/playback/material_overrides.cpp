#include "scene/playback/material_overrides.h"

#include <algorithm>

namespace kineo::scene {

MaterialOverrides::MaterialOverrides(const ModelObject& model, GpuResourceScope& resources) {
    const std::vector<MeshInstance>& instances = model.character->instances;
    for (const MaterialLayer& layer : model.materials) {
        render::MaterialOverride material_override;
        if (layer.material)
            material_override.material = resources.add_material(*layer.material, {layer.textures, layer.toon});
        if (const MaterialEffect* material_effect = layer.effect.get()) {
            if (!effects_.contains(material_effect))
                effects_[material_effect] = {resources.add_effect(material_effect->effect, material_effect->textures),
                                             material_effect->parameters};
            material_override.effect = {.effect = effects_[material_effect].id,
                                        .parameters = effects_[material_effect].parameters};
        }
        for (material_override.instance = 0; material_override.instance < instances.size();
             ++material_override.instance) {
            const std::vector<uint32_t>& materials = instances[material_override.instance].materials;
            for (material_override.sub_mesh = 0; material_override.sub_mesh < materials.size();
                 ++material_override.sub_mesh) {
                if (materials[material_override.sub_mesh] == layer.material_index)
                    overrides_.push_back(material_override);
            }
        }
    }
}

std::span<const render::MaterialOverride> MaterialOverrides::evaluate(double seconds, const Animator& animator) {
    for (auto& [material_effect, effect_instance] : effects_) {
        std::ranges::copy(material_effect->parameters, effect_instance.parameters.begin());
        animator.drive(material_effect->effect, effect_instance.parameters);
    }
    for (render::MaterialOverride& material_override : overrides_) {
        if (material_override.effect) material_override.effect->time.seconds = seconds;
    }
    return overrides_;
}

}  // namespace kineo::scene

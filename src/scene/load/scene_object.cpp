#include <algorithm>
#include <array>
#include <set>

#include "kineo/scene/scene_file.h"

namespace kineo::scene {
namespace {

ComponentsDesc describe_components(std::span<const float> components) {
    std::vector<double> numbers;
    for (const float component : components) numbers.push_back(document::Value(component).as_number());
    return numbers;
}

EffectInputsDesc describe_effect_inputs(const Effect& effect, std::span<const float> values) {
    EffectInputsDesc inputs;
    for (const EffectParameter& parameter : effect.get_parameters()) {
        const ParameterRange range = *effect.parameter(parameter.name);
        const bool has_values = range.first + range.count <= values.size();
        inputs.parameters.push_back(
            {parameter.name,
             describe_components((has_values ? values : effect.defaults()).subspan(range.first, range.count))});
    }
    return inputs;
}

MaterialDesc describe_material(const Material& original, const MaterialLayer& layer) {
    const Material& material = layer.material ? *layer.material : original;
    MaterialDesc desc{.color = describe_components({&material.colour.x, 4}),
                      .metallic = material.metallic,
                      .roughness = material.roughness,
                      .emissive = describe_components({&material.emissive.x, 3}),
                      .alpha_mode = material.alpha_mode,
                      .alpha_cutoff = material.alpha_cutoff,
                      .two_sided = material.two_sided,
                      .unlit = material.unlit,
                      .toon = false};
    if (const auto& toon = layer.toon) {
        desc.toon = ToonDesc{.bands = toon->bands,
                             .shade = describe_components({&toon->shade.x, 3}),
                             .rim = describe_components({&toon->rim.x, 3}),
                             .rim_width = toon->rim_width,
                             .outline = toon->outline,
                             .outline_color = describe_components({&toon->outline_colour.x, 3})};
    }
    if (layer.effect) desc.effect_inputs = describe_effect_inputs(layer.effect->effect, layer.effect->parameters);
    return desc;
}

ModelDesc describe_model(const ModelObject& model) {
    ModelDesc desc;
    desc.clip = model.clip ? model.clip->get_name() : "";
    desc.wrap = model.wrap;
    desc.properties.cast_shadows = model.properties.cast_shadows;
    std::set<std::string_view> material_names;
    const MaterialLayer unmodified_layer;
    for (uint32_t index = 0; index < model.character->materials.size(); ++index) {
        const Material& material = model.character->materials[index];
        if (!material_names.insert(material.name).second) continue;
        const auto layer = std::ranges::find(model.materials, index, &MaterialLayer::material_index);
        desc.materials.push_back(
            {material.name, {describe_material(material, layer != model.materials.end() ? *layer : unmodified_layer)}});
    }
    return desc;
}

}  // namespace

const char* SceneObject::get_kind_name() const {
    return std::array{"model", "sprite", "effect", "crowd"}[content.index()];
}

std::string SceneObject::get_clip_name() const {
    if (controller_track) return "";
    if (const auto* sprite = std::get_if<SpriteObject>(&content)) return sprite->clip.get_name();
    const auto* model = std::get_if<ModelObject>(&content);
    return model != nullptr && model->clip ? model->clip->get_name() : "";
}

document::Value get_effective_values(const SceneObject& object) {
    if (const auto* model = std::get_if<ModelObject>(&object.content))
        return to_value(ObjectDesc(describe_model(*model)));
    if (const auto* sprite = std::get_if<SpriteObject>(&object.content)) {
        SpriteDesc desc;
        desc.clip = sprite->clip.get_name();
        desc.wrap = sprite->clip.get_sequence().playback.wrap;
        return to_value(ObjectDesc(std::move(desc)));
    }
    if (const auto* plane = std::get_if<PlaneObject>(&object.content)) {
        PlaneDesc desc;
        desc.effect_inputs = describe_effect_inputs(plane->effect, plane->parameters);
        desc.properties.cast_shadows = plane->properties.cast_shadows;
        return to_value(ObjectDesc(std::move(desc)));
    }
    return document::Value::make_object();
}

}  // namespace kineo::scene

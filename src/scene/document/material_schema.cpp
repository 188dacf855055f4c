#include "scene/document/value_schemas.h"

namespace kineo::scene {
namespace {

using namespace document;

constexpr size_t max_material_layer_count = 16;

/// Returns the schema of a `ComponentsDesc` that is a colour with up to `channel_count` channels.
const Schema& make_linear_color(size_t channel_count) {
    Schema& channels = make_array(make_non_negative(), 3, channel_count);
    channels.role = Role::linear_color;
    return make_variant({&make_non_negative(), &channels, &make_color()});
}

const Schema& build_toon_schema() {
    const ToonDesc toon;
    const render::Toon default_toon;
    const auto to_array = [](const Vec3& color) { return Value::make_number_array({&color.x, 3}); };
    ObjectBuilder builder(toon, "toon");
    builder
        .add_field("bands", toon.bands, make_integer(2, render::Toon::max_band_count),
                   "The number of tones, including the shade.")
        .default_value = default_toon.bands;
    builder
        .add_field("shade", toon.shade, make_linear_color(3),
                   "The factor for the colour where the key light is blocked.")
        .default_value = to_array(default_toon.shade);
    builder.add_field("rim", toon.rim, make_linear_color(3), "The light that is added along the silhouette.")
        .default_value = to_array(default_toon.rim);
    builder
        .add_field("rim_width", toon.rim_width, make_fraction(),
                   "The cosine between normal and view direction below which the rim is lit.")
        .default_value = default_toon.rim_width;
    builder.add_field("outline", toon.outline, make_non_negative("m"), "The width of the outline.").default_value =
        default_toon.outline;
    builder.add_field("outline_colour", toon.outline_color, make_linear_color(3), "The colour of the outline.")
        .default_value = to_array(default_toon.outline_colour);
    return builder.get_schema();
}

const Schema& build_material_schema() {
    const MaterialDesc material;
    ObjectBuilder builder(material, "material");
    builder.add_field("colour", material.color, make_linear_color(4),
                      "The base colour. One number is a grey, and keeps the alpha.");
    builder.add_field("metallic", material.metallic, make_fraction(), "The metalness.");
    builder.add_field("roughness", material.roughness, make_fraction(), "The roughness.");
    builder.add_field("emissive", material.emissive, make_linear_color(3), "The emitted light.");
    builder.add_field("alpha", material.alpha_mode, make_alpha_mode_choice(), "How alpha is used.");
    builder.add_field("cutoff", material.alpha_cutoff, make_fraction(),
                      "The alpha below which the alpha test discards a fragment.");
    builder.add_field("two_sided", material.two_sided, make_boolean(), "Whether back faces are drawn.");
    builder.add_field("unlit", material.unlit, make_boolean(), "Whether lighting is disabled.");
    builder.add_field("toon", material.toon, make_variant({&make_boolean(), &build_toon_schema()}),
                      "Whether shading is in flat bands, or the settings for that.");

    const Schema& path_override = make_variant({&make_path(), &make_boolean()});
    constexpr std::array<std::string_view, material_maps.size()> map_keys{
        "colour_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"};
    for (size_t index = 0; index < map_keys.size(); ++index) {
        builder.add_field(map_keys[index], material.maps[index], path_override,
                          "An image for this map, or false to remove the map.");
    }
    const std::string_view effect_key =
        builder
            .add_field(
                "effect", material.effect, path_override,
                R"(An effect that multiplies the colour and moves the vertices, or false to remove that of "*".)")
            .key;
    add_effect_input_fields(material.effect_inputs, effect_key, builder);
    return builder.get_schema();
}

}  // namespace

void add_effect_input_fields(const EffectInputsDesc& inputs, std::string_view effect_key, ObjectBuilder& builder) {
    const Schema& components = make_variant({&make_real(), &make_array(make_real(), 1, 4), &make_color()});
    builder
        .add_field("parameters", inputs.parameters, make_map(components, Role::parameter_name),
                   "Values for the effect's parameters, by name: numbers or a colour.")
        .required_key = effect_key;
    builder
        .add_field("textures", inputs.textures, make_map(make_path(), Role::texture_name),
                   "Images for the effect's textures, by name.")
        .required_key = effect_key;
}

const Schema& build_materials_schema() {
    Schema& layers = make_one_or_many(build_material_schema(), 0, max_material_layer_count);
    layers.accepts_null_elements = true;
    Schema& materials = make_map(layers, Role::material_name);
    materials.accepts_null_elements = true;
    return materials;
}

}  // namespace kineo::scene

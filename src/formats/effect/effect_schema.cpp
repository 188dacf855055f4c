#include "document/data_binding.h"
#include "document/schema_builder.h"
#include "formats/effect/effect_document.h"
#include "kineo/formats/effect.h"
#include "support/checks.h"

namespace kineo::formats {
namespace {

using namespace document;

constexpr std::string_view nested_node_hint = "nodes cannot be nested, so give the inner node a name and use that";

const Schema& build_node_schema(const Schema& value) {
    const PortInputDesc input;
    ObjectBuilder builder(input, "input");
    builder.get_schema().discriminator_key =
        builder.add_required_field("port", input.port, make_string(), "The name of the port.").key;
    builder.add_required_field("value", input.value, value, "The value of the input.");
    Schema& list_element = make_variant({&value, &builder.get_schema()});
    list_element.hint = nested_node_hint;

    Schema& operation = make_map(make_variant({&make_map(value), &make_one_or_many(list_element)}));
    operation.min_count = 1;
    operation.max_count = 1;
    operation.hint = R"(the key is the node's type, as in {"add": ["uv", 0.5]})";
    return make_variant({&value, &operation});
}

const Schema& build_texture_schema() {
    const EffectTextureDesc texture;
    ObjectBuilder builder(texture, "texture");
    builder.get_schema().shorthand_key =
        builder
            .add_field("file", texture.path, make_string(Role::path), "The image. Without one, the texture is white.")
            .key;
    builder.add_field("addressing", texture.address_modes, make_one_or_many(make_address_mode_choice(), 2, 2),
                      "The address mode for both axes, or for u and for v.");
    builder.add_field("filter", texture.filter, make_filter_choice(), "The texture filter.");
    builder.add_field("data", texture.is_data, make_boolean(),
                      "Whether the texels are linear data instead of sRGB colours.");
    return builder.get_schema();
}

const Schema& build_effect_schema() {
    const Schema& numbers = make_one_or_many(make_number(-max_magnitude, max_magnitude), 0, 4);
    Schema& value = make_variant({&make_string(), &numbers, &make_boolean()});
    value.name = "value";
    value.hint = nested_node_hint;
    Schema& textures = make_map(build_texture_schema());
    textures.max_count = limits::max_effect_texture_count;

    const EffectDocument file;
    ObjectBuilder builder(file, "effect");
    builder.add_root_fields();
    builder.add_field("parameters", file.parameters, make_map(numbers),
                      "The default values of the parameters, by name.");
    builder.add_field("textures", file.textures, textures, "The textures by name.");
    builder.add_field("nodes", file.nodes, make_map(build_node_schema(value)),
                      "The nodes by name: a value, or an object whose one key is the node's type, with its inputs.");
    builder.add_field("colour", file.color, value,
                      "The output colour: linear grey, RGB or RGBA. The default is white.");

    const EffectGraph default_graph;
    const auto get_default = [&](const EffectValue& output) {
        return write_data(describe_effect_value(output), value);
    };
    builder.add_field("alpha", file.alpha, value, "The factor for the colour's alpha.").default_value =
        get_default(default_graph.alpha);
    builder
        .add_field("alpha_cutoff", file.alpha_cutoff, value,
                   "The alpha below which the alpha test discards a fragment.")
        .default_value = get_default(default_graph.alpha_cutoff);
    builder.add_field("position", file.position, value, "The output position of a vertex, in mesh space.")
        .default_value = get_default(default_graph.position);
    builder.add_field(
        "alpha_mode", file.alpha_mode, make_alpha_mode_choice(),
        "How alpha is used. The default is test with an alpha cutoff, blend with an alpha, and otherwise opaque.");
    builder.add_field("lit", file.surface.lit, make_boolean(), "Whether the surface is lit.");
    builder.add_field("roughness", file.surface.roughness, make_number(0, 1), "The roughness of a lit surface.");
    builder.add_field("metallic", file.surface.metallic, make_number(0, 1), "The metalness of a lit surface.");
    return builder.get_schema();
}

}  // namespace

const document::Schema& get_effect_schema() {
    static const Schema& schema = build_effect_schema();
    return schema;
}

}  // namespace kineo::formats

#include <algorithm>

#include "document/data_binding.h"
#include "formats/effect/effect_document.h"
#include "kineo/formats/effect.h"

namespace kineo::formats {
namespace {

EffectNodeDesc describe_effect_node(const EffectNode& node) {
    const auto has_port = [](const EffectInput& input) { return !input.port.empty(); };
    if (node.type == value_node_type && node.inputs.size() == 1 && !has_port(node.inputs[0])) {
        return describe_effect_value(node.inputs[0].value);
    }
    if (!node.inputs.empty() && std::ranges::all_of(node.inputs, has_port)) {
        InputMap inputs;
        for (const EffectInput& input : node.inputs) inputs.push_back({input.port, describe_effect_value(input.value)});
        return OperationDesc{{node.type, std::move(inputs)}};
    }
    InputList inputs;
    for (const EffectInput& input : node.inputs) {
        if (has_port(input)) {
            inputs.emplace_back(PortInputDesc{input.port, describe_effect_value(input.value)});
        } else {
            inputs.emplace_back(describe_effect_value(input.value));
        }
    }
    return OperationDesc{{node.type, std::move(inputs)}};
}

EffectTextureDesc describe_effect_texture(const EffectTexture& texture, const TexturePaths& texture_paths) {
    EffectTextureDesc desc{
        .address_modes = {texture.sampler.u}, .filter = texture.sampler.filter, .is_data = !texture.is_colour};
    if (texture.sampler.v != texture.sampler.u) desc.address_modes.push_back(texture.sampler.v);
    if (const auto entry = texture_paths.find(texture.name); entry != texture_paths.end()) desc.path = entry->second;
    if (!desc.path && !texture.image.empty()) {
        throw_error(ErrorCode::invalid_argument,
                    "texture_paths has no entry for the texture \"{}\", which has an image", texture.name);
    }
    return desc;
}

std::optional<EffectValueDesc> describe_effect_output(const EffectValue& output, const EffectValue& default_output) {
    EffectValueDesc desc = describe_effect_value(output);
    return desc != describe_effect_value(default_output) ? std::optional(std::move(desc)) : std::nullopt;
}

}  // namespace

Result<std::string> write_effect(const EffectGraph& graph, const TexturePaths& texture_paths) {
    return catch_to_result([&] {
        const EffectGraph default_graph;
        // The colour is always written, since `is_effect` needs one output.
        EffectDocument file{.color = describe_effect_value(graph.colour),
                            .alpha = describe_effect_output(graph.alpha, default_graph.alpha),
                            .alpha_cutoff = describe_effect_output(graph.alpha_cutoff, default_graph.alpha_cutoff),
                            .position = describe_effect_output(graph.position, default_graph.position),
                            .surface = graph.surface};
        if (graph.surface.alpha_mode != file.get_implied_alpha_mode()) file.alpha_mode = graph.surface.alpha_mode;
        for (const EffectParameter& parameter : graph.parameters)
            file.parameters.push_back({parameter.name, parameter.defaults});
        for (const EffectTexture& texture : graph.textures) {
            file.textures.push_back({texture.name, describe_effect_texture(texture, texture_paths)});
        }
        for (const EffectNode& node : graph.nodes) file.nodes.push_back({node.name, describe_effect_node(node)});
        return document::write_file_text(file, get_effect_schema());
    });
}

}  // namespace kineo::formats

#include "document/data_binding.h"
#include "formats/effect/effect_document.h"
#include "formats/image/image_header.h"
#include "kineo/formats/effect.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"

namespace kineo::formats {
namespace {

using document::sort_by_name;

EffectValue build_effect_value(const EffectValueDesc& desc) {
    if (const auto* name = std::get_if<std::string>(&desc)) return *name;
    if (const auto* boolean = std::get_if<bool>(&desc)) return *boolean ? 1 : 0;
    return EffectValue(std::get<std::vector<double>>(desc));
}

EffectNode build_effect_node(const std::string& name, const EffectNodeDesc& desc) {
    if (const auto* value = std::get_if<EffectValueDesc>(&desc)) {
        return {name, std::string(value_node_type), {{"", build_effect_value(*value)}}};
    }
    const auto& [type, inputs] = std::get<OperationDesc>(desc).front();
    EffectNode node{name, type};
    if (const auto* input_map = std::get_if<InputMap>(&inputs)) {
        for (const auto* input : sort_by_name(*input_map))
            node.inputs.push_back({input->name, build_effect_value(input->value)});
        return node;
    }
    for (const auto& input : std::get<InputList>(inputs)) {
        if (const auto* port_input = std::get_if<PortInputDesc>(&input)) {
            node.inputs.push_back({port_input->port, build_effect_value(port_input->value)});
        } else {
            node.inputs.push_back({"", build_effect_value(std::get<EffectValueDesc>(input))});
        }
    }
    return node;
}

std::vector<EffectTexture> load_textures(const EffectDocument& file, const Neighbours& neighbours,
                                         const document::ErrorLocator& locator) {
    // Returns `process(bytes)` for the image file of `desc`.
    const auto process_file = [&](const EffectTextureDesc& desc, const auto& process) {
        if (!neighbours)
            locator.throw_error(desc.path, {"there is no directory in which to find the file", ErrorCode::not_found});
        const std::string path = to_forward_slashes(*desc.path);
        auto result = process(locator.value_or_throw(desc.path, neighbours(path)));
        if (!result) locator.throw_error(desc.path, result.error().with_context(path));
        return value_or_throw(std::move(result));
    };
    const auto entries = sort_by_name(file.textures);
    PixelBudget header_budget;
    const auto reserve_budget = [&](std::span<const std::byte> bytes) {
        return catch_to_result([&] { reserve_image_budget(bytes, header_budget); });
    };
    for (const auto* entry : entries) {
        if (entry->value.path) process_file(entry->value, reserve_budget);
    }

    std::vector<EffectTexture> textures;
    PixelBudget decoded_budget;
    for (const auto* entry : entries) {
        const EffectTextureDesc& desc = entry->value;
        textures.push_back({.name = entry->name,
                            .image = desc.path ? process_file(desc, read_image) : Image(),
                            .sampler = {desc.address_modes.front(), desc.address_modes.back(), desc.filter},
                            .is_colour = !desc.is_data});
        decoded_budget.consume(textures.back().image.width, textures.back().image.height);
    }
    return textures;
}

/// Returns the graph of `file` without its textures.
EffectGraph build_effect_graph(const EffectDocument& file) {
    EffectGraph graph{.surface = file.surface};
    graph.surface.alpha_mode = file.alpha_mode.value_or(file.get_implied_alpha_mode());
    for (const auto* entry : sort_by_name(file.parameters)) graph.parameters.push_back({entry->name, entry->value});
    for (const auto* entry : sort_by_name(file.nodes))
        graph.nodes.push_back(build_effect_node(entry->name, entry->value));
    if (file.color) graph.colour = build_effect_value(*file.color);
    if (file.alpha) graph.alpha = build_effect_value(*file.alpha);
    if (file.alpha_cutoff) graph.alpha_cutoff = build_effect_value(*file.alpha_cutoff);
    if (file.position) graph.position = build_effect_value(*file.position);
    return graph;
}

}  // namespace

bool is_effect(std::span<const std::byte> bytes) {
    constexpr std::array<std::string_view, 3> signature_keys{"colour", "alpha", "position"};
    return has_top_level_key(as_text(bytes), signature_keys);
}

Result<EffectGraph> read_effect(std::span<const std::byte> bytes, const Neighbours& neighbours) {
    return catch_to_result([&] {
        const std::shared_ptr<const JsonTree> tree = parse_strict_json(as_text(bytes));
        EffectDocument file;
        document::read_data(Json(*tree), get_effect_schema(), file);
        EffectGraph graph = build_effect_graph(file);
        graph.textures = load_textures(file, neighbours, {file, get_effect_schema(), Json(*tree)});
        return graph;
    });
}

}  // namespace kineo::formats

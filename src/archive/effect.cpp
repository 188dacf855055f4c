#include "archive/checks.h"
#include "archive/layout.h"
#include "archive/sections.h"
#include "kineo/archive/open.h"

namespace kineo {
namespace archive {

template <>
EffectInput make_default_value() {
    return {.value = 0};
}

KINEO_TABLE(EffectValue, EffectValue, name, numbers);
KINEO_TABLE(EffectInput, EffectInput, port, value);
KINEO_TABLE(EffectNode, EffectNode, name, type, inputs);
KINEO_TABLE(EffectParameter, EffectParameter, name, defaults);
KINEO_TABLE(EffectTexture, EffectTexture, name, image, sampler, is_colour);
KINEO_TABLE(EffectSurface, EffectSurface, alpha_mode, lit, roughness, metallic);
KINEO_TABLE(EffectGraph, Effect, parameters, textures, nodes, colour, alpha, alpha_cutoff, position, surface);

Result<SectionData> write_section(const EffectGraph& effect) {
    return TableWriter::write_section(SectionKind::effect, effect);
}

}  // namespace archive

Result<EffectGraph> open_effect_graph(const ArchiveBytes& bytes) {
    using namespace archive;
    const auto check_texture = [](const EffectTexture& texture) {
        return check_image_size(texture.image.width, texture.image.height,
                                std::span(texture.image.pixels).size_bytes());
    };
    Result<EffectGraph> graph = TableReader::read_section<EffectGraph>(bytes, SectionKind::effect);
    if (graph) KINEO_RETURN_IF_ERROR(check_each(graph->textures, "texture", check_texture));
    return graph;
}

Result<Effect> open_effect(const ArchiveBytes& bytes) {
    return open_effect_graph(bytes).and_then(Effect::create);
}

}  // namespace kineo

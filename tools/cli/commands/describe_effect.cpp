#include "describe.h"

namespace kineo::cli {

Json to_json(const Effect& effect) {
    Json json{{"clips", Json::array()}, {"parameters", Json::array()}, {"textures", Json::array()}};
    for (const auto& [name, defaults] : effect.get_parameters())
        json["parameters"].push_back({{"name", name}, {"default", defaults}});
    for (const EffectTexture& texture : effect.get_textures()) json["textures"].push_back({{"name", texture.name}});
    return json;
}

std::string to_text(const Effect& effect) {
    const auto describe_parameter = [](const EffectParameter& parameter) {
        return fmt::format("{:g}", fmt::join(parameter.defaults, ", "));
    };
    const auto describe_texture = [](const EffectTexture& texture) {
        return texture.image.empty() ? "white" : fmt::format("{}x{}", texture.image.width, texture.image.height);
    };
    return fmt::format("An effect that {} with time\n", effect.is_animated() ? "changes" : "does not change") +
           format_section("Parameters", effect.get_parameters(), &EffectParameter::name, describe_parameter) +
           format_section("Textures", effect.get_textures(), &EffectTexture::name, describe_texture);
}

}  // namespace kineo::cli

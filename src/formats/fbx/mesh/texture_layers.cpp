#include "formats/fbx/mesh/texture_layers.h"

#include <algorithm>
#include <cmath>

#include "core/srgb.h"

namespace kineo::formats::fbx {
namespace {

uint8_t blend_channel(TextureLayer::Blend blend, uint8_t base_srgb, uint8_t layer_srgb, float opacity) {
    const float base_linear = from_srgb(base_srgb);
    float blended = from_srgb(layer_srgb);
    if (blend == TextureLayer::Blend::add) blended += base_linear;
    if (blend == TextureLayer::Blend::multiply) blended *= base_linear;
    if (blend == TextureLayer::Blend::multiply_twice) blended *= 2 * base_linear;
    return to_srgb(std::min(std::lerp(base_linear, blended, opacity), 1.0f));
}

}  // namespace

std::vector<TextureLayer> read_texture_layers(Scene& scene, const Object& layered_texture) {
    // These are lists of values, and not arrays.
    const Record& modes = layered_texture["BlendModes"];
    const Record& opacities = layered_texture["Alphas"];
    std::vector<TextureLayer> layers;
    for (const Connection& link : scene.list_inputs(layered_texture, "Texture")) {
        const Value& mode = modes.get_value(layers.size());
        const Value& opacity = opacities.get_value(layers.size());
        TextureLayer& layer = layers.emplace_back(TextureLayer{link.object});
        if (mode.is_number()) layer.blend = static_cast<TextureLayer::Blend>(mode.integer);
        if (opacity.is_number() && opacity.real < 1) layer.opacity = static_cast<float>(std::max(opacity.real, 0.0));
    }
    return layers;
}

void blend_texture_layer(const TextureLayer& layer, const Image& image, Image& base) {
    for (uint32_t y = 0; y < base.height; ++y) {
        for (uint32_t x = 0; x < base.width; ++x) {
            const Rgba8 layer_pixel = image.at(x * image.width / base.width, y * image.height / base.height);
            const float opacity = layer.opacity * static_cast<float>(layer_pixel.a) / 255;
            Rgba8& pixel = base.at(x, y);
            for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b}) {
                pixel.*channel = blend_channel(layer.blend, pixel.*channel, layer_pixel.*channel, opacity);
            }
        }
    }
}

}  // namespace kineo::formats::fbx

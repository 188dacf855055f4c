#pragma once

#include "formats/fbx/parse/scene.h"
#include "kineo/core/image.h"

namespace kineo::formats::fbx {

/// One layer of a LayeredTexture object.
struct TextureLayer {
    /// The file's codes. Modes that are not listed are not supported.
    enum class Blend : int32_t { translucent = 0, add = 1, multiply = 2, multiply_twice = 3, over = 4, normal = 5 };

    const Object* texture = nullptr;
    Blend blend = Blend::over;
    float opacity = 1;

    bool has_supported_blend() const { return blend >= Blend::translucent && blend <= Blend::normal; }
};

/// The layers of a LayeredTexture object, from the bottom up.
std::vector<TextureLayer> read_texture_layers(Scene& scene, const Object& layered_texture);

/// Blends `image`, the pixels of `layer`, onto `base` in linear light. It is stretched to the size of `base`.
void blend_texture_layer(const TextureLayer& layer, const Image& image, Image& base);

}  // namespace kineo::formats::fbx

#pragma once

#include "kineo/effect/graph.h"

namespace kineo::effect {

/// In texels. An empty image is one white texel.
Vec2 get_texture_size(const Image& image);

/// Reads `image` as a GPU reads level 0 of it with the texture's settings: colours come out linear and premultiplied.
Vec4 read_texture(const Image& image, const EffectTexture& settings, glm::dvec2 uv);

}  // namespace kineo::effect

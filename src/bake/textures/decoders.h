#pragma once

#include <algorithm>

#include "core/shader_language.h"
#include "kineo/formats/exr.h"

// The decoders of shaders/bake, as C++.
namespace kineo::glsl {

#define KINEO_TEXTURE const formats::FloatImage&

inline vec2 kineo_texture_size(KINEO_TEXTURE image) {
    return {image.width, image.height};
}

/// Past the edges, it reads the last texel.
inline vec4 kineo_texel(KINEO_TEXTURE image, int column, int row) {
    const auto& channels = image.channels;
    const size_t index = std::min(static_cast<size_t>(row) * image.width + column, channels[0].size() - 1);
    return {channels[0][index], channels[1][index], channels[2][index], channels.size() > 3 ? channels[3][index] : 1};
}

#include "bake/baked.glsl"
#include "bake/bones.glsl"
#include "bake/vat.glsl"

}  // namespace kineo::glsl

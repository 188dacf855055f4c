#pragma once

#include <glm/mat2x2.hpp>
#include <glm/mat2x3.hpp>
#include <glm/mat3x4.hpp>

#include "core/shader_language.h"
#include "render/frame_uniforms.h"

// The renderer's material, lighting and shadow code, compiled as C++. A file that reads shader globals is included in a
// struct that has them as members.
namespace kineo::glsl {

#include "material_model.glsl"

struct LightingModel {
    render::FrameUniforms frame;

#include "lighting.glsl"
};

/// `DepthMap` provides the texture read that shaders/shadow_model.glsl requires.
template <class DepthMap>
struct ShadowModel {
    const DepthMap& depth_map;

    float compare_shadow_depth(vec2 position, float depth) const { return depth_map.compare_depth(position, depth); }

#include "shadow_model.glsl"
};

}  // namespace kineo::glsl

#pragma once

#include <glm/mat3x4.hpp>

#include "render/shadows/cascades.h"

namespace kineo::render {

/// The `Cascade` of shaders/frame.glsl.
struct alignas(16) CascadeUniforms {
    Mat3x4 world_to_map;
    Vec4 tile;
    Vec4 fade_depths;
    float texel_size;
    float texel_depth;
};

/// The `Frame` block of shaders/frame.glsl.
struct FrameUniforms {
    glm::mat4 world_to_clip;
    glm::mat3x4 clip_to_ray;
    Vec3 eye;
    float softness;
    Vec3 to_key;
    float ground_radius;
    Vec3 key;
    float ground_opacity;
    alignas(16) Vec3 to_fill;
    float orthographic;
    alignas(16) Vec3 to_rim;
    float applies_tone_mapping = 1;
    alignas(16) Vec3 sky;
    alignas(16) Vec3 bounce;
    alignas(16) Vec4 background;
    alignas(16) Vec3 ground_center;
    alignas(16) Vec3 ground_color;
    alignas(16) Vec2 shadow_fade_range;
    uint32_t cascade_count;
    uint32_t ground_is_shadowed;
    std::array<CascadeUniforms, max_cascade_count> cascades;
};

FrameUniforms make_frame_uniforms(const Scene& scene, float aspect_ratio, std::span<const Cascade> cascades);

}  // namespace kineo::render

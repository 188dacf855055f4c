// The material being drawn. src/render/surface.h and surface.cpp mirror it.

#include "material_model.glsl"

const uint color_map = 0, metallic_roughness_map = 1, normal_map = 2, occlusion_map = 3, emissive_map = 4;
const uint unlit = 5, tests_alpha = 6, is_blended = 7, toon = 8, outline = 9;
const uint unshadowed = 11;
// From here on, a bit for each map that reads the second UV set.
const uint second_uv_shift = 18;

layout(constant_id = 0) const uint variant = 0;

layout(binding = 3) uniform Material {
    vec4 color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    mat2x4 uv_transforms[5];
    vec3 shade_color;  // From here on, a toon material's.
    float bands;
    vec3 rim;
    float rim_width;
    vec3 outline_color;
    float outline_width;
} material;

layout(binding = 4) uniform sampler2D color_texture;
layout(binding = 5) uniform sampler2D metallic_roughness_texture;
layout(binding = 6) uniform sampler2D normal_texture;
layout(binding = 7) uniform sampler2D occlusion_texture;
layout(binding = 8) uniform sampler2D emissive_texture;

#ifndef HAS_CONSTANTS
layout(push_constant) uniform Constants { float alpha_cutoff; };
#endif

bool has_feature(uint feature) {
    return (variant >> feature & 1) != 0;
}

// A vec4 of UVs has the first set in xy and the second in zw.
vec2 select_uv_set(uint map, vec4 uv) {
    return has_feature(second_uv_shift + map) ? uv.zw : uv.xy;
}

vec2 compute_map_uv(uint map, vec4 uv) {
    return vec4(select_uv_set(map, uv), 1, 0) * material.uv_transforms[map];
}

#ifdef WITHOUT_DERIVATIVES
// How UVs change from one pixel to the next, across and down. The shader sets it.
mat2x4 uv_gradients;

mat2 get_map_gradients(uint map) {
    return transpose(mat2(material.uv_transforms[map])) *
           mat2(select_uv_set(map, uv_gradients[0]), select_uv_set(map, uv_gradients[1]));
}

vec4 sample_map(uint map, sampler2D map_texture, vec4 uv) {
    return textureGrad(map_texture, compute_map_uv(map, uv), get_map_gradients(map)[0], get_map_gradients(map)[1]);
}
#else
vec4 sample_map(uint map, sampler2D map_texture, vec4 uv) {
    return texture(map_texture, compute_map_uv(map, uv));
}
#endif

// A map that the material lacks is white.
vec4 read_map(uint map, sampler2D map_texture, vec4 uv) {
    return has_feature(map) ? sample_map(map, map_texture, uv) : vec4(1);
}

#ifdef HAS_EFFECT
#include "apply_effect.glsl"
#else
vec3 apply_effect_normal(vec3 normal, vec2 uv) {
    return normal;
}

vec4 apply_effect_color(vec4 base, vec2 uv, out vec3 emission) {
    emission = vec3(0);
    return base;
}
#endif

// `emission` is the light that an effect gives off.
vec4 sample_base_color(vec4 uv, vec4 vertex_color, out vec3 emission) {
    vec4 base = evaluate_base_color(material.color, vertex_color, read_map(color_map, color_texture, uv));
    return apply_effect_color(base, uv.xy, emission);
}

vec4 sample_base_color(vec4 uv, vec4 vertex_color) {
    vec3 emission;
    return sample_base_color(uv, vertex_color, emission);
}

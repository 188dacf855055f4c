#version 460

#include "sprites/sprite.glsl"
#include "shadowing.glsl"
#include "sprites/sprite_color.glsl"

layout(location = 3) in vec3 shadow_position;
layout(location = 4) flat in vec3 normal;

layout(location = 0) out vec4 result;

void main() {
    vec4 color = sample_sprite_color();
    if (tests_alpha && color.a < sprites.alpha_cutoff) discard;
    if (receives_shadows) {
        vec3 key_fraction = frame.key / max(frame.key + frame.sky, 1e-6);
        color.rgb *= 1 - key_fraction * (1 - key_visibility(shadow_position, normal));
    }
    result = vec4(color.rgb, is_blended ? color.a : 1);
}

#version 460
// Downsamples the shadow map, and classifies its coverage by the caster's distance from the ground along the light: red
// for contact, green for near and blue for far.

#include "penumbra.glsl"

layout(binding = 2) uniform sampler2D depths;

layout(location = 0) out vec4 result;

// Texels of the shadow map across one of these, as in src/render/shadows/cascades.h.
const float penumbra_downscale = 8;
// Caster distances, as fractions of the view's diagonal.
const float min_distance = -0.04, near_distance = 0.16, far_distance = 0.47;

void main() {
    vec3 coverage = vec3(0);
    float base_distance = dot(to_caster_distance, vec4(gl_FragCoord.xy, 0, 1));
    for (int tap = 0; tap < 4; ++tap) {
        vec2 corner = vec2(tap & 1, tap >> 1) * 0.5 - 0.25;
        vec4 depth = textureGather(depths, (gl_FragCoord.xy + corner) * penumbra_downscale / textureSize(depths, 0));
        vec4 caster_distance = (base_distance + to_caster_distance.z * depth) / get_view_diagonal();
        vec4 covered = vec4(lessThan(depth, vec4(1))) * step(min_distance, caster_distance);
        vec4 near_weight = clamp(caster_distance / near_distance, 0, 1);
        vec4 far_weight = clamp((caster_distance - near_distance) / (far_distance - near_distance), 0, 1);
        coverage += covered * mat3x4(1 - near_weight, near_weight - far_weight, far_weight);
    }
    result = vec4(coverage / 16, 0);
}

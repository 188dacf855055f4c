#version 460
// Blurs penumbra_classify.frag's three channels along one axis, each more than the last: a shadow is crisp where its
// caster touches the ground and softens with distance.

#include "penumbra.glsl"

layout(binding = 2) uniform sampler2D coverage;

layout(location = 0) out vec4 result;

// Standard deviations, as fractions of the blur radius.
const vec3 deviations = vec3(0.09, 0.2, 0.39);

void main() {
    float radius = max(blur_radius * get_view_diagonal(), 1);
    vec3 falloff = -0.5 / (deviations * deviations * radius * radius);
    vec3 sum = vec3(0);
    vec3 total_weight = vec3(0);
    for (int tap = -int(radius); tap <= radius; ++tap) {
        vec3 weight = exp(falloff * (tap * tap));
        sum += weight * texelFetch(coverage, clamp(ivec2(gl_FragCoord.xy) + tap * axis, tile.xy, tile.zw), 0).rgb;
        total_weight += weight;
    }
    result = vec4(sum / total_weight, 0);
}

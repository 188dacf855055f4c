#version 460

#include "frame.glsl"
#include "material.glsl"
#include "lighting.glsl"
#include "environment.glsl"
#include "shadowing.glsl"
#include "toon.glsl"
#include "surface_sample.glsl"

layout(location = 0) out vec4 result;

vec3 shade_fragment(vec3 base_color, vec3 effect_emission) {
    vec3 to_eye = normalize_or_zero(get_vector_to_eye(position.xyz));
    vec3 front_normal = compute_front_normal(to_eye);
    SurfaceSample outputs = sample_surface(base_color, front_normal);
    outputs.emission += effect_emission;
    float shadow_factor = has_feature(unshadowed) ? 1 : key_visibility(position.xyz, front_normal * get_face_sign());
    if (has_feature(toon)) {
        vec3 ambient = sample_diffuse_irradiance(vec3(0, 1, 0));
        return compute_toon_lighting(outputs.surface, to_eye, shadow_factor, ambient) + outputs.emission;
    }
    return shade_surface(outputs, to_eye, shadow_factor,
                         sample_ambient_lighting(outputs.surface, position.xyz, to_eye));
}

void main() {
    vec3 emission;
    vec4 base = sample_base_color(uv, color, emission);
    vec3 output_color = has_feature(outline) ? material.outline_color
                        : has_feature(unlit) ? base.rgb
                                             : shade_fragment(clamp(base.rgb, 0, 1), emission);
    result = vec4(output_color, has_feature(is_blended) ? base.a : 1);
    // Discard last, because derivatives need the neighbouring invocations to be active.
    if (has_feature(tests_alpha) && base.a < alpha_cutoff) discard;
}

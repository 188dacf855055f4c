// What an effect does to a material's pixels.

#include "effect_target.glsl"

#ifdef ON_PLANE

KineoPoint get_rest_point(vec2 uv) {
    // A pixel on the outline may have its centre outside, where a repeating image shows its far edge.
    return get_plane_point(clamp(uv, 1e-6, 1 - 1e-6));
}

// Worked out for each pixel, so that ripples finer than the mesh still catch the light.
vec3 apply_effect_normal(vec3 normal, vec2 uv) {
    return transform_target_normal(kineo_vertex(get_rest_point(uv)).normal);
}

#else

layout(location = 5) in vec3 rest_position;
layout(location = 6) in vec3 rest_normal;

KineoPoint get_rest_point(vec2 uv) {
    return KineoPoint(rest_position, uv, normalize_or_zero(rest_normal), vec3(0), vec3(0));
}

vec3 apply_effect_normal(vec3 normal, vec2 uv) {
    return normal;
}

#endif

// Returns the coverage of a fragment for an AlphaMode.
float compute_coverage(float alpha, uint mode, float cutoff) {
    return mode == 0 ? 1 : mode == 1 ? step(cutoff, alpha) : clamp(alpha, 0, 1);
}

// The material and the effect each keep their own alpha mode. What the effect's colour has above 1 is `emission`.
vec4 apply_effect_color(vec4 material_color, vec2 uv, out vec3 emission) {
    KineoPoint point = get_rest_point(uv);
    vec4 color = kineo_colour(point);
    emission = max(color.rgb - 1, 0);
    return vec4(material_color.rgb * clamp(color.rgb, 0, 1),
                compute_coverage(material_color.a, target.material_alpha_mode, target.material_cutoff) *
                    compute_coverage(color.a, target.alpha_mode, kineo_alpha_cutoff(point)));
}

// Metallic-roughness lighting. A light of intensity 1 shows a diffuse surface that faces it in the surface's own
// colour. Needs frame.glsl. The sprite rasteriser (src/bake/raster) compiles this file as C++, so it has float
// suffixes.

#include "material_model.glsl"

const float dielectric_reflectance = 0.04f;

vec3 get_diffuse_color(Surface surface) {
    return surface.color * (1 - surface.metallic);
}

vec3 get_specular_color(Surface surface) {
    return mix(vec3(dielectric_reflectance), surface.color, surface.metallic);
}

float pow5(float x) {
    return x * x * x * x * x;
}

// Lambert, and GGX with Schlick's Fresnel term and Hammon's approximation of Smith's masking.
vec3 compute_key_lighting(Surface surface, vec3 to_eye) {
    vec3 half_vector = normalize(frame.to_key + to_eye * 0.9999f);
    float n_l = max(dot(surface.normal, frame.to_key), 0.0f);
    float n_v = max(dot(surface.normal, to_eye), 0.001f);
    float n_h = clamp(dot(surface.normal, half_vector), 0.0f, 1.0f);
    float alpha = surface.roughness * surface.roughness;

    float distribution_sqrt = alpha / (1 - n_h * n_h + n_h * n_h * alpha * alpha);
    float masking = 0.5f / mix(2 * n_l * n_v, n_l + n_v, alpha);
    vec3 fresnel = mix(get_specular_color(surface), vec3(1), pow5(1 - dot(half_vector, frame.to_key)));
    return frame.key * n_l * (get_diffuse_color(surface) + fresnel * (distribution_sqrt * distribution_sqrt * masking));
}

// Returns the environment's radiance in `direction`, with a `blur` from 0 (mirror) to 1 (diffuse): a gradient from
// ground to sky, a fill light opposite the key light, and a rim light behind. Blurring conserves each light's energy.
vec3 sample_analytic_environment(vec3 direction, float blur) {
    float horizon = mix(0.15f, 1.3f, blur);
    float sharpness = 1 / mix(0.04f, 0.5f, blur);
    vec2 light_cosines = vec2(dot(direction, frame.to_fill), dot(direction, frame.to_rim));
    vec2 area_lights = exp(sharpness * (light_cosines - 1.0f)) * sharpness;
    return mix(frame.bounce, frame.sky, smoothstep(-horizon, horizon, direction.y)) +
           frame.sky * dot(area_lights, vec2(0.22f, 0.4f));
}

// Where a surface's reflection comes from. A rough one reflects more along its normal than a mirror does.
vec3 compute_reflection_direction(Surface surface, vec3 to_eye) {
    float alpha = surface.roughness * surface.roughness;
    return normalize(mix(reflect(-to_eye, surface.normal), surface.normal, alpha * 0.49f));
}

// Combines the diffuse `irradiance` and the specular `radiance` of the environment, with a Fresnel term.
vec3 compute_ambient_lighting(Surface surface, vec3 to_eye, vec3 irradiance, vec3 radiance) {
    float n_v = clamp(dot(surface.normal, to_eye), 0.0f, 1.0f);
    vec3 normal_reflectance = get_specular_color(surface);
    vec3 fresnel = mix(normal_reflectance, max(normal_reflectance, vec3(1 - surface.roughness)), pow5(1 - n_v));
    return get_diffuse_color(surface) * irradiance + fresnel * radiance;
}

// The ambient term without probes.
vec3 compute_analytic_ambient(Surface surface, vec3 to_eye) {
    vec3 reflection = compute_reflection_direction(surface, to_eye);
    return compute_ambient_lighting(surface, to_eye, sample_analytic_environment(surface.normal, 1.0f),
                                    sample_analytic_environment(reflection, surface.roughness * surface.roughness));
}

// Khronos PBR Neutral: subtracts a dielectric's specular offset and preserves colours up to the highlights, which it
// compresses towards white.
vec3 apply_tone_mapping(vec3 color) {
    if (frame.applies_tone_mapping == 0) return color;
    const float knee = 0.8f - dielectric_reflectance;
    const float headroom = 1 - knee;
    float min_channel = min(min(color.r, min(color.g, color.b)), 2 * dielectric_reflectance);
    color -= min_channel - min_channel * min_channel / (4 * dielectric_reflectance);

    float peak = max(max(color.r, max(color.g, color.b)), knee);
    float compressed = 1 - headroom * headroom / (peak + headroom - knee);
    return mix(vec3(compressed), color * (compressed / peak), 1 / (0.15f * (peak - compressed) + 1));
}

// Returns the tone-mapped sum of direct light, occluded `ambient` light and emission. `shadow_factor` is the fraction
// of the key light that reaches the surface.
vec3 shade_surface(SurfaceSample outputs, vec3 to_eye, float shadow_factor, vec3 ambient) {
    vec3 radiance = ambient * outputs.occlusion + outputs.emission;
    if (shadow_factor > 0) radiance += compute_key_lighting(outputs.surface, to_eye) * shadow_factor;
    return apply_tone_mapping(radiance);
}

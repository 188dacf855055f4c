// Ambient light: the analytic environment, occluded by the scene that the probes captured. Probes store the occluded
// fraction of the sky rather than the sky itself, so the sky may change after a bake.
//
// Needs frame.glsl, lighting.glsl and the specialization constant `variant`, whose top two bits select the probes to
// read. src/render/probes/probe_pass.cpp mirrors the bits and the block.

#include "octahedral.glsl"

const bool uses_light_probes = (variant >> 30 & 1) != 0;
const bool uses_reflection_probes = (variant >> 31 & 1) != 0;

struct Reflection {
    vec3 position;
    float weight;
    vec3 box_min;
    float atlas_row;       // Its top in the atlas, in texels.
    vec3 box_max;
    float uses_box_projection;  // 0 or 1.
};

layout(binding = 19) uniform Environment {
    vec4 harmonics[9];
    Reflection reflections[2];
    vec4 levels[5];  // For roughness from 0 to 1: a map's left edge in the atlas, and its side, in texels.
} environment;

layout(binding = 20) uniform sampler2D reflection_atlas;

vec3 composite_over_sky(vec4 scene, vec3 sky) {
    return max(scene.rgb, 0) + sky * clamp(1 - scene.a, 0, 1);
}

// Returns the diffuse ambient light for the normal `n`.
vec3 sample_diffuse_irradiance(vec3 n) {
    if (!uses_light_probes) return sample_analytic_environment(n, 1);
    float basis[9] = {1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.y * n.y, 3 * n.z * n.z - 1};
    vec4 scene = vec4(0);
    for (int index = 0; index < 9; ++index) scene += environment.harmonics[index] * basis[index];
    return composite_over_sky(scene, sample_analytic_environment(n, 1));
}

// From the probe to where the ray leaves its box, which grows to hold a ray that starts outside.
vec3 apply_box_projection(Reflection probe, vec3 position, vec3 direction) {
    vec3 exit_planes = mix(min(probe.box_min, position), max(probe.box_max, position), greaterThan(direction, vec3(0)));
    vec3 exit_distances = (abs(exit_planes - position) + 1e-6) / max(abs(direction), 1e-12);
    return position + direction * min(exit_distances.x, min(exit_distances.y, exit_distances.z)) - probe.position;
}

vec4 sample_reflection_level(Reflection probe, vec2 coordinates, int level) {
    vec2 level_rect = environment.levels[level].xy;
    vec2 texel = vec2(level_rect.x, probe.atlas_row) + 0.5 + coordinates * (level_rect.y - 1);
    return textureLod(reflection_atlas, texel / textureSize(reflection_atlas, 0), 0);
}

vec4 sample_reflection_probe(Reflection probe, vec3 position, vec3 direction, float roughness) {
    vec2 coordinates = encode_octahedral(
        probe.uses_box_projection != 0 ? apply_box_projection(probe, position, direction) : direction);
    int level = min(int(roughness * 4), 3);
    // A highlight widens with the square of roughness. Mixing by roughness itself would put a haze on mirrors.
    float level_fraction = (16 * roughness * roughness - level * level) / (2 * level + 1);
    return probe.weight * mix(sample_reflection_level(probe, coordinates, level),
                              sample_reflection_level(probe, coordinates, level + 1), level_fraction);
}

// What a surface at `position` reflects from a direction.
vec3 sample_specular_radiance(vec3 position, vec3 direction, float roughness) {
    vec3 sky = sample_analytic_environment(direction, roughness * roughness);
    if (!uses_reflection_probes) return sky;
    // On a curved surface a pixel reflects a cone. Widening the lobe to match prevents specular aliasing.
    float cone_width = max(length(dFdx(direction)), length(dFdy(direction)));
    roughness = max(roughness, min(sqrt(cone_width / 2), 0.3));
    return composite_over_sky(sample_reflection_probe(environment.reflections[0], position, direction, roughness) +
                    sample_reflection_probe(environment.reflections[1], position, direction, roughness), sky);
}

vec3 sample_ambient_lighting(Surface surface, vec3 position, vec3 to_eye) {
    return compute_ambient_lighting(
        surface, to_eye, sample_diffuse_irradiance(surface.normal),
        sample_specular_radiance(position, compute_reflection_direction(surface, to_eye), surface.roughness));
}

#version 460
// The background, and the ground where the pixel's ray meets it.

layout(constant_id = 0) const uint variant = 0;

#include "frame.glsl"
#include "shadowing.glsl"

layout(binding = 2) uniform sampler2D penumbra;

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

// Texels of the shadow map across one of these, as in src/render/shadows/cascades.h.
const float penumbra_downscale = 8;
// The darkening of the ground by each distance class of caster. Near casters block ambient light as well as the key
// light.
const vec3 coverage_opacities = vec3(0.74, 0.6, 0.48);

// Returns the shadow coverage of each distance class at a point on the ground.
vec3 sample_ground_coverage(vec3 position) {
    vec2 map_size = textureSize(penumbra, 0) * penumbra_downscale;
    vec3 coverage = vec3(0);
    for (uint index = 0; index < get_cascade_count(); ++index) {
        Cascade cascade = frame.cascades[index];
        vec3 map_position = vec4(position, 1) * cascade.world_to_map;
        float weight = compute_cascade_weight(cascade, position, map_position.xy);
        if (weight > 0) coverage += weight * textureLod(penumbra, map_position.xy / map_size, 0).rgb;
    }
    return coverage;
}

void main() {
    vec3 ray = get_ray_direction(clip), origin = get_ray_origin(clip);
    vec3 ground_point = origin + ray * ((frame.ground_center.y - origin.y) / min(ray.y, -1e-6));
    vec2 radial_offset = (ground_point - frame.ground_center).xz / frame.ground_radius;
    float ground_weight = ray.y < 0 ? frame.ground_opacity * exp2(-dot(radial_offset, radial_offset)) : 0;

    vec3 coverage = frame.ground_is_shadowed && ray.y < 0 ? sample_ground_coverage(ground_point) : vec3(0);
    float transmittance = 1 - min(dot(coverage, coverage_opacities), coverage_opacities.r);
    result = mix(vec4(0, 0, 0, 1), mix(frame.background, vec4(frame.ground_color, 1), ground_weight), transmittance);
}

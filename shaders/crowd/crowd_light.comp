#version 460
#extension GL_EXT_buffer_reference : require
// Lights each crowd sample: the nearer of the rasterised and the splatted surfel. Overwrites the splat with the colour
// and the device depth.

const uint variant = 0;

#include "frame.glsl"
#include "lighting.glsl"
#include "shadowing.glsl"
#include "crowd/samples.glsl"
#include "crowd/surfel.glsl"

layout(local_size_x = 8 * samples_per_pixel, local_size_y = 4) in;

layout(binding = 4) uniform sampler2DMS mesh_surfels;
layout(binding = 5) uniform sampler2DMS mesh_depths;

layout(buffer_reference, buffer_reference_align = 8) buffer Samples { uvec2 values[]; };

layout(push_constant) uniform Constants {
    Samples samples;
    uvec2 size;
    float nearest;
    float farthest;
};

// From the camera, along its axis.
float to_view_distance(float depth) {
    if (frame.orthographic != 0) return mix(nearest, farthest, depth);
    return nearest * farthest / (nearest * depth + farthest * (1 - depth));
}

float to_device_depth(float distance) {
    float fraction = (distance - nearest) / (farthest - nearest);
    return frame.orthographic != 0 ? fraction : fraction * farthest / distance;
}

vec3 shade_surfel(Surfel surfel, vec3 position) {
    Surface surface = surfel.surface;
    vec3 total_color = surface.color;
    if (surfel.emission_fraction > 0.999) return total_color;
    surface.color = total_color * (1 - surfel.emission_fraction);
    vec3 to_eye = normalize_or_zero(get_vector_to_eye(position));
    float shadow_factor = dot(surface.normal, frame.to_key) > 0 ? key_visibility(position, surface.normal) : 0;
    SurfaceSample outputs = SurfaceSample(surface, 1, total_color * surfel.emission_fraction);
    return shade_surface(outputs, to_eye, shadow_factor, compute_analytic_ambient(surface, to_eye));
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy / uvec2(samples_per_pixel, 1);
    int sample_number = int(gl_GlobalInvocationID.x % samples_per_pixel);
    if (any(greaterThanEqual(pixel, size))) return;
    uint index = get_sample_index(pixel, size.x, sample_number);

    uvec2 splat = samples.values[index];
    float depth = texelFetch(mesh_depths, ivec2(pixel), sample_number).r;
    if (depth == 1 && splat.y == empty_sample) return;
    float distance = to_view_distance(depth), splat_distance = mix(nearest, farthest, decode_splat_depth(splat));
    Surfel surfel;
    if (splat.y != empty_sample && (depth == 1 || splat_distance < distance)) {
        surfel = unpack_splat_surfel(splat);
        distance = splat_distance;
        depth = to_device_depth(distance);
    } else {
        vec4 packed_words = texelFetch(mesh_surfels, ivec2(pixel), sample_number);
        surfel = unpack_rasterized_surfel(uvec2(packUnorm2x16(packed_words.xy), packUnorm2x16(packed_words.zw)));
    }

    vec2 clip = (pixel + sample_positions[sample_number]) / size * 2 - 1;
    vec3 color = shade_surfel(surfel, get_ray_origin(clip) + get_ray_direction(clip) * distance);
    samples.values[index] = uvec2(packUnorm4x8(vec4(sqrt(max(color, 0)), 1)), floatBitsToUint(depth));
}

#version 460
// Splats the meshes of small members, a triangle to an invocation, into the camera's samples or a cascade's texels.
// A rasteriser sets up only a few triangles a clock, and shades four pixels for each, however small it is.

#extension GL_EXT_control_flow_attributes : require
#define WITHOUT_DERIVATIVES

#include "crowd/crowd.glsl"
#include "frame.glsl"
#include "crowd/skinning.glsl"
#include "crowd/mesh_surfel.glsl"

// As in src/render/crowd/layer_meshes.h.
layout(local_size_x = 64) in;

// Corners are rounded to whole steps, so neighbours agree exactly about the edge between them.
const int subpixels_per_pixel = 32;
const uint sample_count = (variant >> for_shadow & 1) != 0 ? 1 : samples_per_pixel;

// The current triangle. Each vector or matrix has one component or column per corner.
Instance instance;
uint corners[3];
mat3 positions;
vec3 depths, inverse_ws;
mat3x4 uvs, colors, tangents;
mat3 normals;

// Its pixel rectangle, and the edge function opposite each corner: the value at the top left, and the step per
// subpixel.
ivec2 first_pixel, pixel_count;
ivec3 edge_values_at_origin, edge_steps_x, edge_steps_y;
float twice_area;

vec4 unpack_unorm(uvec2 words) {
    return vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y));
}

vec4 unpack_snorm(uvec2 words) {
    return vec4(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y));
}

mat3x4 load_skinning_matrix(uint vertex) {
    uvec2 matrices = vertices.values[vertex].matrices;
    return blend_skinning_matrices(instance, matrices.xxyy >> uvec4(0, 16, 0, 16) & 0xffff,
                           unpack_unorm(vertices.values[vertex].weights));
}

// Returns whether the triangle may cover a sample.
bool setup_triangle(uint triangle) {
    ivec3 x, y;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        uint vertex = corners[corner] = indices.values[3 * triangle + corner];
        positions[corner] =
            transform_to_world(vec4(vertices.values[vertex].position, 1), load_skinning_matrix(vertex), instance);
        vec4 projected = vec4(positions[corner], 1) * crowd.views[view].to_screen;
        depths[corner] = projected.z;
        inverse_ws[corner] = 1 / projected.w;
        x[corner] = int(round(projected.x / projected.w * subpixels_per_pixel));
        y[corner] = int(round(projected.y / projected.w * subpixels_per_pixel));
    }
    ivec2 min_corner = ivec2(min(x[0], min(x[1], x[2])), min(y[0], min(y[1], y[2])));
    ivec2 max_corner = ivec2(max(x[0], max(x[1], x[2])), max(y[0], max(y[1], y[2])));
    if (any(greaterThan(vec2(max_corner) - min_corner, vec2(max_splat_size - 1) * subpixels_per_pixel))) return false;
    first_pixel = max(min_corner, 0) / subpixels_per_pixel;
    pixel_count = min(max(max_corner + subpixels_per_pixel, 0) / subpixels_per_pixel, ivec2(crowd.views[view].size)) -
                  first_pixel;
    x -= first_pixel.x * subpixels_per_pixel;
    y -= first_pixel.y * subpixels_per_pixel;

    // With y running down, a triangle that faces the viewer has a positive area this way round.
    edge_steps_x = y.zxy - y.yzx;
    edge_steps_y = x.yzx - x.zxy;
    edge_values_at_origin = x.zxy * y.yzx - x.yzx * y.zxy;
    int area = edge_values_at_origin.x + edge_values_at_origin.y + edge_values_at_origin.z;
    is_front = area > 0;
    edge_steps_x *= sign(area);
    edge_steps_y *= sign(area);
    edge_values_at_origin *= sign(area);
    twice_area = abs(area);
    position.w = get_handedness(instance);
    return area != 0 && all(greaterThan(pixel_count, ivec2(0))) && (has_feature(two_sided) || get_face_sign() > 0);
}

void load_attributes() {
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        Vertex vertex = vertices.values[corners[corner]];
        mat3x4 skinning = load_skinning_matrix(corners[corner]);
        vec4 bind_tangent = unpack_snorm(vertex.tangent);
        uvs[corner] = vec4(vertex.uv, read_second_uv(corners[corner]));
        colors[corner] = unpack_unorm(vertex.color);
        normals[corner] = normalize(transform_to_world(vec4(unpack_snorm(vertex.normal).xyz, 0), skinning, instance));
        tangents[corner] =
            vec4(transform_to_world(vec4(bind_tangent.xyz, 0), skinning, instance), bind_tangent.w * position.w);
    }
    mat2x3 barycentric_gradients = mat2x3(edge_steps_x, edge_steps_y) * (subpixels_per_pixel / twice_area);
    uv_gradients = uvs * barycentric_gradients;
    position_gradients = (positions - mat3(positions[0], positions[0], positions[0])) * barycentric_gradients;
}

// `pixel` counts from the first.
ivec3 evaluate_edge_functions(ivec2 pixel, uint sample_number) {
    vec2 sample_position = has_feature(for_shadow) ? vec2(0.5) : sample_positions[sample_number];
    ivec2 subpixel = pixel * subpixels_per_pixel + ivec2(sample_position * subpixels_per_pixel);
    return edge_values_at_origin + subpixel.x * edge_steps_x + subpixel.y * edge_steps_y;
}

// Returns perspective-correct barycentric coordinates.
vec3 compute_barycentrics(vec3 edge_sum) {
    return edge_sum * inverse_ws / dot(edge_sum, inverse_ws);
}

float interpolate_depth(ivec2 pixel, uint sample_number) {
    return dot(compute_barycentrics(evaluate_edge_functions(pixel, sample_number)), depths);
}

uint get_splat_index(ivec2 pixel, uint sample_number) {
    return get_sample_index(first_pixel + pixel, crowd.views[view].size.x, sample_number);
}

// A bit for each of the pixel's samples that it covers, and where nothing nearer has been splatted yet.
uint compute_coverage_mask(ivec2 pixel) {
    uint coverage_mask = 0;
    [[unroll]] for (uint sample_number = 0; sample_number < sample_count; ++sample_number) {
        if (all(greaterThanEqual(evaluate_edge_functions(pixel, sample_number), ivec3(0))))
            coverage_mask |= 1u << sample_number;
    }
    if (has_feature(for_shadow)) return coverage_mask;
    coverage_mask &= instance.sample_mask;
    if (coverage_mask == 0) return 0;
    [[unroll]] for (uint sample_number = 0; sample_number < sample_count; ++sample_number) {
        float depth = interpolate_depth(pixel, sample_number);
        uint stored_depth = unpack32(crowd.splats.values[get_splat_index(pixel, sample_number)]).y;
        if (!(depth >= 0 && depth <= 1) || encode_splat_depth(depth) > stored_depth)
            coverage_mask &= ~(1u << sample_number);
    }
    return coverage_mask;
}

// Advances to the next pixel with a non-zero coverage mask, and returns the mask, or 0 at the end.
uint find_next_covered_pixel(inout ivec2 pixel) {
    uint coverage_mask = 0;
    while (coverage_mask == 0) {
        if (++pixel.x == pixel_count.x) pixel = ivec2(0, pixel.y + 1);
        if (pixel.y == pixel_count.y) break;
        coverage_mask = compute_coverage_mask(pixel);
    }
    return coverage_mask;
}

// Shades once at the centroid of all covered samples, so the result does not depend on which samples pass the depth
// test.
void splat_pixel(ivec2 pixel, uint coverage_mask) {
    vec3 edge_sum = vec3(0);
    [[unroll]] for (uint sample_number = 0; sample_number < sample_count; ++sample_number) {
        ivec3 edge_values = evaluate_edge_functions(pixel, sample_number);
        if (all(greaterThanEqual(edge_values, ivec3(0)))) edge_sum += edge_values;
    }
    vec3 barycentrics = compute_barycentrics(edge_sum);
    uv = uvs * barycentrics;
    normal = normals * barycentrics;
    tangent = tangents * barycentrics;
    vec4 base = sample_base_color(uv, colors * barycentrics);
    if (has_feature(tests_alpha) && base.a < alpha_cutoff) return;
    if (has_feature(for_shadow)) {
        float depth_bias = get_caster_offset(instance) * length(crowd.views[view].to_screen[2].xyz);
        splat_shadow(view, first_pixel + pixel, dot(barycentrics, depths) + depth_bias);
        return;
    }
    uvec2 words = pack_splat_surfel(evaluate_mesh_surfel(base.rgb, get_tint(instance)));
    [[unroll]] for (uint sample_number = 0; sample_number < sample_count; ++sample_number) {
        if ((coverage_mask >> sample_number & 1) == 0) continue;
        atomicMin(crowd.splats.values[get_splat_index(pixel, sample_number)],
                  pack64(add_splat_depth(words, interpolate_depth(pixel, sample_number))));
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= triangle_count) return;
    instance = instances.values[list.values[gl_WorkGroupID.y]];
    if (!setup_triangle(gl_GlobalInvocationID.x)) return;

    // Each invocation finds its next pixel before any shades, which keeps the expensive shading convergent.
    ivec2 pixel = ivec2(-1, 0);
    uint coverage_mask = find_next_covered_pixel(pixel);
    if (coverage_mask == 0) return;
    load_attributes();
    for (; coverage_mask != 0; coverage_mask = find_next_covered_pixel(pixel)) splat_pixel(pixel, coverage_mask);
}

// The plane or the mesh that an effect runs on. EffectSubject in src/render/effects/effect_program.h mirrors the block.
// This directory's stages are compiled at run time: see src/render/effects/effect_shaders.cpp.

#extension GL_EXT_buffer_reference : require

#include "effect_text.glsl"
#include "vectors.glsl"

// A mesh's vertices as SkinBlocks::bind lays them out.
layout(buffer_reference, buffer_reference_align = 4) buffer BindRows { float values[]; };

layout(binding = KINEO_BINDING - 1) uniform Target {
    mat3x4 placement;  // Takes a plane to the world, or a mesh to its model's rest pose.
    vec3 position_per_u;  // These three are a plane's.
    uint alpha_mode;
    vec3 position_per_v;
    uint material_alpha_mode;
    vec3 normal;
    float material_cutoff;
    BindRows bind;
    uint bind_rows;
} target;

vec3 transform_target_point(vec3 point) {
    return vec4(point, 1) * target.placement;
}

// By the placement's cofactors, which hold for any scale and turn round with the triangles in a mirror.
vec3 transform_target_normal(vec3 normal) {
    mat3 rows = mat3(target.placement);
    return normalize_or_zero(normal * mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])));
}

KineoPoint get_plane_point(vec2 uv) {
    vec3 position = target.position_per_u * (uv.x - 0.5) + target.position_per_v * (uv.y - 0.5);
    return KineoPoint(position, uv, target.normal, target.position_per_u, target.position_per_v);
}

uint get_bind_index(uint vertex, uint row) {
    const uint block_size = 16;
    return (vertex / block_size * target.bind_rows + row) * block_size + vertex % block_size;
}

vec3 read_bind_vector(uint vertex, uint row) {
    return vec3(target.bind.values[get_bind_index(vertex, row)], target.bind.values[get_bind_index(vertex, row + 1)],
                target.bind.values[get_bind_index(vertex, row + 2)]);
}

vec3 get_rest_position(uint vertex) {
    return transform_target_point(read_bind_vector(vertex, 0));
}

// It points outwards in a mirror too.
vec3 get_rest_normal(uint vertex) {
    return normalize_or_zero(inverse(mat3(target.placement)) * read_bind_vector(vertex, 3));
}

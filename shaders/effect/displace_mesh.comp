#version 460
// Copies a mesh's bind pose, moved by an effect, for deform.comp to morph and skin in place of the mesh's own.

#include "effect_target.glsl"

layout(local_size_x = 128) in;

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Uvs { vec2 values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Indices { uint values[]; };

// MeshDisplacementJob in src/render/passes/material_pass.cpp mirrors it.
layout(push_constant) uniform Job {
    uint first_vertex;
    uint vertex_count;
    BindRows displaced;
    Indices indices;
    Indices triangles;  // For each vertex, one that it is a corner of.
    Uvs uvs;
    uint has_uvs;
};

// Only a triangle can tell how the surface runs along u and v, which the normal needs if the motion depends on UVs.
KineoPoint get_rest_point(uint vertex) {
    KineoPoint point = KineoPoint(get_rest_position(vertex), vec2(0), get_rest_normal(vertex), vec3(0), vec3(0));
    if (has_uvs == 0) return point;
    point.uv = uvs.values[vertex];
    uint first = triangles.values[vertex] * 3;
    uint a = indices.values[first], b = indices.values[first + 1], c = indices.values[first + 2];
    mat2 uv_edges = mat2(uvs.values[b] - uvs.values[a], uvs.values[c] - uvs.values[a]);
    if (abs(determinant(uv_edges)) < 1e-14) return point;
    vec3 origin = get_rest_position(a);
    mat2x3 tangents = mat2x3(get_rest_position(b) - origin, get_rest_position(c) - origin) * inverse(uv_edges);
    point.position_per_u = tangents[0];
    point.position_per_v = tangents[1];
    return point;
}

void main() {
    uint vertex = first_vertex + gl_GlobalInvocationID.x;
    if (vertex >= vertex_count) return;
    KineoPoint point = get_rest_point(vertex);
    KineoVertex result = kineo_vertex(point);
    mat3 rows = mat3(target.placement);
    vec3 position = read_bind_vector(vertex, 0) + (result.position - point.position) * inverse(rows);
    vec3 normal = normalize_or_zero(rows * result.normal);
    for (uint row = 0; row < target.bind_rows; ++row) {
        uint index = get_bind_index(vertex, row);
        displaced.values[index] = row < 3 ? position[row] : row < 6 ? normal[row - 3] : target.bind.values[index];
    }
}

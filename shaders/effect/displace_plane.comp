#version 460
// Makes a plane's grid, moved by its effect, in the streams that deform.comp makes of a mesh.

#include "effect_target.glsl"

layout(local_size_x = 128) in;

layout(buffer_reference, buffer_reference_align = 16) writeonly buffer Vectors { vec4 values[]; };
layout(buffer_reference, buffer_reference_align = 8) writeonly buffer Uvs { vec2 values[]; };
layout(buffer_reference, buffer_reference_align = 4) writeonly buffer Indices { uint values[]; };

// PlaneDisplacementJob in src/render/effects/plane_draws.cpp mirrors it.
layout(push_constant) uniform Job {
    uint first_vertex;
    uint vertex_count;
    Vectors positions;
    Vectors normals;
    Uvs uvs;
    Indices indices;
    uvec2 divisions;
};

void main() {
    uint vertex = first_vertex + gl_GlobalInvocationID.x;
    if (vertex >= vertex_count) return;
    uint row = divisions.x + 1;
    uvec2 corner = uvec2(vertex % row, vertex / row);
    vec2 uv = vec2(corner) / vec2(divisions);
    KineoVertex displaced = kineo_vertex(get_plane_point(uv));
    positions.values[vertex] = vec4(transform_target_point(displaced.position), 1);
    normals.values[vertex] = vec4(transform_target_normal(displaced.normal), 0);
    uvs.values[vertex] = uv;

    if (any(equal(corner, divisions))) return;
    uint quad[6] = {0, row, 1, 1, row, row + 1};
    for (uint index = 0; index < 6; ++index) {
        indices.values[(corner.y * divisions.x + corner.x) * 6 + index] = vertex + quad[index];
    }
}

#version 460
#extension GL_EXT_buffer_reference : require
// Linear blend skinning.

// For each of the instance's bindings, its matrix to the world.
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Palette { mat3x4 values[]; };

#include "skinning/deform.glsl"

void skin_vertex(inout Vertex v, uint first, uint end) {
    mat3x4 blended = mat3x4(0);
    vec3 normal = vec3(0);
    for (uint entry = first; entry < end; ++entry) {
        mat3x4 matrix = palette.values[bindings.values[entry]];
        blended += read_lane(weights, entry) * matrix;
        normal += read_lane(weights, entry) * transform_normal(mat3(matrix), v.normal);
    }
    v.position = vec4(v.position * blended, determinant(mat3(blended)));
    v.normal = normal;
    v.tangent.xyz = vec4(v.tangent.xyz, 0) * blended;
}

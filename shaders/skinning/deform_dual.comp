#version 460
#extension GL_EXT_buffer_reference : require
// Dual-quaternion skinning, as src/skeletal/deform_dual.cpp does it.

struct DualQuaternion {
    vec4 real;
    mat4 dual;
    mat3x4 stretch;
};

// The bindings are in model space, since a placement that scales unevenly would change their blend.
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Palette {
    mat3x4 placement;
    DualQuaternion values[];
};

#include "skinning/deform.glsl"

const float antipodal_epsilon = 1e-6;

vec3 rotate_vector(vec4 q, vec3 v) {
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v) / dot(q, q);
}

void skin_vertex(inout Vertex v, uint first, uint end) {
    vec4 real = vec4(0), dual = vec4(0);
    mat3 stretch = mat3(0);
    vec3 normal = vec3(0);
    for (uint entry = first; entry < end; ++entry) {
        DualQuaternion joint = palette.values[bindings.values[entry]];
        float weight = read_lane(weights, entry);
        float signed_weight = dot(real, joint.real) < -antipodal_epsilon ? -weight : weight;
        real += signed_weight * joint.real;
        dual += signed_weight * (v.position * joint.dual);
        stretch += weight * mat3(joint.stretch);
        normal += weight * transform_normal(mat3(joint.stretch), v.normal);
    }
    vec3 position = (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz)) / dot(real, real);

    mat3x4 placement = palette.placement;
    v.position = vec4(vec4(position, 1) * placement, sign(determinant(stretch)) * determinant(mat3(placement)));
    v.normal = transform_normal(mat3(placement), rotate_vector(real, normal));
    v.tangent.xyz = vec4(rotate_vector(real, v.tangent.xyz * stretch), 0) * placement;
}

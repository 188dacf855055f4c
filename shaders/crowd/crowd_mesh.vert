#version 460
#extension GL_EXT_buffer_reference : require
// A member's mesh, for the camera or for its impostor atlas.

#include "frame.glsl"
#include "crowd/skinning.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 matrices;
layout(location = 2) in vec4 weights;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 normal;
layout(location = 6) in vec4 tangent;

layout(location = 0) out vec4 out_position;
layout(location = 1) out vec4 out_uv;
layout(location = 2) out vec4 out_color;
layout(location = 3) out vec3 out_normal;
layout(location = 4) out vec4 out_tangent;
layout(location = 5) flat out vec3 out_tint;

void main() {
    Instance instance = instances.values[list.values[gl_InstanceIndex]];
    mat3x4 skinning = blend_skinning_matrices(instance, matrices, weights);
    float handedness = get_handedness(instance);
    out_position = vec4(transform_to_world(vec4(position, 1), skinning, instance), handedness);
    gl_Position = frame.world_to_clip * vec4(out_position.xyz, 1);
    out_uv = vec4(uv, read_second_uv(gl_VertexIndex));
    out_color = color;
    out_normal = normalize(transform_to_world(vec4(normal.xyz, 0), skinning, instance));
    out_tangent = vec4(transform_to_world(vec4(tangent.xyz, 0), skinning, instance), tangent.w * handedness);
    out_tint = get_tint(instance);
}

#version 460
#extension GL_EXT_buffer_reference : require
// A member's mesh, for a cascade of shadows.

#include "frame.glsl"
#include "crowd/skinning.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 matrices;
layout(location = 2) in vec4 weights;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;

layout(location = 0) out vec4 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    Instance instance = instances.values[list.values[gl_InstanceIndex]];
    vec3 world = transform_to_world(vec4(position, 1), blend_skinning_matrices(instance, matrices, weights), instance);
    gl_Position = frame.world_to_clip * vec4(world - frame.to_key * get_caster_offset(instance), 1);
    out_uv = vec4(uv, read_second_uv(gl_VertexIndex));
    out_color = color;
}

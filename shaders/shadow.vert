#version 460

#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec4 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    gl_Position = frame.world_to_clip * vec4(position, 1);
    out_uv = uv;
    out_color = color;
}

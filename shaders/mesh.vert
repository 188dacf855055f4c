#version 460
// Projects vertices that deform.comp has put in world space.

#include "frame.glsl"
#include "material.glsl"

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec4 tangent;

layout(location = 0) out vec4 out_position;
layout(location = 1) out vec4 out_uv;
layout(location = 2) out vec4 out_color;
layout(location = 3) out vec3 out_normal;
layout(location = 4) out vec4 out_tangent;

// A blended surface is drawn twice, and must meet itself exactly.
invariant gl_Position;

void main() {
    // An outline is the back faces of the mesh, extruded along its normals.
    vec3 extrusion = has_feature(outline) ? normal * material.outline_width : vec3(0);
    gl_Position = frame.world_to_clip * vec4(position.xyz + extrusion, 1);
    out_position = position;
    out_uv = uv;
    out_color = color;
    out_normal = normal;
    out_tangent = tangent;
}

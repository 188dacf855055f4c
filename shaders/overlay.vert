#version 460
// Flat triangles, placed in pixels.

layout(push_constant) uniform Constants {
    vec2 window_size;
};

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 srgb;

layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    gl_Position = vec4(2 * position / window_size - 1, 0, 1);
    out_uv = uv;
    const vec3 gamma_decoded = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    out_color = vec4(mix(srgb.rgb / 12.92, gamma_decoded, greaterThan(srgb.rgb, vec3(0.04045))), srgb.a);
}

#version 460
// Cuts the holes in the shadow of a material that has alpha.

#include "material.glsl"

layout(location = 0) in vec4 uv;
layout(location = 1) in vec4 color;

void main() {
    if (sample_base_color(uv, color).a < alpha_cutoff) discard;
}

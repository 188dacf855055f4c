#version 460
#extension GL_EXT_buffer_reference : require
// Brings what has been splatted for one cascade into its tile of the shadow map.

#include "crowd/samples.glsl"

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Depths { uint values[]; };

layout(push_constant) uniform Constants {
    Depths depths;
    uvec2 size;
    uvec2 corner;
};

void main() {
    uvec2 texel = min(uvec2(gl_FragCoord.xy) - corner, size - 1);
    // `empty_sample` comes to more than 1.
    gl_FragDepth = min(depths.values[texel.y * size.x + texel.x] / shadow_depth_scale, 1);
}

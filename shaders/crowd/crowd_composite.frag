#version 460
#extension GL_EXT_buffer_reference : require
// Composites the samples that crowd_light.comp lit into the render target, with depth testing.

#include "crowd/samples.glsl"

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Samples { uvec2 values[]; };

layout(push_constant) uniform Constants {
    Samples samples;
    uvec2 size;
};

layout(location = 0) out vec4 result;

void main() {
    uvec2 shaded_sample = samples.values[get_sample_index(min(uvec2(gl_FragCoord.xy), size - 1), size.x, gl_SampleID)];
    if (shaded_sample.y == empty_sample) discard;
    vec4 color_sqrt = unpackUnorm4x8(shaded_sample.x);
    result = color_sqrt * color_sqrt;
    gl_FragDepth = uintBitsToFloat(shaded_sample.y);
}

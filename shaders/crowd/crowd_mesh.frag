#version 460
#extension GL_EXT_buffer_reference : require
// Leaves a surfel, for crowd_light.comp or for an impostor atlas. Triangles of a pixel or two would light each sample
// many times over if they were lit here.

#include "frame.glsl"
#include "crowd/skinning.glsl"
#include "crowd/mesh_surfel.glsl"

layout(location = 5) flat in vec3 tint;

// Two words. Not every device has integer formats with four samples.
layout(location = 0) out vec4 result;

void main() {
    vec4 base = sample_base_color(uv, color);
    Surfel surfel = evaluate_mesh_surfel(base.rgb, tint);
    uvec2 words = has_feature(for_impostor) ? add_splat_depth(pack_splat_surfel(surfel), gl_FragCoord.z)
                                            : pack_rasterized_surfel(surfel);
    result = vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y));
    if (has_feature(tests_alpha) && base.a < alpha_cutoff) discard;
}

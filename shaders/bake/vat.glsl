// Plays a vertex animation texture. A vertex has a texel for each frame, one below another.
#ifndef KINEO_VAT_GLSL
#define KINEO_VAT_GLSL

KINEO_FUNCTION vec3 kineo_vat_value(KINEO_TEXTURE image, KineoFrames frames, vec2 texel) {
    return kineo_xyz(mix(kineo_texel(image, int(texel.x), int(texel.y) + frames.first),
                         kineo_texel(image, int(texel.x), int(texel.y) + frames.second), frames.blend));
}

/// `address` is the mesh's UV set 1: the middle of the vertex's first texel, from the top left. `rest` is the vertex as
/// the mesh has it. Its tangent is not animated.
KINEO_FUNCTION KineoBakedVertex kineo_play_vat(KINEO_TEXTURE offsets, KINEO_TEXTURE normals, vec4 playhead,
                                               vec2 address, KineoBakedVertex rest) {
    KineoFrames frames = kineo_frames(playhead);
    vec2 texel = address * kineo_texture_size(offsets);
    return kineo_baked_vertex(rest.position + kineo_vat_value(offsets, frames, texel),
                              kineo_vat_value(normals, frames, texel), rest.tangent);
}

#endif

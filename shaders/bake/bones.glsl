// Plays a bone texture. A row is a frame, and three texels are the top rows of a bone's matrix. After the
// bones comes a texel for the weight of each morph that moves.
#ifndef KINEO_BONES_GLSL
#define KINEO_BONES_GLSL

struct KineoBone {
    vec4 x;
    vec4 y;
    vec4 z;
};

KINEO_FUNCTION vec4 kineo_bone_row(KINEO_TEXTURE bones, KineoFrames frames, int column) {
    return mix(kineo_texel(bones, column, frames.first), kineo_texel(bones, column, frames.second), frames.blend);
}

/// To carry a prop, apply the bone's `socket` from the sidecar and then this.
KINEO_FUNCTION KineoBone kineo_bone(KINEO_TEXTURE bones, KineoFrames frames, int index) {
    KineoBone bone;
    bone.x = kineo_bone_row(bones, frames, 3 * index);
    bone.y = kineo_bone_row(bones, frames, 3 * index + 1);
    bone.z = kineo_bone_row(bones, frames, 3 * index + 2);
    return bone;
}

/// `w` is 1 for a point and 0 for a direction.
KINEO_FUNCTION vec3 kineo_bone_apply(KineoBone bone, vec4 value) {
    return vec3(dot(bone.x, value), dot(bone.y, value), dot(bone.z, value));
}

/// By the inverse transpose, made about as large as the matrix is. Cofactors give that for any scale.
KINEO_FUNCTION vec3 kineo_bone_normal(KineoBone bone, vec3 normal) {
    vec3 x = kineo_xyz(bone.x);
    vec3 y = kineo_xyz(bone.y);
    vec3 z = kineo_xyz(bone.z);
    float scale = sqrt(3.0f / max(dot(x, x) + dot(y, y) + dot(z, z), 1e-36f));
    vec3 transformed = vec3(dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
    return transformed * (dot(x, cross(y, z)) < 0.0f ? -scale : scale);
}

/// For a bake with a `morphs` texture: what to give `kineo_play_bones` in place of `rest`. `entry_range` is the
/// mesh's last UV set: the vertex's first entry in `morphs`, and its entry count. An entry is two texels: a position
/// offset with the column of its weight, and a normal offset.
KINEO_FUNCTION KineoBakedVertex kineo_play_morphs(KINEO_TEXTURE bones, KINEO_TEXTURE morphs, vec4 playhead,
                                                  vec2 entry_range, KineoBakedVertex rest) {
    KineoFrames frames = kineo_frames(playhead);
    int width = int(kineo_texture_size(morphs).x);
    for (int texel = 2 * int(entry_range.x); texel < 2 * int(entry_range.x + entry_range.y); texel += 2) {
        vec4 position = kineo_texel(morphs, texel % width, texel / width);
        vec4 normal = kineo_texel(morphs, texel % width + 1, texel / width);
        float weight = kineo_bone_row(bones, frames, int(position.w)).x;
        rest.position += weight * kineo_xyz(position);
        rest.normal += weight * kineo_xyz(normal);
    }
    return rest;
}

/// `influences` is the mesh's UV sets 1 and 2, and `extra_influences` is sets 3 and 4 if the sidecar has more than
/// four `influences`, or else zeros. Each number is a bone's index plus half its weight, strongest first. `rest` is
/// the vertex as the mesh has it.
KINEO_FUNCTION KineoBakedVertex kineo_play_bones(KINEO_TEXTURE bones, vec4 playhead, vec4 influences,
                                                 vec4 extra_influences, KineoBakedVertex rest) {
    KineoFrames frames = kineo_frames(playhead);
    vec3 position = vec3(0.0f, 0.0f, 0.0f);
    vec3 normal = position;
    vec3 tangent = position;
    for (int slot = 0; slot < 8; ++slot) {
        float influence = slot < 4 ? influences[slot & 3] : extra_influences[slot & 3];
        float weight = 2.0f * fract(influence);
        if (weight == 0.0f) break;
        KineoBone bone = kineo_bone(bones, frames, int(influence));
        position += weight * kineo_bone_apply(bone, vec4(rest.position, 1.0f));
        normal += weight * kineo_bone_normal(bone, rest.normal);
        tangent += weight * kineo_bone_apply(bone, vec4(rest.tangent, 0.0f));
    }
    return kineo_baked_vertex(position, normal, tangent);
}

#endif

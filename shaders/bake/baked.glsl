// What bone and vertex textures share. Space is glTF's: metres, right-handed, +Y up.
//
// A playhead is a clip's `first_frame`, `frame_count` and `steps` from the sidecar, and then its phase: the time, once
// you have wrapped it, over the duration.
#ifndef KINEO_BAKED_GLSL
#define KINEO_BAKED_GLSL

#ifndef KINEO_FUNCTION
#define KINEO_FUNCTION
#endif

struct KineoBakedVertex {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

/// The two frames around a playhead, indexed over all clips, and the blend weight from the first to the second.
struct KineoFrames {
    int first;
    int second;
    float blend;
};

KINEO_FUNCTION KineoFrames kineo_frames(vec4 playhead) {
    float position = clamp(playhead.w, 0.0f, 1.0f) * playhead.z;
    float frame = min(floor(position), playhead.y - 1.0f);
    KineoFrames frames;
    frames.first = int(playhead.x + frame);
    // A seamless loop has no frame for its end.
    frames.second = frame + 1.0f < playhead.y ? frames.first + 1 : int(playhead.x);
    frames.blend = position - frame;
    return frames;
}

KINEO_FUNCTION vec3 kineo_xyz(vec4 value) {
    return vec3(value.x, value.y, value.z);
}

/// Zero stays zero: a scale of 0 leaves no direction.
KINEO_FUNCTION vec3 kineo_unit(vec3 direction) {
    return direction / sqrt(max(dot(direction, direction), 1e-36f));
}

KINEO_FUNCTION KineoBakedVertex kineo_baked_vertex(vec3 position, vec3 normal, vec3 tangent) {
    KineoBakedVertex result;
    result.position = position;
    result.normal = kineo_unit(normal);
    result.tangent = kineo_unit(tangent);
    return result;
}

/// From one clip's vertex at a `fade` of 0 to another's at 1.
KINEO_FUNCTION KineoBakedVertex kineo_cross_fade(KineoBakedVertex from, KineoBakedVertex to, float fade) {
    return kineo_baked_vertex(mix(from.position, to.position, fade), mix(from.normal, to.normal, fade),
                              mix(from.tangent, to.tangent, fade));
}

#endif

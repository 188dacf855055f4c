// A member's transform and clips at the current time. Needs crowd.glsl.

#include "kineo/flipbook.glsl"

struct MemberTransform {
    mat3x4 placement;  // From the model's space to the world, by rows.
    float scale;
};

MemberTransform compute_member_transform(uint member) {
    vec3 position;
    float yaw, scale;
    if (crowd.has_poses) {
        position = crowd.poses.values[member].position;
        yaw = crowd.poses.values[member].yaw;
        scale = crowd.poses.values[member].scale;
    } else {
        position = crowd.members.values[member].position;
        yaw = crowd.members.values[member].yaw;
        scale = crowd.members.values[member].scale;
    }
    float c = scale * cos(yaw), s = scale * sin(yaw);
    mat4 rows = mat4(c, 0, s, position.x, 0, scale, 0, position.y, -s, 0, c, position.z, 0, 0, 0, 1);
    return MemberTransform(rows * crowd.placement, scale * crowd.placement_scale);
}

uint get_clip_index(Playback playback) {
    return playback.clip_and_wrap >> 2;
}

// Complete cycles overflow out of the product, so the precision of a loop does not degrade over time.
float compute_clip_seconds(Playback playback) {
    uint wrap = playback.clip_and_wrap & 3;
    int64_t elapsed_ticks = crowd.time_ticks - playback.start;
    float phase;
    if (wrap == kineo_once) {
        phase = clamp(playback.phase + float(elapsed_ticks) * (float(playback.rate) * exp2(-64)), 0, 1);
    } else {
        phase = fract(playback.phase + unpack32(uint64_t(elapsed_ticks) * uint64_t(playback.rate)).y * exp2(-32));
        if (wrap == kineo_ping_pong) phase = 1 - abs(1 - 2 * phase);
    }
    return phase * crowd.clips.values[get_clip_index(playback)].duration;
}

PoseJob make_pose_job(uint member) {
    if (crowd.has_poses) return crowd.poses.values[member].job;
    Playback playing = crowd.members.values[member].playing, previous = crowd.members.values[member].previous;
    float fade_weight =
        clamp(float(crowd.time_ticks - playing.start + 1) / (crowd.members.values[member].fade_ticks + 1), 0, 1);
    return PoseJob(uvec4(get_clip_index(playing), get_clip_index(previous), 0, 0),
                   vec4(compute_clip_seconds(playing), fade_weight < 1 ? compute_clip_seconds(previous) : 0, 0, 0),
                   vec4(fade_weight, 1 - fade_weight, 0, 0));
}

// Its layer, or 0 for none.
uint get_prop_layer(uint member) {
    // Lavapipe 22 misreads a lone component of a vector that is reached by address.
    uvec2 words = crowd.members.values[member].tint_and_prop;
    return words.y >> 16;
}

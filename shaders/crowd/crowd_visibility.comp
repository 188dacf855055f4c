#version 460
#extension GL_EXT_buffer_reference : require
// Follows pose.comp, and zeroes the skinning matrices of the mesh instances that a member's clips hide. Their triangles
// then have no area. src/render/crowd/visibility_pass.cpp mirrors the constants.

#include "skinning/pose_job.glsl"

layout(local_size_x = 128) in;

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Jobs { PoseJob values[]; };
layout(buffer_reference, buffer_reference_align = 16) writeonly buffer Palettes { mat3x4 values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Times { float values[]; };

layout(push_constant) uniform Constants {
    Jobs jobs;
    Words job_count;
    Palettes palettes;
    Words first_matrices;  // For each track, and then the end of the last.
    Words first_toggles;   // For each track and, within it, each clip; and then the end of the last.
    Times toggles;
    uint max_job_count;
    uint matrix_count;
    uint track_count;
    uint clip_count;
};

// Whether an odd number of the track's toggles are at or before `seconds`.
bool is_hidden(uint track, uint clip, float seconds) {
    uint first = first_toggles.values[track * clip_count + clip];
    uint low = first, high = first_toggles.values[track * clip_count + clip + 1];
    while (low < high) {
        uint middle = (low + high) / 2;
        if (toggles.values[middle] <= max(seconds, 0)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (low - first) % 2 == 1;
}

void main() {
    uint active_job_count = min(job_count.values[0], max_job_count);
    for (uint index = gl_GlobalInvocationID.x; index < active_job_count;
         index += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        PoseJob job = jobs.values[index];
        vec4 weights = max(job.weights, 0);
        for (uint track = 0; track < track_count; ++track) {
            float hiding_weight = 0;
            for (uint slot = 0; slot < 4; ++slot) {
                if (weights[slot] > 0 && is_hidden(track, job.clips[slot], job.seconds[slot])) {
                    hiding_weight += weights[slot];
                }
            }
            if (2 * hiding_weight < dot(weights, vec4(1))) continue;
            for (uint matrix = first_matrices.values[track]; matrix < first_matrices.values[track + 1]; ++matrix) {
                palettes.values[index * matrix_count + matrix] = mat3x4(0);
            }
        }
    }
}

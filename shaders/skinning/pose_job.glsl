#ifndef POSE_JOB_GLSL
#define POSE_JOB_GLSL

// One character for pose.comp to pose: a blend of up to four clips. Only the weights' proportions count, and at least
// one is positive; the other clips are not read. Times are clamped to their clips.
struct PoseJob {
    uvec4 clips;
    vec4 seconds;
    vec4 weights;
};

#endif

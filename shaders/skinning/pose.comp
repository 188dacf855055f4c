#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
// From clips to skinning matrices, a joint to an invocation. A group takes as many characters as fit in it, or takes
// one character with more joints than that in several turns.

#include "skinning/pose_job.glsl"
#include "skinning/pose_sample.glsl"

const uint group_size = 256;
layout(local_size_x = group_size) in;

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Jobs { PoseJob values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer InverseBinds { vec4 rows[]; };
layout(buffer_reference, buffer_reference_align = 16) coherent buffer Palettes { mat3x4 values[]; };

layout(push_constant) uniform Batch {
    ClipBuffers buffers;
    Words ancestors;
    Words bound_joints;
    InverseBinds inverse_binds;
    Jobs jobs;
    Words job_count;
    Palettes palettes;
    uint max_job_count;
    uint joint_count;
    uint matrix_count;
    uint round_count;
};

const uint no_index = ~0u;

// A mat3x4 holds the rows of an affine matrix.
shared mat3x4 shared_matrices[group_size];

mat3x4 multiply_affine(mat3x4 outer, mat3x4 inner) {
    mat3x4 product;
    [[unroll]] for (uint row = 0; row < 3; ++row) product[row] = inner * outer[row].xyz + vec4(0, 0, 0, outer[row].w);
    return product;
}

mat3x4 to_matrix(Transform transform) {
    vec4 q = transform.rotation;
    vec3 doubled = 2 * q.xyz;
    vec3 squares = doubled * q.xyz;
    vec3 cross_products = doubled.yzx * q.zxy;
    vec3 w_products = doubled * q.w;
    vec3 diagonal = 1 - squares.yzx - squares.zxy;
    vec3 sums = cross_products + w_products;
    vec3 differences = cross_products - w_products;
    return mat3x4(vec3(diagonal.x, differences.z, sums.y) * transform.scale, transform.translation.x,
                  vec3(sums.z, diagonal.y, differences.x) * transform.scale, transform.translation.y,
                  vec3(differences.y, sums.x, diagonal.z) * transform.scale, transform.translation.z);
}

mat3x4 compute_local_matrix(uint job, uint joint) {
    PoseJob blend = jobs.values[job];
    blend.weights = max(blend.weights, 0);
    blend.weights /= dot(blend.weights, vec4(1));
    Transform sum = Transform(vec4(0), vec3(0), vec3(0));
    for (uint slot = 0; slot < 4; ++slot) {
        float weight = blend.weights[slot];
        if (weight == 0) continue;
        Transform sampled = sample_joint(buffers, blend.clips[slot], blend.seconds[slot], joint, joint_count);
        sum.rotation = add_by_shorter_arc(sum.rotation, sampled.rotation, weight);
        sum.translation += weight * sampled.translation;
        sum.scale += weight * sampled.scale;
    }
    sum.rotation = normalize(sum.rotation);
    return to_matrix(sum);
}

// The part of a workgroup's work that one invocation does.
struct WorkItem {
    bool has_job;
    uint job;
    // The invocation's index among those of its character, their count, and the first of them.
    uint lane;
    uint lane_count;
    uint first;
};

// Solves the joints from `first_joint` on into `shared_matrices`, by pointer jumping: each round doubles the length of
// the chain that a joint has taken in. Joints of earlier turns wait in the palette, in model space.
void solve_joint_batch(WorkItem item, uint first_joint) {
    uint joint = first_joint + item.lane;
    bool has_joint = item.has_job && joint < joint_count;
    mat3x4 matrix = mat3x4(1);
    if (has_joint) {
        matrix = compute_local_matrix(item.job, joint);
        uint parent = ancestors.values[joint];
        if (parent < first_joint) matrix = multiply_affine(palettes.values[item.job * matrix_count + parent], matrix);
    }
    for (uint round = 0; round <= round_count; ++round) {
        barrier();
        shared_matrices[gl_LocalInvocationIndex] = matrix;
        barrier();
        uint ancestor = has_joint && round < round_count ? ancestors.values[round * joint_count + joint] : no_index;
        if (ancestor - first_joint < item.lane_count)
            matrix = multiply_affine(shared_matrices[item.first + ancestor - first_joint], matrix);
    }
    if (joint_count <= group_size) return;
    if (has_joint) palettes.values[item.job * matrix_count + joint] = matrix;
    memoryBarrierBuffer();
    barrier();
}

// Extra palette entries are computed first, because they may read a joint's model-space matrix from the palette.
void apply_inverse_binds(WorkItem item, uint first_matrix, uint end) {
    uint palette = item.job * matrix_count;
    for (uint index = first_matrix + item.lane; item.has_job && index < end; index += item.lane_count) {
        uint joint = bound_joints.values[index];
        mat3x4 model =
            joint_count <= group_size ? shared_matrices[item.first + joint] : palettes.values[palette + joint];
        mat3x4 inverse_bind = mat3x4(inverse_binds.rows[index], inverse_binds.rows[matrix_count + index],
                                     inverse_binds.rows[2 * matrix_count + index]);
        palettes.values[palette + index] = multiply_affine(model, inverse_bind);
    }
}

void main() {
    uint lane_count = min(joint_count, group_size);
    uint jobs_per_group = group_size / lane_count;
    uint job_slot = gl_LocalInvocationIndex / lane_count;
    uint active_job_count = min(job_count.values[0], max_job_count);
    for (uint first = gl_WorkGroupID.x * jobs_per_group; first < active_job_count;
         first += gl_NumWorkGroups.x * jobs_per_group) {
        bool has_job = job_slot < jobs_per_group && first + job_slot < active_job_count;
        WorkItem item = WorkItem(has_job, first + job_slot, gl_LocalInvocationIndex - job_slot * lane_count, lane_count,
                                 job_slot * lane_count);
        for (uint joint = 0; joint < joint_count; joint += lane_count) solve_joint_batch(item, joint);
        apply_inverse_binds(item, joint_count, matrix_count);
        if (joint_count > group_size) barrier();
        apply_inverse_binds(item, 0, joint_count);
    }
}

// One crowd in one frame, as the compute shaders see it. src/render/crowd/records.h mirrors all of this.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "skinning/pose_job.glsl"
#include "crowd/instance.glsl"
#include "crowd/samples.glsl"

// A clip that plays by itself. Times are in ticks.
struct Playback {
    int64_t start;
    int64_t rate;  // In 2^-64 of a cycle for each tick. A ping-pong's cycle is there and back.
    float phase;   // At the start.
    uint clip_and_wrap;
};

struct Member {
    vec3 position;
    float yaw;
    uvec2 tint_and_prop;  // Three halves, then its prop's layer or 0.
    float scale;
    float fade_ticks;
    Playback playing, previous;
};

struct Pose {
    PoseJob job;
    vec3 position;
    float yaw;
    float scale;
};

struct Clip {
    float duration;
    uint first_frame;  // Among the impostor frames, which are evenly spaced and include both ends.
    uint interval_count;
};

// The character, or one of its props.
struct Layer {
    uint first_command;  // Of a queue's: for each level, one for each part.
    uint sub_mesh_count;
    uint first_list;     // Of a queue's: one for each level.
    uint level_count;
    float errors[8];     // Of each level, in metres.
    float max_edge_lengths[8];      // Each level's longest.
    uint first_cell;     // For each frame, one for each direction.
    float texel;         // In metres.
};

layout(buffer_reference, buffer_reference_align = 8) buffer Texels { uvec2 values[]; };

// A layer in one frame, from one direction: splat surfels, or 0 where empty, with normals in that direction's axes.
struct Cell {
    vec3 corner;  // In the model: the top left, on the plane that lies closest to its outline.
    float plane;  // That corner's depth, in texels.
    Texels texels;
    uint width_and_height;
    float slope;  // How much deeper the plane is with each row.
};

// The camera, which is first, or a cascade of shadows.
struct View {
    mat4 to_screen;  // By rows: x and y in pixels times w, depth from 0 to 1 in proportion to distance, and w.
    vec4 planes[6];  // The frustum; positive inside.
    uvec2 size;
    uint first_texel;     // Of a cascade, among the shadow splats.
    float pixels_per_meter; // Where w is 1.
    float detail;
};

// An indirect draw or dispatch, padded to the size of a VkDrawIndexedIndirectCommand.
struct Command {
    uint count;
    uint instance_count;
    uint padding[3];
};

// A member that some views show as an impostor.
struct ImpostorEntry {
    uint member;
    uint views_and_samples;  // A bit for each such view and, from bit 16, those of the samples that its mesh has.
};

const uint histogram_bin_count = 32;

layout(buffer_reference, buffer_reference_align = 4) buffer Counters {
    uvec3 splat_group_count;
    uint impostor_list_count;
    uint posed_count;
    uint visible_count;
    uint impostor_count;
    uint size_histogram[histogram_bin_count];
};

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Members { Member values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Poses { Pose values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Clips { Clip values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Layers { Layer values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Cells { Cell values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Directions { mat3x4 values[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Commands { Command values[]; };
layout(buffer_reference, buffer_reference_align = 16) writeonly buffer Jobs { PoseJob values[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer ImpostorEntries { ImpostorEntry values[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Splats { uint64_t values[]; };

layout(binding = 2) uniform Crowd {
    mat3x4 placement;
    vec4 sphere;  // In model space: contains every layer in every frame.
    int64_t time_ticks;
    Members members;
    Poses poses;
    Clips clips;
    Layers layers;
    Cells cells;
    Directions directions;  // Each one's right, up and backwards, in the model.
    Counters counters;
    Commands commands;  // Each view has two queues of these and of lists: meshes to draw, and meshes to splat.
    Words lists;  // Of `max_mesh_count` instances each.
    Jobs jobs;
    Instances instances;
    ImpostorEntries impostor_list;
    Splats splats;
    Words shadow_splats;
    uint member_count;
    bool has_poses;
    uint max_mesh_count;
    uint view_count;
    uint commands_per_queue;
    uint lists_per_queue;
    float size;  // The character's longest side, in metres.
    float impostor_pixels;
    float placement_scale;  // The most by which the placement lengthens anything.
    View views[9];
} crowd;

const uint camera_view_index = 0;
const uint members_per_splat_group = 64;
// In pixels. Nothing wider is splatted: one invocation would take too long over it.
const float max_splat_size = 1024;

void splat_shadow(uint view, uvec2 texel, float depth) {
    uint index = crowd.views[view].first_texel + texel.y * crowd.views[view].size.x + texel.x;
    atomicMin(crowd.shadow_splats.values[index], uint(clamp(depth, 0, 1) * shadow_depth_scale));
}

#version 460
// Finds which views see each member, and at what level of detail. It lists those that need a mesh for the pose pass and
// for indirect draws or crowd_triangles.comp, and the others for crowd_impostors.comp.

#include "crowd/crowd.glsl"
#include "crowd/member.glsl"

layout(local_size_x = 128) in;

// If a crowd may exceed its mesh budget, a first dispatch only builds a histogram of member sizes.
layout(push_constant) uniform Constants { bool builds_histogram; };

// The maximum error of a simplified mesh, in pixels.
const float max_error_pixels = 0.25;
// An impostor dissolves into a mesh while it grows by this much, up to its own resolution.
const float dissolve_ratio = 1.25;
// In pixels. A smaller member has triangles so small that they are splatted faster than they are drawn, unless it is
// made of so few that one would keep an invocation busy for long.
const float max_splatted_size = 384, max_splatted_edge_length = 96;
// As many groups as every device takes in one dispatch.
const uint max_splatted_instance_count = 65535;
const float bins_per_octave = 8;
// The sample mask of a mesh, indexed by its sample count.
const uint dissolve_sample_masks[samples_per_pixel + 1] = {0, 1, 9, 11, 15};

// How large a metre of the member is in a view, in pixels; 0 if it is out of sight.
float compute_magnification(uint view, vec4 center, float scale) {
    for (int plane_index = 0; plane_index < 6; ++plane_index) {
        if (dot(crowd.views[view].planes[plane_index], center) < -crowd.sphere.w * scale) return 0;
    }
    return scale * crowd.views[view].pixels_per_meter / max(dot(crowd.views[view].to_screen[3], center), 1e-9);
}

// Returns the member's size for the choice of detail, in pixels.
float compute_lod_size(uint view, float magnification) {
    return magnification > 0 ? crowd.size * magnification * crowd.views[view].detail : 0;
}

// Splatted triangles are not clipped, so the member must be well clear of the camera.
bool is_clear_of_near_plane(uint view, vec4 center, float scale) {
    return view != camera_view_index || dot(crowd.views[view].planes[4], center) > 2 * crowd.sphere.w * scale;
}

// Returns the size threshold at which the histogram's members fit in the mesh budget.
float compute_budgeted_threshold(float requested_threshold) {
    uint mesh_count = 0;
    for (uint bin = histogram_bin_count; bin > 0; --bin) {
        mesh_count += crowd.counters.size_histogram[bin - 1];
        if (mesh_count > crowd.max_mesh_count)
            return requested_threshold * exp2(min(bin, histogram_bin_count - 1) / bins_per_octave);
    }
    return requested_threshold;
}

// How many of a pixel's samples the mesh has.
uint compute_mesh_sample_count(float size, float mesh_threshold, bool uses_dissolve) {
    float mesh_fraction = clamp((size / mesh_threshold - 1) / (dissolve_ratio - 1), 0, 1);
    return uses_dissolve ? uint(ceil(mesh_fraction * samples_per_pixel)) : mesh_fraction > 0 ? samples_per_pixel : 0;
}

void append_mesh_instance(uint view, uint layer_index, float magnification, bool can_splat, uint instance) {
    Layer layer = crowd.layers.values[layer_index];
    float size = compute_lod_size(view, magnification), edge_length = layer.max_edge_lengths[0];
    uint level = 0;
    for (uint candidate_level = 1; candidate_level < 8; ++candidate_level) {
        if (candidate_level >= layer.level_count ||
            !(layer.errors[candidate_level] * size <= max_error_pixels * crowd.size))
            continue;
        level = candidate_level;
        edge_length = layer.max_edge_lengths[candidate_level];
    }
    uint queue = 2 * view + uint(can_splat && edge_length * magnification < max_splatted_edge_length);
    uint first_command = queue * crowd.commands_per_queue + layer.first_command + level * layer.sub_mesh_count;
    uint list_index = atomicAdd(crowd.commands.values[first_command].instance_count, 1);
    for (uint sub_mesh = 1; sub_mesh < layer.sub_mesh_count; ++sub_mesh)
        atomicAdd(crowd.commands.values[first_command + sub_mesh].instance_count, 1);
    crowd.lists.values[(queue * crowd.lists_per_queue + layer.first_list + level) * crowd.max_mesh_count + list_index] =
        instance;
}

void append_impostor(uint member, uint views, uint samples) {
    uint list_index = atomicAdd(crowd.counters.impostor_list_count, 1);
    if (list_index % members_per_splat_group == 0) atomicAdd(crowd.counters.splat_group_count.x, 1);
    crowd.impostor_list.values[list_index] = ImpostorEntry(member, views | samples << 16);
}

void main() {
    uint member = gl_GlobalInvocationID.x;
    if (member >= crowd.member_count) return;
    MemberTransform member_transform = compute_member_transform(member);
    vec4 center = vec4(vec4(crowd.sphere.xyz, 1) * member_transform.placement, 1);
    float max_size = 0;
    for (uint view = 0; view < crowd.view_count; ++view) {
        max_size = max(max_size, compute_lod_size(view, compute_magnification(view, center, member_transform.scale)));
    }
    if (max_size == 0) return;

    float mesh_threshold = crowd.impostor_pixels / dissolve_ratio;
    if (builds_histogram) {
        float bin = min(log2(max_size / mesh_threshold) * bins_per_octave, histogram_bin_count - 1);
        if (max_size > mesh_threshold) atomicAdd(crowd.counters.size_histogram[uint(max(bin, 0))], 1);
        return;
    }
    if (max_size > mesh_threshold) mesh_threshold = compute_budgeted_threshold(mesh_threshold);
    uint instance = crowd.max_mesh_count;
    if (max_size > mesh_threshold) instance = atomicAdd(crowd.counters.posed_count, 1);
    bool is_posed = instance < crowd.max_mesh_count;

    uint prop = get_prop_layer(member), impostor_views = 0, mesh_sample_mask = 0;
    for (uint view = 0; view < crowd.view_count; ++view) {
        float magnification = compute_magnification(view, center, member_transform.scale),
              size = compute_lod_size(view, magnification);
        if (size == 0) continue;
        bool can_splat = size < max_splatted_size && instance < max_splatted_instance_count &&
                         is_clear_of_near_plane(view, center, member_transform.scale);
        uint samples =
            is_posed ? compute_mesh_sample_count(size, mesh_threshold, can_splat && view == camera_view_index) : 0;
        if (samples > 0) append_mesh_instance(view, 0, magnification, can_splat, instance);
        if (samples > 0 && prop != 0) append_mesh_instance(view, prop, magnification, can_splat, instance);
        if (samples < samples_per_pixel) impostor_views |= 1u << view;
        if (view != camera_view_index) continue;
        mesh_sample_mask = dissolve_sample_masks[samples];
        atomicAdd(crowd.counters.visible_count, 1);
        if (samples == 0) atomicAdd(crowd.counters.impostor_count, 1);
    }
    if (impostor_views != 0) append_impostor(member, impostor_views, mesh_sample_mask);
    if (!is_posed) return;
    crowd.jobs.values[instance] = make_pose_job(member);
    crowd.instances.values[instance] =
        Instance(member_transform.placement, crowd.members.values[member].tint_and_prop, mesh_sample_mask, instance);
}

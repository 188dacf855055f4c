// Skins members' meshes. src/render/crowd/mesh_renderer.cpp mirrors the constants and the bits of `variant`.

#include "crowd/instance.glsl"

// A CrowdVertex of src/render/crowd/layer_meshes.h. Each uvec2 holds four numbers.
struct Vertex {
    vec3 position;
    uvec2 matrices, weights;  // Strongest first.
    vec2 uv;
    uvec2 color, normal, tangent;
};

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Palettes { mat3x4 values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Vertices { Vertex values[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Uvs { vec2 values[]; };

#define HAS_CONSTANTS
layout(push_constant) uniform Constants {
    float alpha_cutoff;
    // The offset of a caster away from the light, in model-space metres. A simplified mesh protrudes from a finer one
    // in places, and would otherwise shadow it.
    float caster_offset;
    Words list;  // Which of the instances to draw.
    Instances instances;
    Palettes palettes;
    uint matrix_count;
    bool is_tinted;
    Uvs second_uvs;     // One a vertex, if any of the layer's maps reads them.
    Vertices vertices;  // From here on, for splatting.
    Words indices;
    uint triangle_count;
    uint view;
};

#include "material.glsl"

const uint influence_count = variant >> 12 & 7;
const uint for_impostor = 15, for_shadow = 16, two_sided = 17;

vec2 read_second_uv(uint vertex) {
    return (variant >> second_uv_shift & 31) != 0 ? second_uvs.values[vertex] : vec2(0);
}

// From the bind pose to the model's space.
mat3x4 blend_skinning_matrices(Instance instance, uvec4 matrices, vec4 weights) {
    uint first_matrix = instance.palette * matrix_count;
    mat3x4 blended = weights.x * palettes.values[first_matrix + matrices.x];
    if (influence_count > 1) blended += weights.y * palettes.values[first_matrix + matrices.y];
    if (influence_count > 2) blended += weights.z * palettes.values[first_matrix + matrices.z];
    if (influence_count > 3) blended += weights.w * palettes.values[first_matrix + matrices.w];
    return blended;
}

vec3 transform_to_world(vec4 bind_vector, mat3x4 skinning, Instance instance) {
    return vec4(bind_vector * skinning, bind_vector.w) * instance.placement;
}

float get_handedness(Instance instance) {
    return determinant(mat3(instance.placement)) < 0 ? -1 : 1;
}

// In world space's metres.
float get_caster_offset(Instance instance) {
    return caster_offset * length(instance.placement[1].xyz);
}

vec3 get_tint(Instance instance) {
    return is_tinted ? unpack_tint(instance.tint) : vec3(1);
}

#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

// A member that is drawn as a mesh. InstanceRecord in src/render/crowd/records.h mirrors it.
struct Instance {
    mat3x4 placement;  // From its model's space to the world, by rows.
    uvec2 tint;        // Three halves.
    uint sample_mask;  // A bit for each sample of a pixel that its mesh is splatted into; its impostor has the rest.
    uint palette;
};

layout(buffer_reference, buffer_reference_align = 16) buffer Instances { Instance values[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint values[]; };

vec3 unpack_tint(uvec2 halves) {
    return vec3(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y).x);
}

#endif

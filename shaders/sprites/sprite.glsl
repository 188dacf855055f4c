// What the sprite stages share. SpriteUniforms in src/render/sprites/sprite_pass.cpp mirrors the block.
#extension GL_EXT_buffer_reference : require

#include "frame.glsl"
#include "kineo/flipbook.glsl"

layout(constant_id = 0) const uint variant = 0;
const bool uses_grid = (variant & 1) != 0;
const bool per_fragment = (variant & 2) != 0;
const bool cross_fades = (variant & 4) != 0;
const bool is_filtered = (variant & 8) != 0;
const bool tests_alpha = (variant & 16) != 0;
const bool is_blended = (variant & 32) != 0;
const uint address_mode_u = (variant >> 6) & 3;
const uint address_mode_v = (variant >> 8) & 3;
const bool billboard = (variant & 1024) != 0;
const bool is_shadow_caster = (variant & 2048) != 0;
const bool receives_shadows = (variant & 4096) != 0;

// A kineo::SpriteInstance.
struct Instance {
    vec3 position;
    float rotation;
    vec2 scale;
    uint tint;
    uint frame;
};

// A SheetFrame of src/render/sprites/sprite_sheet.h.
struct SheetFrame {
    vec2 corner;
    vec2 texel;
    uvec4 cell;
};

layout(buffer_reference, std430) readonly buffer Instances { Instance values[]; };
layout(buffer_reference, std430) readonly buffer SheetFrames { SheetFrame values[]; };
layout(buffer_reference, std430) readonly buffer Starts { uvec2 values[]; };

layout(binding = 3) uniform Sprites {
    mat3x4 placement;    // By rows.
    Instances instances;
    SheetFrames frames;  // In a batch.
    Starts starts;       // On a grid, like the rest down to `wrap`.
    uvec2 current_time;
    vec2 pivot;
    vec2 page_size;
    uint columns;
    uint rows;
    uint first_frame;
    uint frame_count;
    uint wrap;
    float alpha_cutoff;
    vec2 tiles;
    ivec2 cell_size;     // On a grid.
    float margin;        // How many texels beyond a trimmed frame's stored ones may show some of them.
} sprites;

// Texel positions travel as two halves of a uint.
uint pack_pair(uvec2 pair) { return pair.x | pair.y << 16; }
ivec2 unpack_pair(uint pair) { return ivec2(pair & 0x7fff, pair >> 16); }
const uint rotated_bit = 0x8000;

// Where in the page a sprite's frame begins, `frame_offset` frames from now.
uint compute_frame_origin(uvec2 start, int frame_offset) {
    int elapsed = kineo_frames_since(start, sprites.current_time) + frame_offset;
    uint cell = sprites.first_frame + kineo_flipbook_frame(elapsed, sprites.frame_count, sprites.wrap);
    return pack_pair(uvec2(kineo_grid_cell(cell, sprites.columns, sprites.rows).xy * sprites.page_size + 0.5));
}

// The origins of the present frame and of the next, and the bits of how far it has faded into that.
uvec3 select_grid_frames(uvec2 start) {
    if (!cross_fades) return uvec3(compute_frame_origin(start, 0), 0, 0);
    return uvec3(compute_frame_origin(start, 0), compute_frame_origin(start, 1),
                 floatBitsToUint(kineo_frame_fraction(start, sprites.current_time)));
}

#version 460
// Four vertices a sprite, anticlockwise from its bottom left, which read their instance for themselves.

#include "sprites/sprite.glsl"

layout(location = 0) out vec2 texel_position;  // In texels of the frame's whole, upright image.
layout(location = 1) flat out uint tint;
layout(location = 2) flat out uvec4 cell;  // In a batch, a SheetFrame's. On a grid, the choice or else the start.
layout(location = 3) out vec3 shadow_position;    // The position for shadow lookups.
layout(location = 4) flat out vec3 normal;  // There, on the light's side.

// The world's directions of a sprite's x and y. A billboard turns to the viewer, unless that is straight above it.
mat2x3 compute_sprite_axes(vec3 to_viewer) {
    mat2x3 placement_axes = mat2x3(transpose(sprites.placement));
    if (!billboard) return placement_axes;
    vec3 right = cross(vec3(0, 1, 0), to_viewer);
    right = dot(right, right) > 1e-8 * dot(to_viewer, to_viewer) ? normalize(right) : vec3(1, 0, 0);
    return mat2x3(right * length(placement_axes[0]), vec3(0, length(placement_axes[1]), 0));
}

void main() {
    uint index = uint(gl_VertexIndex) >> 2;
    bvec2 is_max_corner = bvec2((gl_VertexIndex + 1) & 2, ~gl_VertexIndex & 2);
    Instance instance = sprites.instances.values[index];

    vec2 corner;
    if (uses_grid) {
        uvec2 start = sprites.starts.values[index];
        cell = per_fragment ? uvec4(start, 0, 0) : uvec4(select_grid_frames(start), 0);
        texel_position = vec2(is_max_corner) * sprites.cell_size * sprites.tiles;
        corner = (texel_position - sprites.pivot * sprites.cell_size) * vec2(1, -1);
    } else {
        SheetFrame frame = sprites.frames.values[instance.frame];
        cell = frame.cell;
        vec2 stored = unpack_pair(frame.cell.z);
        vec2 edge = mix(stored - sprites.margin, stored + unpack_pair(frame.cell.w) + sprites.margin, is_max_corner);
        texel_position = clamp(edge, vec2(0), unpack_pair(frame.cell.y) * sprites.tiles);
        corner = frame.corner + texel_position * frame.texel;
    }
    tint = instance.tint;

    corner *= instance.scale;
    vec2 rotation_axis = vec2(cos(instance.rotation), sin(instance.rotation));
    vec2 offset = corner.x * rotation_axis + corner.y * vec2(-rotation_axis.y, rotation_axis.x);
    vec3 pivot = vec4(instance.position, 1) * sprites.placement;
    mat2x3 light_facing_axes = compute_sprite_axes(frame.to_key);
    shadow_position = pivot + light_facing_axes * offset;
    normal = normalize(cross(light_facing_axes[0], light_facing_axes[1]));
    normal *= dot(normal, frame.to_key) < 0 ? -1 : 1;
    gl_Position =
        frame.world_to_clip *
        vec4(is_shadow_caster ? shadow_position : pivot + compute_sprite_axes(get_vector_to_eye(pivot)) * offset, 1);
}

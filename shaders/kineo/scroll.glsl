// UV scrolling. Include flipbook.glsl first: a cell is its rectangle of UVs, and vec4(0, 0, 1, 1) is a whole texture.
//
// The CPU computes the offset in double and wraps it to 0..1 (see kineo::Scroll), one for each parallax layer, so it
// is as precise after a month as at the start.
#ifndef KINEO_SCROLL_GLSL
#define KINEO_SCROLL_GLSL

/// Where in the texture a surface's UV reads. It repeats inside the cell, whatever the sampler does, so call it in the
/// fragment shader, and read level 0 at `kineo_inside_cell` of the result.
KINEO_FUNCTION vec2 kineo_scroll_uv(vec4 cell, vec2 uv, vec2 offset) {
    return kineo_cell_uv(cell, fract(uv + offset));
}

/// Returns `uv` mirrored about the centre of `cell`.
KINEO_FUNCTION vec2 kineo_mirror_in_cell(vec4 cell, vec2 uv) {
    return vec2(cell.x + cell.z, cell.y + cell.w) - uv;
}

/// For linear filtering over the seam where a cell repeats: the weight, along u and along v, to take from
/// `kineo_mirror_in_cell`. It is 0 further than half a texel from the edge.
KINEO_FUNCTION vec2 kineo_compute_seam_weight(vec4 cell, vec2 uv, vec2 texture_size) {
    return abs(kineo_inside_cell(cell, uv, texture_size) - uv) * texture_size;
}

#endif

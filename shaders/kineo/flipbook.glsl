// Flipbooks on a grid. Like every file in this directory, it compiles as GLSL, as C++ with glm and, after the prelude,
// as HLSL. UVs start at the top left, and cells count from there along the rows.
//
// A time here is a count of frames in 32.32 fixed point: x is the integer part and y the fraction. The CPU computes
// the current time once per draw, and an instance's start time once (see kineo::GridFlipbook). Their difference is
// exact however long the game has run.
#ifndef KINEO_FLIPBOOK_GLSL
#define KINEO_FLIPBOOK_GLSL

#ifndef KINEO_FUNCTION
#define KINEO_FUNCTION
#endif
#ifndef KINEO_CONSTANT
#define KINEO_CONSTANT const
#endif

KINEO_CONSTANT uint kineo_once = 0u;
KINEO_CONSTANT uint kineo_loop = 1u;
KINEO_CONSTANT uint kineo_ping_pong = 2u;

/// The number of complete frames from `start` to `now`; negative before the start.
KINEO_FUNCTION int kineo_frames_since(uvec2 start, uvec2 now) {
    return int(now.x - start.x - (now.y < start.y ? 1u : 0u));
}

/// How far the present frame has run, from 0 to 1, for cross-fading to the next.
KINEO_FUNCTION float kineo_frame_fraction(uvec2 start, uvec2 now) {
    return float((now.y - start.y) >> 8u) / 16777216.0f;
}

/// The remainder from 0 to `count - 1`, also for negative values, for which `%` is undefined in GLSL.
KINEO_FUNCTION uint kineo_wrap_index(int value, uint count) {
    return value >= 0 ? uint(value) % count : count - 1u - uint(-(value + 1)) % count;
}

/// Which of `count` frames shows after `elapsed` frames of play.
KINEO_FUNCTION uint kineo_flipbook_frame(int elapsed, uint count, uint wrap) {
    if (wrap == kineo_once || count < 2u) return uint(clamp(elapsed, 0, int(count) - 1));
    if (wrap == kineo_loop) return kineo_wrap_index(elapsed, count);
    uint period_index = kineo_wrap_index(elapsed, 2u * count - 2u);
    return period_index < count ? period_index : 2u * count - 2u - period_index;
}

/// A cell's rectangle in UVs: left, top, right, bottom.
KINEO_FUNCTION vec4 kineo_grid_cell(uint cell, uint columns, uint rows) {
    vec2 corner = vec2(float(cell % columns), float(cell / columns));
    vec2 grid = vec2(float(columns), float(rows));
    return vec4(corner / grid, (corner + vec2(1.0f, 1.0f)) / grid);
}

/// From 0..1 across a cell to the texture's UVs.
KINEO_FUNCTION vec2 kineo_cell_uv(vec4 cell, vec2 uv) {
    return mix(vec2(cell.x, cell.y), vec2(cell.z, cell.w), uv);
}

/// Keeps a texture's UV half a texel inside the cell, so that linear filtering takes nothing from its neighbours. Call
/// it in the fragment shader; `texture_size` is in texels.
KINEO_FUNCTION vec2 kineo_inside_cell(vec4 cell, vec2 uv, vec2 texture_size) {
    vec2 half_texel = vec2(0.5f, 0.5f) / texture_size;
    return min(max(uv, vec2(cell.x, cell.y) + half_texel), vec2(cell.z, cell.w) - half_texel);
}

#endif

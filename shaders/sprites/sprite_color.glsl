// The colour of a sprite at a fragment.
// It filters by hand, because a sampler knows nothing of a frame's edges and would mix in the colour of clear texels.

// Linear, with straight alpha.
layout(binding = 4) uniform sampler2D page;

layout(location = 0) in vec2 texel_position;
layout(location = 1) flat in uint tint;
layout(location = 2) flat in uvec4 cell;

// The most texels across that one pixel averages. `filter_reach` in sprite_pass.cpp is half of it.
const float max_filter_width = 8;

vec4 srgb_to_linear(vec4 color) {
    vec3 curve = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curve, color.rgb / 12.92, lessThanEqual(color.rgb, vec3(0.04045))), color.a);
}

// Follows kineo::Addressing.
int apply_address_mode(int texel, int size, uint address_mode) {
    if (address_mode == 0) return int(kineo_wrap_index(texel, size));
    if (address_mode == 1) return clamp(texel, 0, size - 1);
    int mirrored_index = int(kineo_wrap_index(texel, 2 * size));
    return min(mirrored_index, 2 * size - 1 - mirrored_index);
}

// A texel of the frame's whole, upright image.
vec4 fetch_texel(uint origin, ivec2 texel) {
    ivec2 size = uses_grid ? sprites.cell_size : unpack_pair(cell.y);
    texel =
        ivec2(apply_address_mode(texel.x, size.x, address_mode_u), apply_address_mode(texel.y, size.y, address_mode_v));
    if (!uses_grid) {
        ivec2 stored = unpack_pair(cell.w);
        texel -= unpack_pair(cell.z);
        if (any(greaterThanEqual(uvec2(texel), uvec2(stored)))) return vec4(0);
        if ((origin & rotated_bit) != 0) texel = ivec2(stored.y - 1 - texel.y, texel.x);
    }
    return texelFetch(page, unpack_pair(origin) + texel, 0);
}

// Only colours that are mixed need to be premultiplied.
const bool needs_premultiply = is_filtered || cross_fades;
vec4 premultiply_alpha(vec4 color) { return needs_premultiply ? vec4(color.rgb * color.a, color.a) : color; }

// Premultiplied. A box one texel wide is bilinear filtering; a wider one keeps small sprites from sparkling.
vec4 sample_box_filter(uint origin, vec2 width) {
    // Past 2^22 a float can't tell texels apart, and past 2^31 the loops would never end.
    vec2 center = clamp(texel_position, -4194304, 4194304);
    vec2 min_corner = center - width / 2, max_corner = center + width / 2;
    vec4 sum = vec4(0);
    float area = 0;
    for (int y = int(floor(min_corner.y)); y < max_corner.y; ++y) {
        for (int x = int(floor(min_corner.x)); x < max_corner.x; ++x) {
            vec2 overlap = min(vec2(x, y) + 1, max_corner) - max(vec2(x, y), min_corner);
            // Slivers are only the rasteriser's rounding, and would tinge a sprite that lies on the pixel grid.
            if (min(overlap.x, overlap.y) < 1.0 / 256) continue;
            area += overlap.x * overlap.y;
            sum += overlap.x * overlap.y * premultiply_alpha(fetch_texel(origin, ivec2(x, y)));
        }
    }
    return sum / max(area, 1e-6);
}

vec4 sample_frame(uint origin, vec2 dx, vec2 dy) {
    if (is_filtered) return sample_box_filter(origin, clamp(sqrt(dx * dx + dy * dy), 1, max_filter_width));
    // A pixel's centre on the edge between two texels always takes the same side, as it does on the quad's edge.
    return premultiply_alpha(fetch_texel(origin, ivec2(floor(texel_position + (dx + dy) / 128))));
}

// With straight alpha.
vec4 sample_sprite_color() {
    vec2 dx = dFdx(texel_position), dy = dFdy(texel_position);
    uvec3 selection = per_fragment ? select_grid_frames(cell.xy) : cell.xyz;
    vec4 color = sample_frame(selection.x, dx, dy);
    if (cross_fades) color = mix(color, sample_frame(selection.y, dx, dy), uintBitsToFloat(selection.z));
    if (needs_premultiply) color.rgb /= max(color.a, 1e-6);
    if (tint != 0xffffffffu) color *= srgb_to_linear(unpackUnorm4x8(tint));
    return color;
}

// Shadow bias and percentage-closer filtering. The sprite rasteriser (src/bake/raster) compiles this file as C++, so it
// has float suffixes and no swizzles.
//
// The includer defines `float compare_shadow_depth(vec2 position, float depth)`: the bilinearly filtered fraction of
// the shadow map's texels at `position`, in texels, whose depth is at least `depth`.

struct ShadowLookup {
    vec2 position;     // In texels.
    float depth;
    vec2 depth_slope;  // The receiver's change in depth per texel.
};

// Offsets `position` along the unit `normal`, more where the light grazes the surface, which prevents self-shadowing.
// The offset is in texels, so it suits any scale. `world_to_map` has the rows for x, y and depth. `texel_size` is in
// metres, and `texel_depth` is the same length in units of depth.
ShadowLookup compute_shadow_lookup(mat3x4 world_to_map, float texel_size, float texel_depth, vec3 position, vec3 normal,
                                   vec3 to_light) {
    const float depth_epsilon = 1.0f / (1 << 21);
    float n_l = dot(normal, to_light);
    float offset_texels = 0.5f + 2 * sqrt(max(1 - n_l * n_l, 0.0f));
    vec3 map_normal = vec4(normal * texel_size, 0) * world_to_map;
    vec3 biased = vec4(position, 1) * world_to_map + offset_texels * map_normal;
    ShadowLookup lookup;
    lookup.position = vec2(biased);
    lookup.depth = biased.z - depth_epsilon;
    lookup.depth_slope = vec2(map_normal) * (texel_depth / max(n_l, 0.1f));
    return lookup;
}

// Returns the lit fraction of a square that is 2 * softness + 1 texels wide. Taps are at most a texel apart, so their
// footprints overlap. Their depths follow the receiver's slope towards the light, or a wide filter would self-shadow.
float filter_shadow(ShadowLookup lookup, float softness) {
    float width = 2 * softness;
    int gap_count = int(ceil(width));
    float lit_sum = 0;
    for (int y = 0; y <= gap_count; ++y) {
        for (int x = 0; x <= gap_count; ++x) {
            vec2 offset = (vec2(x, y) - float(gap_count) / 2) * (width / float(max(gap_count, 1)));
            float depth = min(lookup.depth + min(dot(offset, lookup.depth_slope), 0.0f), 1.0f);
            lit_sum += compare_shadow_depth(lookup.position + offset, depth);
        }
    }
    return lit_sum / float((gap_count + 1) * (gap_count + 1));
}

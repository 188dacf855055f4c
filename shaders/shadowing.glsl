// Shadows of the key light, from the frame's cascades. Needs frame.glsl and the specialization constant `variant`.

layout(binding = 1) uniform sampler2DShadow shadow_map;

// Queried once per fragment, outside the filter's loops.
vec2 shadow_map_size;

float compare_shadow_depth(vec2 position, float depth) {
    return textureLod(shadow_map, vec3(position / shadow_map_size, depth), 0);
}

#include "shadow_model.glsl"

// CPU drivers index uniforms slowly, so the most common case is compiled without indexing. An unused cascade has an
// empty tile.
const bool has_single_cascade = (variant >> 29 & 1) != 0;

uint get_cascade_count() {
    return has_single_cascade ? 1 : frame.cascade_count;
}

// In texels. A filter stays inside a tile if its centre is at least this far from the edges.
const float tile_border = 6;

float compute_linear_step(vec2 range, float x) {
    return clamp((x - range.x) / (range.y - range.x), 0, 1);
}

// Returns the weight of `cascade` at the world-space `position`, which projects to `map_position`, in texels.
float compute_cascade_weight(Cascade cascade, vec3 position, vec2 map_position) {
    float depth = dot(position - frame.eye, frame.clip_to_ray[2]);
    vec4 edge_distances = vec4(map_position - cascade.tile.xy, cascade.tile.zw - map_position);
    bool is_inside = all(greaterThan(edge_distances, vec4(tile_border)));
    float weight =
        compute_linear_step(cascade.fade_depths.xy, depth) - compute_linear_step(cascade.fade_depths.zw, depth);
    return is_inside ? weight * (1 - compute_linear_step(frame.shadow_fade_range, depth)) : 0;
}

// Returns the fraction of the key light that reaches the world-space `position` on a surface with the unit `normal`.
float key_visibility(vec3 position, vec3 normal) {
    shadow_map_size = textureSize(shadow_map, 0);
    float shadow = 0;
    for (uint index = 0; index < get_cascade_count(); ++index) {
        Cascade cascade = frame.cascades[index];
        ShadowLookup lookup = compute_shadow_lookup(cascade.world_to_map, cascade.texel_size, cascade.texel_depth,
                                                    position, normal, frame.to_key);
        float weight = compute_cascade_weight(cascade, position, lookup.position);
        if (weight > 0) shadow += weight * (1 - filter_shadow(lookup, frame.softness));
    }
    return 1 - shadow;
}

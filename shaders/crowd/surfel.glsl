// A sample of a crowd before it is lit. Meshes and impostors both leave these, so one shader lights them alike.

#include "material_model.glsl"
#include "octahedral.glsl"

struct Surfel {
    Surface surface;  // Its colour is the sum of albedo and emission.
    float emission_fraction;       // The emissive fraction of that colour. 1 is unlit.
};

Surfel make_surfel(Surface surface, vec3 emission) {
    vec3 total_color = surface.color + emission;
    float emission_fraction = dot(emission, vec3(1)) / max(dot(total_color, vec3(1)), 1e-6);
    surface.color = total_color;
    return Surfel(surface, emission_fraction);
}

// Four numbers from 0 to 1, in so many bits each.
uint pack_bits(vec4 values, uvec4 bits) {
    uvec4 quantized = uvec4(clamp(values, 0, 1) * ((uvec4(1) << bits) - 1) + 0.5);
    return quantized.x | (quantized.y | (quantized.z | quantized.w << bits.z) << bits.y) << bits.x;
}

vec4 unpack_bits(uint word, uvec4 bits) {
    uvec4 max_values = (uvec4(1) << bits) - 1;
    return vec4(uvec4(word) >> uvec4(0, bits.x, bits.x + bits.y, bits.x + bits.y + bits.z) & max_values) / max_values;
}

// Storing the square root distributes the quantisation steps perceptually. An emissive colour may be up to twice as
// bright.
uvec2 pack_surfel(Surfel surfel, uvec4 color_bits, uvec4 geometry_bits) {
    Surface surface = surfel.surface;
    float emission_fraction = unpack_bits(pack_bits(vec4(0, 0, 0, surfel.emission_fraction), color_bits), color_bits).a;
    return uvec2(
        pack_bits(vec4(sqrt(max(surface.color, 0) / (1 + emission_fraction)), emission_fraction), color_bits),
        pack_bits(vec4(encode_octahedral(surface.normal), surface.roughness, surface.metallic), geometry_bits));
}

Surfel unpack_surfel(uvec2 words, uvec4 color_bits, uvec4 geometry_bits) {
    vec4 color_fields = unpack_bits(words.x, color_bits), geometry_fields = unpack_bits(words.y, geometry_bits);
    return Surfel(Surface(color_fields.rgb * color_fields.rgb * (1 + color_fields.a),
                          decode_octahedral(geometry_fields.xy), geometry_fields.w, geometry_fields.z),
                  color_fields.a);
}

// A rasterised surfel has 64 bits.
const uvec4 rasterized_color_bits = uvec4(8), rasterized_geometry_bits = uvec4(11, 11, 6, 4);

uvec2 pack_rasterized_surfel(Surfel surfel) {
    return pack_surfel(surfel, rasterized_color_bits, rasterized_geometry_bits);
}

Surfel unpack_rasterized_surfel(uvec2 words) {
    return unpack_surfel(words, rasterized_color_bits, rasterized_geometry_bits);
}

// A splatted surfel has 44 bits, below 20 bits of depth from 0 to 1. Compared as integers, the nearer surfel is the
// smaller.
const uvec4 splat_color_bits = uvec4(7, 7, 6, 2), splat_geometry_bits = uvec4(8, 8, 4, 2);
const uint depth_shift = 12;
const float max_depth_code = (1 << 32 - depth_shift) - 2;

// The square root gives more precision to near depths.
uint encode_splat_depth(float depth) {
    return uint(sqrt(depth) * max_depth_code + 0.5) << depth_shift;
}

// With a depth of 0.
uvec2 pack_splat_surfel(Surfel surfel) {
    uvec2 words = pack_surfel(surfel, splat_color_bits, splat_geometry_bits);
    return uvec2(words.x | words.y << 22, words.y >> 10);
}

uvec2 add_splat_depth(uvec2 words, float depth) {
    return uvec2(words.x, words.y | encode_splat_depth(depth));
}

Surfel unpack_splat_surfel(uvec2 words) {
    return unpack_surfel(uvec2(words.x, words.x >> 22 | words.y << 10), splat_color_bits, splat_geometry_bits);
}

float decode_splat_depth(uvec2 words) {
    float depth_sqrt = (words.y >> depth_shift) / max_depth_code;
    return depth_sqrt * depth_sqrt;
}

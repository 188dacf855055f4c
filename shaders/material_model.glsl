#ifndef MATERIAL_MODEL_GLSL
#define MATERIAL_MODEL_GLSL

// Evaluates a metallic-roughness material from its factors and its sampled texels. A missing map's texel is white.
// The sprite rasteriser (src/bake/raster) compiles this file as C++, so it has float suffixes and no swizzles.

#include "vectors.glsl"

// The inputs of the BRDF.
struct Surface {
    vec3 color;
    vec3 normal;
    float metallic;
    float roughness;
};

struct MaterialFactors {
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion_strength;
};

// The outputs of a material at one fragment.
struct SurfaceSample {
    Surface surface;
    float occlusion;
    vec3 emission;
};

// Linear, with straight alpha.
KINEO_FUNCTION vec4 evaluate_base_color(vec4 factor, vec4 vertex_color, vec4 texel) {
    return factor * vertex_color * texel;
}

// Perturbs the unit `normal` by a normal map's `texel`, whose x points along +u and whose y points along -v. The mesh's
// `tangent` is used if its w is not 0. Otherwise the tangent frame comes from the differences of position and of the
// map's UV along any two directions in the triangle, such as screen axes or edges.
KINEO_FUNCTION vec3 apply_normal_map(vec3 normal, vec4 tangent, mat2x3 position_deltas, mat2 uv_deltas, vec4 texel,
                                     float normal_scale) {
    vec3 tangent_axis = vec3(tangent);
    vec3 negative_v_axis = vec3(0);
    if (tangent.w == 0) {
        float uv_orientation = sign(uv_deltas[0].x * uv_deltas[1].y - uv_deltas[0].y * uv_deltas[1].x);
        tangent_axis = (position_deltas[0] * uv_deltas[1].y - position_deltas[1] * uv_deltas[0].y) * uv_orientation;
        negative_v_axis = (position_deltas[0] * uv_deltas[1].x - position_deltas[1] * uv_deltas[0].x) * uv_orientation;
    }
    tangent_axis = normalize_or_zero(tangent_axis - normal * dot(normal, tangent_axis));
    vec3 bitangent_axis = cross(normal, tangent_axis);
    bitangent_axis *= sign(tangent.w + dot(bitangent_axis, negative_v_axis));

    vec3 mapped = vec3(texel) * 2.0f - 1.0f;
    return normalize_or_zero((tangent_axis * mapped.x + bitangent_axis * mapped.y) * normal_scale + normal * mapped.z);
}

KINEO_FUNCTION SurfaceSample evaluate_material(MaterialFactors factors, vec3 base_color, vec3 shading_normal,
                                               vec4 metallic_roughness_texel, vec4 occlusion_texel,
                                               vec4 emissive_texel) {
    const float min_roughness = 0.06f;
    SurfaceSample outputs;
    outputs.surface.color = base_color;
    outputs.surface.normal = shading_normal;
    outputs.surface.metallic = clamp(factors.metallic * metallic_roughness_texel.b, 0.0f, 1.0f);
    outputs.surface.roughness = clamp(factors.roughness * metallic_roughness_texel.g, min_roughness, 1.0f);
    outputs.occlusion = mix(1.0f, occlusion_texel.r, factors.occlusion_strength);
    outputs.emission = factors.emissive * vec3(emissive_texel);
    return outputs;
}

#endif

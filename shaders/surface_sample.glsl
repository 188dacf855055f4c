// Samples the material of a mesh at a fragment, before lighting. Needs material.glsl.

#ifdef WITHOUT_DERIVATIVES
// The shader sets these to what a fragment shader would be given.
vec4 position, uv, color, tangent;
vec3 normal;
mat2x3 position_gradients;
bool is_front;
#else
#define get_map_gradients(map) mat2(dFdx(compute_map_uv(map, uv)), dFdy(compute_map_uv(map, uv)))
#define position_gradients mat2x3(dFdx(position.xyz), dFdy(position.xyz))
#define is_front gl_FrontFacing

layout(location = 0) in vec4 position;  // w is negative where the mesh is mirrored.
layout(location = 1) in vec4 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec4 tangent;   // Zero if the mesh has none.
#endif

// -1 on the back of a two-sided surface.
float get_face_sign() {
    return is_front == (position.w >= 0) ? 1 : -1;
}

// Returns the normal of the front face, before the normal map.
vec3 compute_front_normal(vec3 to_eye) {
    return apply_effect_normal(dot(normal, normal) > 1e-12 ? normalize(normal) : to_eye * get_face_sign(), uv.xy);
}

SurfaceSample sample_surface(vec3 base_color, vec3 front_normal) {
    vec3 shading_normal = front_normal;
    if (has_feature(normal_map)) {
        shading_normal = apply_normal_map(front_normal, tangent, position_gradients, get_map_gradients(normal_map),
                                          sample_map(normal_map, normal_texture, uv), material.normal_scale);
    }
    MaterialFactors factors =
        MaterialFactors(material.emissive, material.metallic, material.roughness, material.occlusion_strength);
    return evaluate_material(factors, base_color, shading_normal * get_face_sign(),
                             read_map(metallic_roughness_map, metallic_roughness_texture, uv),
                             read_map(occlusion_map, occlusion_texture, uv),
                             read_map(emissive_map, emissive_texture, uv));
}

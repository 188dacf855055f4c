// What the shaders of effect graphs need besides flipbooks, scrolling and waves.
#ifndef KINEO_GRAPH_GLSL
#define KINEO_GRAPH_GLSL

#ifndef KINEO_FUNCTION
#define KINEO_FUNCTION
#endif

/// A point of a mesh at rest, in the mesh's own space. `position_per_u` and `position_per_v` are the derivatives of the
/// position with respect to u and v. They may be 0 unless the graph displaces vertices by their UVs.
struct KineoPoint {
    vec3 position;
    vec2 uv;
    vec3 normal;
    vec3 position_per_u;
    vec3 position_per_v;
};

struct KineoVertex {
    vec3 position;
    vec3 normal;
};

/// The remainder with the divisor's sign. A GPU may divide by multiplying with a reciprocal, and 41 / 41 then floors to
/// 0: the last line corrects that.
KINEO_FUNCTION float kineo_modulo(float value, float divisor) {
    if (divisor == 0.0f) return 0.0f;
    float remainder_value = value - divisor * floor(value / divisor);
    return abs(remainder_value) >= abs(divisor) ? 0.0f : remainder_value;
}

/// Returns `rest_point` with its tangents projected onto the surface. If it has none, picks two arbitrary ones.
KINEO_FUNCTION KineoPoint kineo_ensure_tangents(KineoPoint rest_point) {
    vec3 area = cross(rest_point.position_per_u, rest_point.position_per_v);
    if (dot(area, area) == 0.0f) {
        rest_point.position_per_u = abs(rest_point.normal.x) < 0.9f ? vec3(1.0f, 0.0f, 0.0f) : vec3(0.0f, 0.0f, 1.0f);
        rest_point.position_per_v = cross(rest_point.position_per_u, rest_point.normal);
    }
    rest_point.position_per_u -= rest_point.normal * dot(rest_point.normal, rest_point.position_per_u);
    rest_point.position_per_v -= rest_point.normal * dot(rest_point.normal, rest_point.position_per_v);
    return rest_point;
}

/// Returns the normal of the surface with the displaced tangents, or the rest normal if those are degenerate.
KINEO_FUNCTION vec3 kineo_compute_displaced_normal(KineoPoint rest_point, vec3 displaced_per_u, vec3 displaced_per_v) {
    vec3 area = cross(displaced_per_u, displaced_per_v);
    float max_component = max(abs(area.x), max(abs(area.y), abs(area.z)));
    float orientation = dot(cross(rest_point.position_per_u, rest_point.position_per_v), rest_point.normal) < 0.0f ? -1.0f : 1.0f;
    return max_component > 1e-30f && max_component < 1e30f ? normalize(area / max_component) * orientation : rest_point.normal;
}

#endif

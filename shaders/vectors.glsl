#ifndef VECTORS_GLSL
#define VECTORS_GLSL

// This file compiles as GLSL and as C++.

#ifndef KINEO_FUNCTION
#define KINEO_FUNCTION
#endif

// Dividing by the largest component first keeps the squared length of tiny and huge vectors in the range of a float.
KINEO_FUNCTION vec3 normalize_or_zero(vec3 v) {
    float max_component = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return max_component > 1e-36f ? normalize(v / max_component) : vec3(0);
}

#endif

#ifndef OCTAHEDRAL_GLSL
#define OCTAHEDRAL_GLSL

// Maps a direction to the unit square, with +Y at the centre and -Y at the corners.
vec2 encode_octahedral(vec3 direction) {
    vec2 coordinates = direction.xz / max(dot(abs(direction), vec3(1)), 1e-20);
    if (direction.y < 0) coordinates = (1 - abs(coordinates.yx)) * (step(0, coordinates) * 2 - 1);
    return coordinates * 0.5 + 0.5;
}

vec3 decode_octahedral(vec2 encoded) {
    vec2 coordinates = encoded * 2 - 1;
    float height = 1 - abs(coordinates.x) - abs(coordinates.y);
    if (height < 0) coordinates = (1 - abs(coordinates.yx)) * (step(0, coordinates) * 2 - 1);
    return normalize(vec3(coordinates.x, height, coordinates.y));
}

#endif

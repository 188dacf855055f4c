// Sine waves over the XZ plane. To sum several, add up their heights and their slopes.
//
// A wave is radians per metre along X and along Z, its phase, and its amplitude. The CPU computes the phase in double
// and wraps it to 2 pi (see kineo::Wave), so it is as precise after a month as at the start.
#ifndef KINEO_WAVE_GLSL
#define KINEO_WAVE_GLSL

#ifndef KINEO_FUNCTION
#define KINEO_FUNCTION
#endif

KINEO_FUNCTION float kineo_wave_angle(vec4 wave, vec2 xz) {
    return dot(vec2(wave.x, wave.y), xz) + wave.z;
}

KINEO_FUNCTION float kineo_wave_height(vec4 wave, vec2 xz) {
    return wave.w * sin(kineo_wave_angle(wave, xz));
}

/// How much the height rises in a metre along X, and along Z.
KINEO_FUNCTION vec2 kineo_wave_slope(vec4 wave, vec2 xz) {
    return vec2(wave.x, wave.y) * (wave.w * cos(kineo_wave_angle(wave, xz)));
}

/// The normal of a level plane that waves have given this slope.
KINEO_FUNCTION vec3 kineo_wave_normal(vec2 slope) {
    return normalize(vec3(-slope.x, 1.0f, -slope.y));
}

#endif

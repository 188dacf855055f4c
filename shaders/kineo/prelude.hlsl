// Include this first, and the .glsl files of this directory compile as HLSL.
#ifndef KINEO_PRELUDE_HLSL
#define KINEO_PRELUDE_HLSL

#define vec2 float2
#define vec3 float3
#define vec4 float4
#define uvec2 uint2
#define fract frac
#define mix lerp

// Without `static`, HLSL makes a uniform of a constant and drops its value.
#define KINEO_CONSTANT static const

#endif

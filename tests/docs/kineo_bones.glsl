// What `kineo bake bones` writes under this name.
#include "bake/texel.glsl"
#include "bake/baked.glsl"
#include "bake/bones.glsl"

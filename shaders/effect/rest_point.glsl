// Follows any pass's vertex shader, whose `main` is renamed `pass_main`, and tells an effect where the vertex lies at
// rest.

#undef main
#include "effect_target.glsl"

layout(location = 5) out vec3 rest_position;
layout(location = 6) out vec3 rest_normal;

void main() {
    pass_main();
    rest_position = get_rest_position(gl_VertexIndex);
    rest_normal = get_rest_normal(gl_VertexIndex);
}

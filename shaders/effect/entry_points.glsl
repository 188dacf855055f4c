// Unlit entry points. This is the vertex shader where KINEO_VERTEX is defined, or where glslang is compiling one, and
// otherwise the fragment shader.
#if defined(KINEO_VERTEX) || defined(GL_VERTEX_SHADER)

layout(std140, binding = KINEO_BINDING + KINEO_TEXTURE_COUNT + 1) uniform KineoView { mat4 kineo_object_to_clip; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec3 normal;

layout(location = 0) out vec3 rest_position;
layout(location = 1) out vec2 rest_uv;
layout(location = 2) out vec3 rest_normal;

void main() {
    KineoVertex vertex = kineo_vertex(KineoPoint(position, uv, normal, vec3(0), vec3(0)));
    gl_Position = kineo_object_to_clip * vec4(vertex.position, 1);
    rest_position = position;
    rest_uv = uv;
    rest_normal = normal;
}

#else

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec2 rest_uv;
layout(location = 2) in vec3 rest_normal;

layout(location = 0) out vec4 colour;

void main() {
    KineoPoint rest_point = KineoPoint(rest_position, rest_uv, normalize(rest_normal), vec3(0), vec3(0));
    colour = kineo_colour(rest_point);
#if KINEO_TESTS_ALPHA
    if (colour.a < kineo_alpha_cutoff(rest_point)) discard;
#endif
}

#endif

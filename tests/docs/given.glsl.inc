#include "kineo/flipbook.glsl"

uniform sampler2D sheet, bones;
uint first_frame, frame_count, columns, rows;
uvec2 start, now;
vec2 uv, uv1, uv2, sheet_size;
vec3 position, normal, tangent;
vec4 leaving, playing;
float fade;

void main() {}

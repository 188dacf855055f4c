// Morphs and skins one mesh instance, a vertex to an invocation, from the SkinBlocks that the CPU's `deform` reads.
// A shader declares the buffer `Palette` before including this, and defines `skin`.

#include "vectors.glsl"

layout(local_size_x = 128) in;

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Floats { float values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Indices { uint values[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Starts { uvec2 values[]; };
layout(buffer_reference, buffer_reference_align = 16) writeonly buffer OutputVectors { vec4 values[]; };

layout(push_constant) uniform Job {
    Starts starts;
    Floats bind;
    Indices bindings;
    Floats weights;
    Indices morphs;
    Floats offsets;
    Palette palette;
    Floats morph_weights;
    OutputVectors positions;  // w is -1 where the vertex is mirrored, and 1 elsewhere.
    OutputVectors normals;
    OutputVectors tangents;
    uint first_vertex;
    uint vertex_count;
    uint bind_rows;
    uint offset_rows;
};

const uint block_size = 16;

float read_lane(Floats rows, uint row) {
    return rows.values[row * block_size + gl_LocalInvocationID.x % block_size];
}

vec3 read_lane_vec3(Floats rows, uint row) {
    return vec3(read_lane(rows, row), read_lane(rows, row + 1), read_lane(rows, row + 2));
}

// By the inverse transpose of the matrix with these rows, made about as large as that matrix.
vec3 transform_normal(mat3 rows, vec3 normal) {
    vec3 x = rows[0], y = rows[1], z = rows[2];
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    float size = sqrt(3 / max(dot(x, x) + dot(y, y) + dot(z, z), 1e-36));
    return normal * cofactors * (dot(x, cofactors[0]) < 0 ? -size : size);
}

struct Vertex {
    vec4 position;
    vec3 normal;
    vec4 tangent;
};

// Takes the vertex to the world by these influence entries. Its directions may be left at any length, and the w of its
// position becomes a number that is negative where it is mirrored.
void skin_vertex(inout Vertex v, uint first, uint end);

void main() {
    uint vertex = first_vertex + gl_GlobalInvocationID.x;
    if (vertex >= vertex_count) return;
    uint block = vertex / block_size;
    uvec2 first = starts.values[block];
    uvec2 end = starts.values[block + 1];
    bool has_tangents = bind_rows > 6;

    uint row = block * bind_rows;
    vec3 position = read_lane_vec3(bind, row);
    vec3 normal = read_lane_vec3(bind, row + 3);
    vec4 tangent = has_tangents ? vec4(read_lane_vec3(bind, row + 6), read_lane(bind, row + 9)) : vec4(0);

    for (uint entry = first.y; entry < end.y; ++entry) {
        float weight = morph_weights.values[morphs.values[entry]];
        if (weight == 0) continue;
        row = entry * offset_rows;
        position += weight * read_lane_vec3(offsets, row);
        normal += weight * read_lane_vec3(offsets, row + 3);
        if (has_tangents) tangent.xyz += weight * read_lane_vec3(offsets, row + 6);
    }

    Vertex v = Vertex(vec4(position, 1), normal, tangent);
    skin_vertex(v, first.x, end.x);
    float handedness = v.position.w < 0 ? -1 : 1;

    positions.values[vertex] = vec4(v.position.xyz, handedness);
    normals.values[vertex] = vec4(normalize_or_zero(v.normal), 0);
    if (has_tangents) tangents.values[vertex] = vec4(normalize_or_zero(v.tangent.xyz), v.tangent.w * handedness);
}

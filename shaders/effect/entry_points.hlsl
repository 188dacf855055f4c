// Unlit entry points: vertex_main and fragment_main.
cbuffer KineoView : register(b9) { float4x4 kineo_object_to_clip; };

struct KineoVaryings {
    float4 clip_position : SV_Position;
    float3 position : TEXCOORD0;
    float2 uv : TEXCOORD1;
    float3 normal : TEXCOORD2;
};

KineoPoint kineo_make_point(float3 position, float2 uv, float3 normal) {
    KineoPoint rest_point = {position, uv, normalize(normal), float3(0, 0, 0), float3(0, 0, 0)};
    return rest_point;
}

KineoVaryings vertex_main(float3 position : POSITION, float2 uv : TEXCOORD0, float3 normal : NORMAL) {
    KineoVertex vertex = kineo_vertex(kineo_make_point(position, uv, normal));
    KineoVaryings result = {mul(kineo_object_to_clip, float4(vertex.position, 1)), position, uv, normal};
    return result;
}

float4 fragment_main(KineoVaryings rest) : SV_Target {
    KineoPoint rest_point = kineo_make_point(rest.position, rest.uv, rest.normal);
    float4 colour = kineo_colour(rest_point);
#if KINEO_TESTS_ALPHA
    if (colour.a < kineo_alpha_cutoff(rest_point)) discard;
#endif
    return colour;
}

// One cascade's part of the ground's soft shadow. PenumbraConstants in src/render/shadows/penumbra_pass.cpp mirrors it.

layout(push_constant) uniform Constants {
    // Both are dotted with a point of the penumbra's texels, and are in those texels. With the shadow map's depth and
    // 1, `to_caster_distance` gives how far a shadow falls; with 1, `to_view_diagonal` gives the view's diagonal where
    // it lands.
    vec4 to_caster_distance;
    vec3 to_view_diagonal;
    float max_view_diagonal;
    ivec4 tile;  // Its first and last texels.
    ivec2 axis;
    float blur_radius;  // As a fraction of the view's diagonal.
};

// Shadows are sized by the view and not by the texel, so that they are the same on both sides of a change of cascade.
float get_view_diagonal() {
    return clamp(dot(to_view_diagonal, vec3(gl_FragCoord.xy, 1)), 1, max_view_diagonal);
}

// Needs frame.glsl and material.glsl.

#include "surface_sample.glsl"
#include "crowd/surfel.glsl"

// Evaluates the material at the current fragment.
Surfel evaluate_mesh_surfel(vec3 base_color, vec3 tint) {
    SurfaceSample outputs = sample_surface(clamp(base_color, 0, 1), compute_front_normal(vec3(0, 1, 0)));
    // A surfel has no bits for occlusion, which affects about half of the light.
    outputs.surface.color *= (1 + outputs.occlusion) / 2;
    Surfel surfel = make_surfel(outputs.surface, outputs.emission);
    if (has_feature(unlit)) {
        surfel.surface.color = base_color;
        surfel.emission_fraction = 1;
    }
    surfel.surface.color *= tint;
    return surfel;
}

// Shading in flat bands. It needs frame.glsl, lighting.glsl and material.glsl.

// A step from 0 to 1 where `x` passes `edge`, about a pixel wide.
float antialiased_step(float edge, float x) {
    return clamp(0.5 + (x - edge) / max(fwidth(x), 1e-5), 0, 1);
}

// The tone of a surface that gets `light`, from 0 in the shade to 1 in the brightest band.
float quantize_light(float light) {
    // The first band starts a little short of the terminator, where cast shadows are ragged.
    const float terminator = 0.12;
    float edge_count = material.bands - 1;
    float level = (light - terminator) / (1 - terminator) * edge_count;
    return clamp((round(level) + antialiased_step(round(level), level)) / edge_count, 0, 1);
}

// `ambient` is what a white diffuse surface would show without the key light.
vec3 compute_toon_lighting(Surface surface, vec3 to_eye, float shadow_factor, vec3 ambient) {
    float light = dot(surface.normal, frame.to_key) * shadow_factor;
    float tone = quantize_light(light);
    float rim = antialiased_step(1 - material.rim_width, 1 - max(dot(surface.normal, to_eye), 1e-3)) *
                min(tone * (material.bands - 1), 1);

    // The highlight is a disc as wide as the specular lobe, and fades out with increasing roughness.
    float alpha = surface.roughness * surface.roughness;
    float highlight =
        antialiased_step(1 - alpha * alpha, dot(surface.normal, normalize(frame.to_key + to_eye * 0.9999)));
    float gloss = max(1 - 2 * surface.roughness, 0);

    vec3 shaded_color =
        surface.color * mix(material.shade_color, vec3(1), tone) + material.rim * rim + highlight * gloss * tone;
    return max(frame.key, ambient) * min(shaded_color, 1);
}

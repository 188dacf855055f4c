// The crowds' target has four samples per pixel, consecutive in a buffer, at the render target's sample positions.

const uint samples_per_pixel = 4;
// Vulkan's standard pattern.
const vec2 sample_positions[samples_per_pixel] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
// In every word of a sample that nothing has covered.
const uint empty_sample = ~0u;
// A splatted texel of shadow is one word, which is this at a depth of 1.
const float shadow_depth_scale = 1u << 31;

uint get_sample_index(uvec2 pixel, uint width, uint sample_number) {
    return (pixel.y * width + pixel.x) * samples_per_pixel + sample_number;
}

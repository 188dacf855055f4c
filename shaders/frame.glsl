// What all of a frame's passes share. FrameUniforms in src/render/frame_uniforms.h mirrors it.

// The shadows over one range of depths from the camera.
struct Cascade {
    mat3x4 world_to_map;  // By rows: x and y in texels of the shadow map, and depth in 0..1.
    vec4 tile;            // The corners of its part of the map.
    vec4 fade_depths;           // The depths from the camera between which it fades in, then out.
    float texel_size;     // In metres.
    float texel_depth;    // The same length, in the map's depth.
};

layout(binding = 0) uniform Frame {
    mat4 world_to_clip;    // The camera's or, in the shadow pass, a cascade's.
    mat3 clip_to_ray;      // Takes (x, y, 1) to the direction in which that point of the image looks.
    vec3 eye;
    float softness;
    vec3 to_key;
    float ground_radius;
    vec3 key;
    float ground_opacity;
    vec3 to_fill;
    float orthographic;    // 0 or 1.
    vec3 to_rim;
    float applies_tone_mapping;      // 0 while probes are baked, or 1.
    vec3 sky;
    vec3 bounce;
    vec4 background;         // Premultiplied.
    vec3 ground_center;
    vec3 ground_color;
    vec2 shadow_fade_range;      // The depths from the camera between which shadows fade out.
    uint cascade_count;
    bool ground_is_shadowed;
    Cascade cascades[8];
} frame;

// The line of sight through a point of the image. In an orthographic view, x and y move it rather than turn it.
vec3 get_ray_origin(vec2 clip) { return frame.eye + frame.clip_to_ray * vec3(clip * frame.orthographic, 0); }
vec3 get_ray_direction(vec2 clip) { return frame.clip_to_ray * vec3(clip * (1 - frame.orthographic), 1); }

// Not of unit length.
vec3 get_vector_to_eye(vec3 position) { return frame.orthographic != 0 ? -frame.clip_to_ray[2] : frame.eye - position; }

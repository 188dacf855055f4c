#include "render/frame_uniforms.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace kineo::render {
namespace {

CascadeUniforms make_cascade_uniforms(const Cascade& cascade) {
    CascadeUniforms uniforms{.world_to_map = cascade.world_to_tile,
                             .tile = Vec4(cascade.offset, cascade.offset + cascade.size),
                             .fade_depths = cascade.fade_depths,
                             .texel_size = cascade.texel_size,
                             .texel_depth = cascade.texel_size / cascade.depth_range};
    uniforms.world_to_map.rows[0].w += uniforms.tile.x;
    uniforms.world_to_map.rows[1].w += uniforms.tile.y;
    return uniforms;
}

void validate_lighting(const Lighting& lighting) {
    if (lighting.softness != std::clamp(lighting.softness, 0.0f, Lighting::max_softness)) {
        throw_error(ErrorCode::invalid_argument, "softness is {}; expected 0 to {}", lighting.softness,
                    Lighting::max_softness);
    }
    if (lighting.shadow_resolution < Lighting::min_shadow_resolution ||
        lighting.shadow_resolution > Lighting::max_shadow_resolution) {
        throw_error(ErrorCode::invalid_argument, "shadow_resolution is {}; expected {} to {}",
                    lighting.shadow_resolution, Lighting::min_shadow_resolution, Lighting::max_shadow_resolution);
    }
    if (!(lighting.shadow_distance.value_or(1) > 0))
        throw_error(ErrorCode::invalid_argument, "shadow_distance is {}; expected more than 0",
                    lighting.shadow_distance.value_or(1));
}

}  // namespace

FrameUniforms make_frame_uniforms(const Scene& scene, float aspect_ratio, std::span<const Cascade> cascades) {
    validate_lighting(scene.lighting);
    const Camera& camera = scene.camera;
    const Vec3 to_key = glm::normalize(scene.lighting.to_key);
    const Ground ground = scene.ground.value_or(Ground{});
    const float half_height = camera.view_height ? *camera.view_height / 2 : std::tan(camera.vertical_fov / 2);
    const auto to_world_direction = [&](float x, float y, float z) { return camera.rotation * Vec3(x, y, z); };
    FrameUniforms uniforms{
        .world_to_clip = camera.get_view_projection_matrix(aspect_ratio),
        .clip_to_ray = glm::mat3x4(glm::mat3(to_world_direction(half_height * aspect_ratio, 0, 0),
                                             to_world_direction(0, -half_height, 0), to_world_direction(0, 0, -1))),
        .eye = camera.position,
        .softness = scene.lighting.softness,
        .to_key = to_key,
        .ground_radius = ground.radius,
        .key = scene.lighting.key,
        .ground_opacity = scene.ground && camera.position.y > ground.center.y ? 1.0f : 0.0f,
        .to_fill = glm::normalize(to_world_direction(0.6f, 0.1f, 0.8f)),
        .orthographic = camera.view_height ? 1.0f : 0.0f,
        .to_rim = glm::normalize(to_world_direction(0.6f, 0.45f, -0.65f)),
        .sky = scene.lighting.sky,
        .bounce = scene.lighting.bounce,
        .background = scene.transparent ? Vec4(0) : Vec4(scene.background, 1),
        .ground_center = ground.center,
        .ground_color = ground.colour,
        .shadow_fade_range = compute_shadow_fade_range(scene),
        .cascade_count = static_cast<uint32_t>(cascades.size()),
        .ground_is_shadowed = ground_receives_shadows(scene) ? 1u : 0u};
    std::ranges::transform(cascades, uniforms.cascades.begin(), make_cascade_uniforms);
    return uniforms;
}

}  // namespace kineo::render

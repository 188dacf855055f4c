#include "render/culling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "render/shadows/cascades.h"
#include "support/error.h"

namespace kineo::render {
namespace {

/// How far a shadow's edge may be filtered, in texels of a cascade that is only as wide as the view.
constexpr float filter_margin_texels = 64;

/// From the space of `MeshProperties::bounds` to the world.
Mat3x4 compute_root_to_world(const GpuModel& model, const Object& object) {
    const std::optional<uint32_t> joint = object.properties.root_bone;
    if (!joint) return object.placement;
    const size_t joint_count = std::min(model.bind_poses.size(), object.matrices.size());
    if (*joint >= joint_count) {
        throw_error(ErrorCode::invalid_argument, "root_bone is {}; expected less than {}, the object's joint count",
                    *joint, joint_count);
    }
    return Mat3x4::from(object.placement.to_mat4() * object.matrices[*joint].to_mat4() *
                        model.bind_poses[*joint].to_mat4());
}

/// Returns whether `box`, swept infinitely along `direction`, is at some point on the inner side of all `planes`.
bool intersects_swept_box(std::span<const Vec4> planes, const Bounds& box, Vec3 direction) {
    float entry_distance = 0;
    float exit_distance = std::numeric_limits<float>::infinity();
    for (const Vec4 plane : planes) {
        const Vec3 plane_normal(plane);
        const Vec3 support_point = glm::mix(box.min, box.max, glm::greaterThan(plane_normal, Vec3(0)));
        const float depth = glm::dot(plane_normal, support_point) + plane.w;
        const float approach_rate = glm::dot(plane_normal, direction);
        if (depth < 0 && approach_rate <= 0) return false;
        if (approach_rate > 0) entry_distance = std::max(entry_distance, -depth / approach_rate);
        if (approach_rate < 0) exit_distance = std::min(exit_distance, -depth / approach_rate);
    }
    return entry_distance <= exit_distance;
}

}  // namespace

Bounds expand_bounds(const Bounds& box, float margin) {
    return box.empty() ? box : Bounds{box.min - margin, box.max + margin};
}

Bounds compute_world_bounds(const GpuModel& model, const Object& object) {
    const MeshProperties& properties = object.properties;
    if (properties.bounds && has_fixed_bounds(object)) {
        return properties.bounds->get_transformed(compute_root_to_world(model, object));
    }
    const Bounds posed_bounds = model.bounds.at(object.matrices, object.morph_weights, properties.skinning);
    return posed_bounds.get_transformed(object.placement);
}

Frustum::Frustum(const Scene& scene, float aspect_ratio)
    : light_direction_(-scene.lighting.to_key), eye_(scene.camera.position) {
    const Camera& camera = scene.camera;
    const float depth_range = std::max(std::abs(camera.nearest), std::abs(camera.farthest));
    radius_ = std::hypot(depth_range, compute_view_diagonal(camera, aspect_ratio, depth_range) / 2);
    const glm::mat4 rows = glm::transpose(camera.get_view_projection_matrix(aspect_ratio));
    // Depths are not taken from the matrix, where the far plane is the small difference of two large rows.
    const Vec3 camera_back = camera.rotation * Vec3(0, 0, 1);
    const auto make_depth_plane = [&](float depth) {
        return Vec4(camera_back, depth - glm::dot(camera_back, camera.position));
    };
    view_planes_ = {rows[3] + rows[0],
                    rows[3] - rows[0],
                    rows[3] + rows[1],
                    rows[3] - rows[1],
                    make_depth_plane(camera.farthest),
                    -make_depth_plane(camera.nearest)};

    // A shadow just outside the view is blurred into it by this fraction of the view's diagonal.
    const float blur_fraction = max_penumbra_radius * scene.lighting.softness +
                                filter_margin_texels / static_cast<float>(scene.lighting.shadow_resolution);
    const Vec4 vertical_extent = rows[3] * (1 + 2 * blur_fraction * std::hypot(aspect_ratio, 1.0f));
    const Vec4 horizontal_extent = rows[3] * (1 + 2 * blur_fraction * std::hypot(aspect_ratio, 1.0f) / aspect_ratio);
    shadow_planes_ = {horizontal_extent + rows[0], horizontal_extent - rows[0], vertical_extent + rows[1],
                      vertical_extent - rows[1], make_depth_plane(compute_shadow_fade_range(scene).y)};
}

VisibilityResult Frustum::test_bounds(const Bounds& box, CastShadows cast_shadows, float margin) const {
    if (box.empty()) return {.is_visible = false, .is_shadow_visible = false};
    const Bounds bounds = expand_bounds(box, std::min(margin, glm::distance(box.centre(), eye_) + radius_));
    return {
        .bounds = bounds,
        .is_visible = cast_shadows != CastShadows::shadows_only && intersects_swept_box(view_planes_, bounds, Vec3(0)),
        .is_shadow_visible =
            cast_shadows != CastShadows::off && intersects_swept_box(shadow_planes_, bounds, light_direction_)};
}

}  // namespace kineo::render

#include "bake/sprites/view.h"

#include <glm/ext/matrix_transform.hpp>

#include "bake/frame_loop.h"
#include "kineo/render/framing.h"
#include "kineo/skeletal/visibility.h"
#include "support/checks.h"

namespace kineo::bake {
namespace {

Vec2 to_vector(render::Size size) {
    return {size.width, size.height};
}

/// The rotation about +Y that takes `forward` to +Z.
double compute_facing_yaw(Vec3 forward) {
    if (!std::isnormal(std::hypot(forward.x, forward.z))) {
        throw_error(ErrorCode::invalid_argument,
                    "forward is ({}, {}, {}); expected a finite direction that is not vertical", forward.x, forward.y,
                    forward.z);
    }
    return std::atan2(0.0 - forward.x, double{forward.z});
}

void check_camera_options(const SpriteOptions& options) {
    if (!(std::abs(options.elevation) <= glm::radians(90.0f)))
        throw_error(ErrorCode::invalid_argument, "elevation is {:g} degrees; expected -90 to 90",
                    glm::degrees(options.elevation));
    const float angle = options.field_of_view.value_or(1);
    const bool is_in_range =
        angle >= glm::radians(1.0f) && angle <= glm::radians(SpriteOptions::max_field_of_view_degrees);
    if (!is_in_range) {
        throw_error(ErrorCode::invalid_argument, "field_of_view is {:g} degrees; expected 1 to {:g}",
                    glm::degrees(angle), SpriteOptions::max_field_of_view_degrees);
    }
    if (!(options.pixels_per_metre.value_or(1) > 0))
        throw_error(ErrorCode::invalid_argument, "pixels_per_metre is {}; expected a number above 0",
                    options.pixels_per_metre.value_or(1));
}

/// The part of `compute_view_bounds` for the pose of `deformer` in one direction.
Bounds bound_visible_vertices(const MeshDeformer& deformer, const Mat3x4& to_camera, Vec2 slopes) {
    Bounds box;
    for (const BakedMesh& baked_mesh : deformer.get_meshes()) {
        if (!deformer.is_mesh_visible(baked_mesh)) continue;
        for (const Vec3& vertex :
             std::span(deformer.get_positions()).subspan(baked_mesh.first_vertex, baked_mesh.mesh.vertex_count)) {
            const Vec3 view_position = to_camera.transform_point(vertex);
            const Vec3 margin(slopes * view_position.z, 0);
            box.add({view_position - margin, view_position + margin});
        }
    }
    return box;
}

/// Returns the box, in the camera's axes, that contains the foot and all frames. In perspective, each point is padded
/// by `slopes` for each metre that it is in front of the foot.
Bounds compute_view_bounds(const Character& character, const Plan& plan, const SpriteView& view, Vec2 slopes,
                           const ProgressCallback& on_progress) {
    const glm::mat4 to_camera = glm::mat4_cast(glm::conjugate(view.camera.rotation));
    std::vector<Bounds> frame_bounds(plan.get_frame_count());
    const auto measure_frame = [&](const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer) {
        deformer.deform_pose(clip, frame);
        Bounds view_bounds;
        for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
            const Mat3x4 model_to_view = Mat3x4::from(to_camera * view.get_model_matrix(direction).to_mat4());
            view_bounds.add(bound_visible_vertices(deformer, model_to_view, slopes));
        }
        frame_bounds[clip.first_frame + frame] = view_bounds;
    };
    for_each_frame(plan, MeshDeformer(character, plan.effect), "measuring frame", on_progress, measure_frame);
    Bounds total_bounds{Vec3(0), Vec3(0)};
    for (const Bounds& view_bounds : frame_bounds) total_bounds.add(view_bounds);
    return total_bounds;
}

/// Requires the scale and the pivot of `view`. `min_z` and `max_z` bound the distance in front of the foot.
void position_camera(std::optional<float> field_of_view, float min_z, float max_z, SpriteView& view) {
    const Vec2 frame_size = to_vector(view.size);
    const Vec2 lateral_offset = (frame_size / 2.0f - view.pivot) * Vec2(1, -1) / view.pixels_per_metre;
    const float height = frame_size.y / view.pixels_per_metre;
    const float depth_margin = height / 16;
    const float distance = field_of_view ? height / 2 / std::tan(*field_of_view / 2) : max_z + 2 * depth_margin;

    render::Camera& camera = view.camera;
    camera.position = camera.rotation * Vec3(lateral_offset, distance);
    camera.nearest = std::max(distance - max_z - depth_margin, depth_margin / 16);
    camera.farthest = distance - min_z + depth_margin;
    camera.vertical_fov = field_of_view.value_or(camera.vertical_fov);
    if (!field_of_view) camera.view_height = height;
}

void fit_camera(const Character& character, const Plan& plan, const SpriteOptions& options,
                const ProgressCallback& on_progress, SpriteView& view) {
    check_camera_options(options);
    view.camera.rotation = glm::angleAxis(-options.elevation, Vec3(1, 0, 0));
    const Vec2 frame_size = to_vector(view.size);
    const Vec2 usable_size = frame_size - (options.pixel_art && options.pixel_art->outline ? 2.0f : 0.0f);
    const Vec2 slopes = usable_size / frame_size.y * std::tan(options.field_of_view.value_or(0) / 2);
    const Bounds view_bounds = compute_view_bounds(character, plan, view, slopes, on_progress);

    // One pixel is reserved for moving the pivot to a pixel's corner.
    const Vec2 axis_scales = (usable_size - 1.0f) / Vec2(view_bounds.max - view_bounds.min);
    const float max_pixels_per_metre = std::min(axis_scales.x, axis_scales.y);
    if (!std::isnormal(max_pixels_per_metre))
        throw_error("the model is too small or too large to draw: the frames span {:g} m", view_bounds.size());
    view.pixels_per_metre = options.pixels_per_metre.value_or(max_pixels_per_metre);
    if (view.pixels_per_metre > max_pixels_per_metre) {
        throw_error(ErrorCode::invalid_argument,
                    "pixels_per_metre is {}, which would crop the character in {}x{} frames; expected at most {}",
                    view.pixels_per_metre, view.size.width, view.size.height, max_pixels_per_metre);
    }
    view.pivot = glm::round(frame_size / 2.0f - Vec2(view_bounds.centre()) * Vec2(1, -1) * view.pixels_per_metre);
    position_camera(options.field_of_view, view_bounds.min.z, view_bounds.max.z, view);
}

/// In pixels from the top left.
Vec2 project_to_pixel(const SpriteView& view, Vec3 world_position) {
    const Vec4 clip = view.camera.get_view_projection_matrix(view.size.get_aspect_ratio()) * Vec4(world_position, 1);
    return (Vec2(clip) / clip.w + 1.0f) / 2.0f * to_vector(view.size);
}

void use_explicit_camera(const render::Camera& camera, SpriteView& view) {
    view.camera = camera;
    view.pivot = project_to_pixel(view, Vec3(0));
    view.pixels_per_metre = project_to_pixel(view, camera.rotation * Vec3(1, 0, 0)).x - view.pivot.x;
    if (!(view.pixels_per_metre > 0) || !is_finite_and_bounded(view.pivot))
        throw_error(ErrorCode::invalid_argument,
                    "camera does not face the origin; expected the foot to be in front of the camera");
}

}  // namespace

// Uses only the rest pose, so that bakes of different clips agree.
Vec3 find_foot(const Character& character) {
    // The horizontal distance from the origin, relative to its size, within which a model counts as centered.
    constexpr float max_relative_offset = 0.1f;
    Bounds rest;
    for (const Vec3& position : compute_visible_positions(character, character.skeleton.get_rest_pose()))
        rest.add(position);
    if (rest.empty()) rest = compute_rest_bounds(character);
    const Vec3 nearest_point = glm::clamp(Vec3(0), rest.min, rest.max);
    const bool is_grounded = render::is_grounded_at_origin(rest.min.y, rest.size());
    const bool is_centered = std::hypot(nearest_point.x, nearest_point.z) < max_relative_offset * rest.size();
    return {is_centered ? 0 : rest.centre().x, is_grounded ? 0 : rest.min.y, is_centered ? 0 : rest.centre().z};
}

Mat3x4 SpriteView::get_model_matrix(size_t direction) const {
    return Mat3x4::from(glm::translate(glm::rotate(glm::mat4(1), yaws[direction], Vec3(0, 1, 0)), -foot));
}

Vec3 SpriteView::project_point(size_t direction, Vec3 point) const {
    const Vec3 world_position = get_model_matrix(direction).transform_point(point);
    return {project_to_pixel(*this, world_position) - pivot, glm::dot(world_position, camera.rotation * Vec3(0, 0, 1))};
}

RootMotion SpriteView::get_root_motion(size_t direction, const PlannedClip& clip, uint32_t step) const {
    const RootMotion motion = clip.get_root_motion(step);
    return {get_model_matrix(direction).transform_direction(motion.to_matrix().transform_point(foot) - foot),
            motion.yaw};
}

SpriteView choose_view(const Character& character, const Plan& plan, const SpriteOptions& options,
                       const ProgressCallback& on_progress) {
    SpriteView view{.size = options.size, .foot = options.foot ? *options.foot : find_foot(character)};
    check_number(view.foot, "foot", ErrorCode::invalid_argument);
    check_number(options.yaw_offset, "yaw_offset", ErrorCode::invalid_argument);
    const double first_yaw =
        options.yaw_offset + compute_facing_yaw(options.forward ? *options.forward : find_forward(character));
    for (uint32_t direction = 0; direction < options.directions; ++direction) {
        view.yaws.push_back(static_cast<float>(first_yaw + glm::two_pi<double>() * direction / options.directions));
    }
    if (options.camera) {
        use_explicit_camera(*options.camera, view);
    } else {
        fit_camera(character, plan, options, on_progress, view);
    }
    return view;
}

}  // namespace kineo::bake

#include "scene/playback/environment.h"

#include <algorithm>

#include "kineo/render/framing.h"

namespace kineo::scene {
namespace {

/// Whether `object` is two-dimensional, and so is best viewed from the front with an orthographic camera.
bool is_flat(const SceneObject& object) {
    if (const auto* plane = std::get_if<PlaneObject>(&object.content)) return plane->facing == render::Facing::front;
    const auto* sprite = std::get_if<SpriteObject>(&object.content);
    return sprite != nullptr && !sprite->style.billboard;
}

render::Camera make_front_camera(const Bounds& total_bounds, float aspect) {
    const Vec3 extent = total_bounds.max - total_bounds.min;
    return {.position = total_bounds.centre(), .view_height = std::max({extent.y, extent.x / aspect, 1e-6f})};
}

/// Sets the near and far planes so that nothing in front of `camera` is clipped. An orthographic near plane may be
/// behind the camera.
void fit_depth_range(const Bounds& total_bounds, render::Camera& camera) {
    Bounds view_bounds;
    for (int corner = 0; corner < 8; ++corner) {
        view_bounds.add(glm::conjugate(camera.rotation) * (total_bounds.get_corner(corner) - camera.position));
    }
    const float margin = total_bounds.size() / 4;
    camera.nearest = -view_bounds.max.z - margin;
    camera.farthest = -view_bounds.min.z + margin;
    if (camera.view_height) return;
    camera.farthest = std::max(camera.farthest, margin);
    // Shadow resolution is highest at about twice the near distance.
    camera.nearest = std::max(std::min(camera.nearest, -view_bounds.max.z / 2), camera.farthest / 4096);
}

render::Scene make_framed_scene(std::span<const Bounds> boxes, Quat rotation, float aspect) {
    render::CameraFramer framer(rotation, aspect);
    framer.add_pose(render::get_box_corners(boxes));
    return framer.make_scene();
}

render::Ground make_ground(const GroundOptions& options, const render::Ground& fitted_ground) {
    return {.center = {fitted_ground.center.x, options.height.value_or(fitted_ground.center.y), fitted_ground.center.z},
            .radius = options.radius.value_or(fitted_ground.radius),
            .colour = options.colour};
}

}  // namespace

render::Scene build_environment(const SceneFile& file, std::span<const Bounds> bounds, float aspect) {
    Bounds total_bounds;
    for (const Bounds& box : bounds) total_bounds.add(box);
    const bool is_flat_scene = std::ranges::all_of(file.objects, is_flat);
    const Quat rotation = file.camera ? file.camera->rotation : render::get_three_quarter_rotation();

    render::Scene scene = make_framed_scene(bounds, rotation, aspect);
    if (total_bounds.size() > 0) {
        scene.camera = file.camera.value_or(is_flat_scene ? make_front_camera(total_bounds, aspect) : scene.camera);
        fit_depth_range(total_bounds, scene.camera);
    }
    const Vec3 to_key = file.to_key.value_or(scene.lighting.to_key);
    scene.lighting = file.lighting;
    scene.lighting.to_key = to_key;
    scene.background = file.background.value_or(Vec3(0));
    scene.transparent = !file.background;
    scene.anti_aliased = !is_flat_scene || !scene.camera.view_height;
    scene.ground =
        file.ground ? std::optional(make_ground(*file.ground, scene.ground.value_or(render::Ground()))) : std::nullopt;
    return scene;
}

}  // namespace kineo::scene

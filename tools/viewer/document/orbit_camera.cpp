#include "orbit_camera.h"

#include <algorithm>

#include "kineo/render/framing.h"

namespace kineo::viewer {

OrbitCamera::OrbitCamera(const render::Camera& camera, const Bounds& subject_bounds) : camera_(camera) {
    if (subject_bounds.size() == 0) return;
    subject_size_ = subject_bounds.size();
    const float forward_distance =
        glm::dot(subject_bounds.centre() - camera.position, camera.rotation * Vec3(0, 0, -1));
    distance_ = camera.view_height ? forward_distance : std::max(forward_distance, subject_size_ / 20);
}

float OrbitCamera::compute_view_height() const {
    return camera_.view_height.value_or(2 * distance_ * std::tan(camera_.vertical_fov / 2));
}

void OrbitCamera::rotate(Vec2 drag) {
    constexpr float radians_per_view_height = 4;
    constexpr float max_pitch = glm::radians(89.0f);
    const Vec3 pivot = get_target();
    const float pitch = std::asin(std::clamp((camera_.rotation * Vec3(0, 0, -1)).y, -1.0f, 1.0f));
    const float pitch_delta = std::clamp(pitch - drag.y * radians_per_view_height, -max_pitch, max_pitch) - pitch;
    camera_.rotation = glm::normalize(glm::angleAxis(-drag.x * radians_per_view_height, Vec3(0, 1, 0)) *
                                      camera_.rotation * glm::angleAxis(pitch_delta, Vec3(1, 0, 0)));
    translate(pivot - get_target());
}

void OrbitCamera::pan(Vec2 drag) {
    translate(camera_.rotation * Vec3(-drag.x, drag.y, 0) * compute_view_height());
}

void OrbitCamera::zoom(float factor, Vec2 anchor) {
    constexpr float max_zoom_ratio = 500;
    factor = std::clamp(factor, std::min(subject_size_ / max_zoom_ratio / compute_view_height(), 1.0f),
                        std::max(subject_size_ * max_zoom_ratio / compute_view_height(), 1.0f));
    pan(anchor * (factor - 1));
    if (camera_.view_height) {
        *camera_.view_height *= factor;
        return;
    }
    const Vec3 pivot = get_target();
    distance_ *= factor;
    translate(pivot - get_target());
}

void OrbitCamera::scale_field_of_view(float factor) {
    camera_.vertical_fov = 2 * std::atan(factor * std::tan(camera_.vertical_fov / 2));
    if (camera_.view_height) *camera_.view_height *= factor;
}

void OrbitCamera::fit_points(std::span<const Vec3> points, float aspect) {
    Bounds box;
    Bounds view_bounds;
    for (const Vec3 point : points) {
        box.add(point);
        view_bounds.add(glm::conjugate(camera_.rotation) * point);
    }
    if (box.size() == 0) return;
    if (camera_.view_height) {
        constexpr float margin = 1.2f;
        const Vec3 extent = view_bounds.max - view_bounds.min;
        camera_.position = camera_.rotation * view_bounds.centre();
        camera_.view_height = margin * std::max({extent.y, extent.x / aspect, box.size() / 100});
    } else {
        render::CameraFramer framer(camera_.rotation, aspect);
        framer.add_pose(points);
        camera_ = framer.make_scene().camera;
    }
    *this = OrbitCamera(camera_, box);
}

}  // namespace kineo::viewer

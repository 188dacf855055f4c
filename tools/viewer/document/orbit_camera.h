#pragma once

#include <span>

#include "kineo/core/math.h"
#include "kineo/render/scene.h"

namespace kineo::viewer {

/// A camera that rotates about a target point in front of it.
class OrbitCamera {
public:
    OrbitCamera() = default;
    /// The target is the point on the view axis of `camera` that is nearest to the center of `subject_bounds`.
    OrbitCamera(const render::Camera& camera, const Bounds& subject_bounds);

    const render::Camera& get_camera() const { return camera_; }

    /// `drag` and `anchor` are in viewport heights, with +X right and +Y down.
    void rotate(Vec2 drag);
    void pan(Vec2 drag);
    /// A `factor` above 1 zooms out. The point at `anchor`, relative to the viewport's center, does not move.
    void zoom(float factor, Vec2 anchor);
    void translate(Vec3 offset) { camera_.position += offset; }
    /// Multiplies the visible width and height by `factor`, without moving the camera.
    void scale_field_of_view(float factor);
    /// Translates the camera so that `points` fill a viewport whose width over height is `aspect`.
    void fit_points(std::span<const Vec3> points, float aspect);

private:
    Vec3 get_target() const { return camera_.position + camera_.rotation * Vec3(0, 0, -distance_); }
    /// Returns the visible height at the target, in metres.
    float compute_view_height() const;

    render::Camera camera_;
    float distance_ = 1;
    /// The subject's size, which limits zooming.
    float subject_size_ = 1;
};

}  // namespace kineo::viewer

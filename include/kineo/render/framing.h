#pragma once

#include <cmath>
#include <span>

#include "kineo/render/scene.h"
#include "kineo/skeletal/character.h"

namespace kineo::render {

/// Returns the camera rotation of a three-quarter view, which shows a model's front, one side and part of its top.
Quat get_three_quarter_rotation();

/// Returns a camera rotation for `character`: three-quarter, or along the normal if the model is planar. `positions`
/// holds the vertices, deformed by `matrices`, of each mesh instance that is visible with `morph_weights`, in order.
Quat choose_view_rotation(const Character& character, std::span<const Mat3x4> matrices,
                          std::span<const float> morph_weights, std::span<const Vec3> positions);

/// Returns whether a model appears to stand on y = 0. `min_height` is its lowest y and `size` its diagonal, in metres.
bool is_grounded_at_origin(float min_height, float size);

/// Returns the eight corners of each of `boxes` that is not empty.
std::vector<Vec3> get_box_corners(std::span<const Bounds> boxes);

/// Finds the nearest camera position, for a fixed rotation, from which all added poses are in view.
class CameraFramer {
public:
    /// `rotation` is the camera's rotation, and `aspect_ratio` is the image's width divided by its height.
    CameraFramer(Quat rotation, float aspect_ratio);

    /// Adds the world-space points `pose` to those that must be in view.
    void add_pose(std::span<const Vec3> pose);
    /// Returns a scene with a camera, lighting and ground that are fitted to the added poses, and no objects. Returns a
    /// default scene if the poses have no extent.
    Scene make_scene() const;

private:
    Camera fit_camera(float size) const;

    Quat rotation_;
    /// The tangents of half the horizontal and vertical fields of view.
    Vec2 half_fov_tangents_;
    /// The box of all poses, in the camera's axes.
    Bounds view_bounds_;
    /// Where the frustum's side planes cross z = 0 in the camera's axes, when they touch the poses.
    Vec2 min_intercepts_{INFINITY};
    Vec2 max_intercepts_{-INFINITY};
    Bounds bounds_;
    /// The diagonal of the largest single pose, which excludes root motion.
    float max_pose_size_ = 0;
};

}  // namespace kineo::render

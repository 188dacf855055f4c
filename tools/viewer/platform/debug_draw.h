#pragma once

#include "kineo/render/scene.h"
#include "widgets.h"

namespace kineo::viewer {

/// Draws world-space lines and points over the viewport, without a depth test.
class DebugDraw {
public:
    DebugDraw(const render::Camera& camera, const ScreenRect& viewport)
        : view_projection_(camera.get_view_projection_matrix(viewport.get_size().x / viewport.get_size().y)),
          viewport_(viewport) {}

    /// Returns the window position of `point`, or nothing if `point` is behind the camera.
    std::optional<Vec2> project_point(Vec3 point) const;
    void draw_line(Vec3 from, Vec3 to, ImU32 color) const;
    void draw_point(Vec3 point, float radius, ImU32 color) const;
    void draw_box(const Bounds& box, ImU32 color) const;

private:
    Vec2 clip_to_screen(Vec4 clip) const;

    glm::mat4 view_projection_;
    ScreenRect viewport_;
};

}  // namespace kineo::viewer

#pragma once

#include <array>

#include "kineo/render/scene.h"
#include "render/gpu_model.h"

namespace kineo::render {

/// Whether `object` is culled by its `MeshProperties::bounds`, instead of a box that follows its pose.
inline bool has_fixed_bounds(const Object& object) {
    return object.properties.bounds && !object.properties.update_when_offscreen;
}

/// An empty box stays empty.
Bounds expand_bounds(const Bounds& box, float margin);

/// The box in the world that the object is culled by, before any effect moves its vertices.
/// Throws if its root bone is not one of the model's.
Bounds compute_world_bounds(const GpuModel& model, const Object& object);

/// The result of culling one box.
struct VisibilityResult {
    /// In world space.
    Bounds bounds;
    bool is_visible = true;
    bool is_shadow_visible = true;
};

/// The frustum of a scene's camera. Its tests are conservative.
class Frustum {
public:
    Frustum(const Scene& scene, float aspect_ratio);

    /// Tests `box` expanded by `margin` metres. An infinite `margin` is clamped to one that covers the entire view, so
    /// that shadow maps can be fitted to the result.
    VisibilityResult test_bounds(const Bounds& box, CastShadows cast_shadows, float margin = 0) const;

private:
    /// Planes that are positive inside: of the view, and of the region where a shadow is visible.
    std::array<Vec4, 6> view_planes_{};
    std::array<Vec4, 5> shadow_planes_{};
    Vec3 light_direction_;
    /// The bounding sphere of the view.
    Vec3 eye_;
    float radius_ = 0;
};

}  // namespace kineo::render

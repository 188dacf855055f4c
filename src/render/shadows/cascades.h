#pragma once

#include <vector>

#include "kineo/render/scene.h"

namespace kineo::render {

inline constexpr size_t max_cascade_count = 8;
/// The width of a texel of the ground's soft shadow, in texels of the shadow map. Tiles are multiples of it.
inline constexpr uint32_t penumbra_downscale = 8;
/// The maximum blur radius of the ground's shadow at a softness of 1, as a fraction of the view's diagonal.
inline constexpr float max_penumbra_radius = 0.04f;

/// The shadows over one range of depths from the camera: a view from the key light, with a tile of the shadow map.
struct Cascade {
    /// x and y in texels from the tile's corner; z from 0 to 1, away from the light.
    Mat3x4 world_to_tile;
    /// The tile's rectangle in the shadow atlas, in texels.
    glm::uvec2 offset{0}, size{0};
    /// The width of a texel and the length of z's range, in metres.
    float texel_size = 0;
    float depth_range = 0;
    /// The depths from the camera between which it fades in, and those between which it fades out.
    Vec4 fade_depths{0};

    /// Returns the cascade's projection, with the conventions of `Camera::get_view_projection_matrix`.
    glm::mat4 get_view_projection_matrix() const;
    /// Whether something in this box of the world may cast a shadow that the cascade shows.
    bool intersects_box(const Bounds& box) const;
};

/// Returns the rotation to light space, where x and y are the shadow map's axes and z points away from the light.
/// `to_key` is the unit vector towards the light.
Mat3x4 compute_world_to_light(Vec3 to_key);

/// Returns the smallest cascade that contains the light-space `box`. Its edges lie on a grid of `alignment` texels that
/// is fixed in the world. `texel_size` is in metres. The sprite rasteriser fits its shadow map with this too.
Cascade fit_cascade(const Mat3x4& world_to_light, const Bounds& box, float texel_size, uint32_t alignment);

/// Returns the cascades, from near to far, in which a shadow of one of `casters` may be visible on one of `receivers`
/// or on the scene's ground. Their tiles do not overlap.
///
/// The texel size depends only on the camera's projection, and the texel grid is fixed in the world. The positions of
/// the camera and the boxes only select which texels are drawn, so motion does not make shadows shimmer.
std::vector<Cascade> fit_cascades(const Scene& scene, float aspect_ratio, std::span<const Bounds> casters,
                                  std::span<const Bounds> receivers);

/// The diagonal of the view, in metres, at a depth from the camera.
float compute_view_diagonal(const Camera& camera, float aspect_ratio, float depth);
/// The depths from the camera between which shadows fade out.
Vec2 compute_shadow_fade_range(const Scene& scene);
/// Whether the scene has a ground that both the camera and the key light are above.
bool ground_receives_shadows(const Scene& scene);

}  // namespace kineo::render

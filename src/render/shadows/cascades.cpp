#include "render/shadows/cascades.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace kineo::render {
namespace {

/// How far shaders/shadowing.glsl may read from a point, in texels.
constexpr float filter_margin = 16;
/// The fraction of a slice over which it fades into the next.
constexpr float crossfade_fraction = 0.15f;
/// The fraction of the shadow distance over which shadows fade out.
constexpr float distance_fade_fraction = 0.2f;
/// Tiles are laid in rows of at most this many texels.
constexpr uint32_t max_atlas_width = 16368;

/// A range of depths from the camera.
struct ViewSlice {
    /// As `Cascade::fade_depths`.
    Vec4 fade_depths{0};
    float texel_size = 0;
};

Bounds intersect_bounds(const Bounds& a, const Bounds& b) {
    const Bounds intersection{glm::max(a.min, b.min), glm::min(a.max, b.max)};
    return glm::all(glm::lessThanEqual(intersection.min, intersection.max)) ? intersection : Bounds();
}

/// Returns the diameter of the frustum slice's bounding sphere, which is independent of the camera's rotation.
float compute_bounding_sphere_diameter(const Camera& camera, float aspect_ratio, float near_depth, float far_depth) {
    const float near_radius = compute_view_diagonal(camera, aspect_ratio, near_depth) / 2;
    const float far_radius = compute_view_diagonal(camera, aspect_ratio, far_depth) / 2;
    const float length = far_depth - near_depth;
    const float center_to_far_plane =
        length / 2 - (far_radius - near_radius) * (far_radius + near_radius) / (2 * length);
    return 2 * std::hypot(far_radius, std::max(center_to_far_plane, 0.0f));
}

/// Where the slices begin and end. They are rounded to a few values, because cameras often refit their two distances.
std::array<float, max_cascade_count + 1> compute_split_depths(const Camera& camera, float aspect_ratio,
                                                              float shadow_distance) {
    std::array<float, max_cascade_count + 1> splits{};
    if (camera.view_height) {
        const float min_length = 2 * compute_view_diagonal(camera, aspect_ratio, 0);
        const float required_scale = (shadow_distance - camera.nearest) / (min_length * (max_cascade_count - 1));
        const float length = min_length * std::exp2(std::ceil(std::log2(std::max(required_scale, 1.0f))));
        for (size_t index = 0; index < splits.size(); ++index) {
            splits[index] = camera.nearest + length * static_cast<float>(index);
        }
        return splits;
    }
    // The first slice is the longest relative to its depth, so that it contains a subject that fills the image.
    splits[0] = std::exp2(std::ceil(4 * std::log2(camera.nearest)) / 4);
    splits[1] = 4 * splits[0];
    const float ratio =
        std::max(std::ceil(2 * std::pow(shadow_distance / splits[1], 1.0f / (max_cascade_count - 1))) / 2, 3.0f);
    for (size_t index = 2; index < splits.size(); ++index) splits[index] = splits[index - 1] * ratio;
    return splits;
}

std::vector<ViewSlice> compute_view_slices(const Camera& camera, float aspect_ratio, float shadow_distance,
                                           uint32_t resolution) {
    const auto splits = compute_split_depths(camera, aspect_ratio, shadow_distance);
    // The ground is visible in front of the near plane.
    const float start = camera.view_height ? splits[0] - (splits[1] - splits[0]) / 4 : 0;
    Vec2 fade_in(start, std::lerp(start, camera.nearest, crossfade_fraction));
    std::vector<ViewSlice> slices;
    for (size_t index = 0; index < max_cascade_count && fade_in.x < shadow_distance; ++index) {
        const float end = splits[index + 1];
        const Vec2 fade_out(std::lerp(end, splits[index], crossfade_fraction), end);
        const float diameter =
            compute_bounding_sphere_diameter(camera, aspect_ratio, index == 0 ? splits[0] : fade_in.x, end);
        slices.push_back({.fade_depths = {fade_in, fade_out}, .texel_size = diameter / static_cast<float>(resolution)});
        fade_in = fade_out;
    }
    return slices;
}

/// Returns the bounds of the shadow of `box` on the ground plane.
Bounds project_onto_ground(const Bounds& box, float ground_height, Vec3 to_key) {
    Bounds projected;
    for (int index = 0; index < 8 && box.max.y >= ground_height; ++index) {
        const Vec3 corner = box.get_corner(index);
        const Vec3 ground_point = corner - to_key * (std::max(corner.y - ground_height, 0.0f) / to_key.y);
        projected.add(Vec3(ground_point.x, ground_height, ground_point.z));
    }
    return projected;
}

/// Crops each slice's view from the light to where casters and receivers overlap.
class CascadeFitter {
public:
    CascadeFitter(const Scene& scene, float aspect_ratio, std::span<const Bounds> casters,
                  std::span<const Bounds> receivers)
        : scene_(&scene),
          aspect_(aspect_ratio),
          world_to_light_(compute_world_to_light(glm::normalize(scene.lighting.to_key))),
          receivers_(receivers.begin(), receivers.end()) {
        for (const Bounds& box : casters) {
            if (!std::isnormal(box.size())) continue;
            casters_.push_back(box.get_transformed(world_to_light_));
            if (!ground_receives_shadows(scene)) continue;
            receivers_.push_back(project_onto_ground(box, scene.ground->center.y, scene.lighting.to_key));
        }
    }

    std::optional<Cascade> fit_slice(const ViewSlice& slice, float shadow_distance) const {
        const float farthest = std::min(slice.fade_depths.w, shadow_distance);
        const Vec3 margin(Vec2(compute_filter_margin(slice)), 0);
        Bounds receiver_bounds = compute_visible_receiver_bounds(slice.fade_depths.x, farthest);
        receiver_bounds = {receiver_bounds.min - margin, receiver_bounds.max + margin};
        receiver_bounds.min.z = -INFINITY;
        Bounds caster_bounds;
        for (const Bounds& box : casters_)
            caster_bounds.add(intersect_bounds({box.min - margin, box.max + margin}, receiver_bounds));
        if (!std::isnormal(caster_bounds.size()) || !std::isnormal(slice.texel_size)) return std::nullopt;

        Cascade cascade = fit_cascade(world_to_light_, caster_bounds, slice.texel_size, penumbra_downscale);
        cascade.fade_depths = slice.fade_depths;
        return cascade;
    }

private:
    /// How far from a point, in metres, a caster's edge can still darken it.
    float compute_filter_margin(const ViewSlice& slice) const {
        const float blur_radius = max_penumbra_radius * scene_->lighting.softness *
                                  compute_view_diagonal(scene_->camera, aspect_, slice.fade_depths.w);
        return filter_margin * slice.texel_size + (ground_receives_shadows(*scene_) ? blur_radius : 0);
    }

    /// Returns the light-space bounds of the receivers that are visible between the two view depths.
    Bounds compute_visible_receiver_bounds(float near_depth, float far_depth) const {
        const Camera& camera = scene_->camera;
        const Mat3x4 world_to_view = Mat3x4::from(camera.get_view_matrix());
        Bounds view_space_bounds, world_bounds, light_space_bounds;
        for (int index = 0; index < 8; ++index) {
            const float depth = index < 4 ? near_depth : far_depth;
            const Vec2 corner_offset = Vec2(index & 1, index >> 1 & 1) - 0.5f;
            const Vec2 view_extent = glm::normalize(Vec2(aspect_, 1)) * compute_view_diagonal(camera, aspect_, depth);
            const Vec3 corner(corner_offset * view_extent, -depth);
            view_space_bounds.add(corner);
            world_bounds.add(camera.position + camera.rotation * corner);
            light_space_bounds.add(world_to_light_.transform_point(camera.position + camera.rotation * corner));
        }
        Bounds visible_bounds;
        for (const Bounds& box : receivers_) {
            const Bounds clipped = intersect_bounds(box, world_bounds);
            if (!intersect_bounds(clipped.get_transformed(world_to_view), view_space_bounds).empty())
                visible_bounds.add(clipped.get_transformed(world_to_light_));
        }
        return intersect_bounds(visible_bounds, light_space_bounds);
    }

    const Scene* scene_;
    float aspect_;
    Mat3x4 world_to_light_;
    /// In light space.
    std::vector<Bounds> casters_;
    /// In world space.
    std::vector<Bounds> receivers_;
};

void pack_tiles(std::span<Cascade> cascades) {
    glm::uvec2 next_offset(0);
    uint32_t bottom = 0;
    for (Cascade& cascade : cascades) {
        if (next_offset.x + cascade.size.x > max_atlas_width) next_offset = {0, bottom};
        cascade.offset = next_offset;
        next_offset.x += cascade.size.x;
        bottom = std::max(bottom, next_offset.y + cascade.size.y);
    }
}

}  // namespace

glm::mat4 Cascade::get_view_projection_matrix() const {
    const Vec2 extent(size);
    return glm::orthoLH_ZO(0.0f, extent.x, 0.0f, extent.y, 0.0f, 1.0f) * world_to_tile.to_mat4();
}

bool Cascade::intersects_box(const Bounds& box) const {
    return !intersect_bounds(box.get_transformed(world_to_tile), {Vec3(0), Vec3(size, 1)}).empty();
}

Mat3x4 compute_world_to_light(Vec3 to_key) {
    const Vec3 up = std::abs(to_key.y) < 0.99f ? Vec3(0, 1, 0) : Vec3(0, 0, 1);
    return Mat3x4::from(glm::scale(glm::mat4(1), Vec3(1, -1, -1)) * glm::lookAtRH(Vec3(0), -to_key, up));
}

Cascade fit_cascade(const Mat3x4& world_to_light, const Bounds& box, float texel_size, uint32_t alignment) {
    const double block_texels = alignment;
    const double block_size = texel_size * block_texels;
    const glm::dvec2 first_texel = glm::floor(glm::dvec2(box.min) / block_size) * block_texels;
    const glm::dvec2 end_texel = glm::ceil(glm::dvec2(box.max) / block_size) * block_texels;
    const float depth_padding = filter_margin * texel_size + (box.max.z - box.min.z) / 64;
    const float depth_range = box.max.z - box.min.z + 2 * depth_padding;
    return {.world_to_tile = {{Vec4(Vec3(world_to_light.rows[0]) / texel_size, -first_texel.x),
                               Vec4(Vec3(world_to_light.rows[1]) / texel_size, -first_texel.y),
                               Vec4(Vec3(world_to_light.rows[2]), depth_padding - box.min.z) / depth_range}},
            .size = glm::clamp(end_texel - first_texel, block_texels, max_atlas_width / 3.0),
            .texel_size = texel_size,
            .depth_range = depth_range};
}

float compute_view_diagonal(const Camera& camera, float aspect_ratio, float depth) {
    return camera.view_height.value_or(2 * depth * std::tan(camera.vertical_fov / 2)) * std::hypot(aspect_ratio, 1.0f);
}

bool ground_receives_shadows(const Scene& scene) {
    constexpr float min_light_elevation = 0.01f;
    return scene.ground && scene.camera.position.y > scene.ground->center.y &&
           glm::normalize(scene.lighting.to_key).y > min_light_elevation;
}

Vec2 compute_shadow_fade_range(const Scene& scene) {
    const Camera& camera = scene.camera;
    // By default shadows extend past the far plane, as the ground does.
    const float range = camera.farthest - camera.nearest;
    const float shadow_distance = scene.lighting.shadow_distance.value_or(camera.farthest + range);
    return {shadow_distance - distance_fade_fraction * scene.lighting.shadow_distance.value_or(range), shadow_distance};
}

std::vector<Cascade> fit_cascades(const Scene& scene, float aspect_ratio, std::span<const Bounds> casters,
                                  std::span<const Bounds> receivers) {
    const CascadeFitter fitter(scene, aspect_ratio, casters, receivers);
    const float shadow_distance = compute_shadow_fade_range(scene).y;
    std::vector<Cascade> cascades;
    for (const ViewSlice& slice :
         compute_view_slices(scene.camera, aspect_ratio, shadow_distance, scene.lighting.shadow_resolution)) {
        if (const auto cascade = fitter.fit_slice(slice, shadow_distance)) cascades.push_back(*cascade);
    }
    pack_tiles(cascades);
    return cascades;
}

}  // namespace kineo::render

#include "bake/sprites/draw_frames.h"

#include "bake/frame_loop.h"
#include "bake/raster/rasterizer.h"
#include "bake/sprites/frame_order.h"

namespace kineo::bake {
namespace {

/// Rotating the camera and the light around the character is less work than rotating its vertices.
raster::RasterView make_raster_view(const SpriteView& view, size_t direction, const SpriteOptions& options) {
    constexpr float shadow_texel_pixels = 0.75f;
    raster::RasterView raster_view{.camera = view.camera,
                                   .size = view.size,
                                   .anti_aliased = !options.pixel_art,
                                   .lighting = options.lighting,
                                   .shadow_texel_size = shadow_texel_pixels / view.pixels_per_metre,
                                   .writes_normals = options.normal_maps};
    const Quat inverse_yaw = glm::angleAxis(-view.yaws[direction], Vec3(0, 1, 0));
    raster_view.camera.position = view.foot + inverse_yaw * view.camera.position;
    raster_view.camera.rotation = inverse_yaw * view.camera.rotation;
    if (raster_view.lighting) raster_view.lighting->to_key = inverse_yaw * raster_view.lighting->to_key;
    return raster_view;
}

}  // namespace

RenderedFrames draw_frames(const Character& character, const Plan& plan, const SpriteView& view,
                           const SpriteOptions& options, const ProgressCallback& on_progress) {
    const size_t sprite_count = plan.get_frame_count() * view.yaws.size();
    RenderedFrames frames{std::vector<Image>(sprite_count), std::vector<Image>(options.normal_maps ? sprite_count : 0)};
    const raster::RasterMesh raster_mesh(character);
    const auto draw_frame = [&](const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer) {
        deformer.deform_pose(clip, frame);
        for (size_t direction = 0; direction < view.yaws.size(); ++direction) {
            raster::RasterImages images =
                raster::rasterize_mesh(raster_mesh, deformer, make_raster_view(view, direction, options));
            const size_t sprite_index = get_first_sprite_index(view, clip, direction) + frame;
            frames.colors[sprite_index] = std::move(images.colors);
            if (options.normal_maps) frames.normals[sprite_index] = std::move(images.normals);
        }
    };
    MeshDeformer prototype_deformer(character, plan.effect);
    if (raster_mesh.has_normal_map()) prototype_deformer.enable_tangents();
    for_each_frame(plan, prototype_deformer, "drawing frame", on_progress, draw_frame);
    return frames;
}

}  // namespace kineo::bake

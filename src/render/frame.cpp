// The passes of a frame, in order.
#include <algorithm>

#include "render/effects/displacement_bounds.h"
#include "render/effects/plane_draws.h"
#include "render/frame_uniforms.h"
#include "render/renderer_state.h"
#include "render/resource_table.h"
#include "support/error.h"

namespace kineo::render {

const GpuModel& Renderer::State::get_model(const Object& object) const {
    const GpuModel& model = find_resource(models, object.model, "ModelId");
    if (object.matrices.size() < model.matrix_count || object.morph_weights.size() < model.morph_count) {
        throw_error(ErrorCode::invalid_argument,
                    "object has {} matrices and {} morph weights; expected at least {} and {} for the model",
                    object.matrices.size(), object.morph_weights.size(), model.matrix_count, model.morph_count);
    }
    for (const MaterialOverride& material_override : object.materials) {
        if (material_override.instance < model.instances.size()) continue;
        throw_error(ErrorCode::invalid_argument,
                    "MaterialOverride::instance is {}; expected less than {}, the model's mesh instance count",
                    material_override.instance, model.instances.size());
    }
    return model;
}

Bounds Renderer::State::compute_bounds(const Object& object) {
    const GpuModel& model = get_model(object);
    return expand_bounds(compute_world_bounds(model, object), compute_max_displacement(effect_pass, model, object));
}

std::vector<DeformedInstance> Renderer::State::record_deformation(const gpu::TransferContext& transfer,
                                                                  const Scene& scene, float aspect_ratio,
                                                                  InstanceFilter filter) {
    const Frustum frustum(scene, aspect_ratio);
    statistics = {};
    std::vector<DeformedInstance> meshes;
    for (const Object& object : scene.objects) {
        const GpuModel& model = get_model(object);
        const VisibilityResult visibility =
            frustum.test_bounds(compute_world_bounds(model, object), object.properties.cast_shadows,
                                compute_max_displacement(effect_pass, model, object));
        const bool needs_skinning =
            visibility.is_visible || visibility.is_shadow_visible || object.properties.update_when_offscreen;
        ++(needs_skinning ? statistics.skinned_count : statistics.culled_count);
        if (needs_skinning) deform_pass.record_pass(transfer, model, object, visibility, filter, scratch, meshes);
    }
    DeformPass::record_barrier(transfer.commands);
    return meshes;
}

PreparedFrame Renderer::State::record_preparation(const gpu::TransferContext& transfer, const Scene& scene,
                                                  const RenderTarget& target, InstanceFilter filter) {
    const float aspect_ratio = target.size.get_aspect_ratio();
    effect_pass.start_frame();
    std::vector<DrawCall> draws =
        material_pass.build_draws(transfer, record_deformation(transfer, scene, aspect_ratio, filter));
    add_plane_draws(transfer, effect_pass, scene, aspect_ratio, scratch, draws);
    statistics.draw_count = std::ranges::count(draws, true, &DrawCall::is_visible);
    probe_pass.assign_environments(transfer, scene, draws);
    ShadowCast shadow_cast = shadow_pass.collect_casters(draws);
    std::vector<DrawLayer> layers;
    sprite_pass.add_layers(transfer, scene, target, layers, shadow_cast);
    crowd_pass.start_frame(scene, target, shadow_cast);
    const std::vector<Cascade> cascades = shadow_cast.compute_cascades(scene, aspect_ratio);
    const FrameUniforms uniforms = make_frame_uniforms(scene, aspect_ratio, cascades);
    crowd_pass.record_lod_selection(transfer, cascades);
    const ShadowMaps shadows = shadow_pass.record_pass(transfer, scene, aspect_ratio, uniforms, cascades, shadow_cast);
    crowd_pass.record_camera_view(transfer, uniforms, shadows, layers);
    return {std::move(draws), std::move(layers), uniforms, shadows};
}

void Renderer::State::record_color_pass(const gpu::TransferContext& transfer, const PreparedFrame& frame,
                                        const Camera& camera, RenderTarget& target) {
    layout.bind_descriptor(transfer.commands, binding::frame, staging.write<FrameUniforms>({&frame.uniforms, 1}));
    color_pass.record_pass(transfer.commands, frame.draws, frame.layers, frame.shadows, camera, target);
}

void Renderer::State::record_scene(const gpu::TransferContext& transfer, const Scene& scene, RenderTarget& target) {
    record_color_pass(transfer, record_preparation(transfer, scene, target, InstanceFilter::visible), scene.camera,
                      target);
}

RenderTarget& Renderer::State::get_render_target(const Scene& scene, Size size) {
    if (!size.is_drawable()) {
        throw_error(ErrorCode::invalid_argument, "image size is {}x{}; expected 1 to {} pixels per side", size.width,
                    size.height, Size::max_dimension);
    }
    const gpu::PassFormats formats = RenderTarget::choose_formats(scene);
    if (!render_target || render_target->size != size || render_target->formats != formats)
        render_target.emplace(device, size, formats);
    return *render_target;
}

}  // namespace kineo::render

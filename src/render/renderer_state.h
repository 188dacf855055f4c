#pragma once

#include "kineo/render/renderer.h"
#include "render/crowd/crowd_pass.h"
#include "render/effects/effect_pass.h"
#include "render/passes/color_pass.h"
#include "render/passes/material_pass.h"
#include "render/probes/probe_pass.h"
#include "render/sprites/sprite_pass.h"

namespace kineo::render {

/// A frame up to its colour pass, which may then be recorded for more than one view.
struct PreparedFrame {
    std::vector<DrawCall> draws;
    std::vector<DrawLayer> layers;
    FrameUniforms uniforms;
    ShadowMaps shadows;
};

struct Renderer::State {
    explicit State(const RendererOptions& options)
        : device({options.on_validation_message, options.window_extensions, options.device, options.make_surface}) {}

    /// Submits the commands that `record` records, and waits. Slices of `staging` stay valid until the next call.
    void submit_frame(const std::function<void(const gpu::TransferContext&)>& record) {
        staging.reset();
        scratch.reset();
        device.submit_and_wait([&](const gpu::CommandBuffer& commands) { record({device, commands, staging}); });
    }

    const GpuModel& get_model(const Object& object) const;
    /// Infinite if an effect's displacement has no bound.
    Bounds compute_bounds(const Object& object);
    /// Skins the objects that the view needs.
    std::vector<DeformedInstance> record_deformation(const gpu::TransferContext& transfer, const Scene& scene,
                                                     float aspect_ratio, InstanceFilter filter);
    PreparedFrame record_preparation(const gpu::TransferContext& transfer, const Scene& scene,
                                     const RenderTarget& target, InstanceFilter filter);
    void record_color_pass(const gpu::TransferContext& transfer, const PreparedFrame& frame, const Camera& camera,
                           RenderTarget& target);
    /// Records every pass of a frame. The result is in `target.color`.
    void record_scene(const gpu::TransferContext& transfer, const Scene& scene, RenderTarget& target);
    RenderTarget& get_render_target(const Scene& scene, Size size);

    /// Draws a scene from its probes; see probe_bake.cpp.
    class ProbeBaker;

    /// Constructs a `Resource`, whose constructor records uploads, and waits for them.
    template <class Resource, class... Args>
    Resource upload(const Args&... args) {
        std::optional<Resource> resource;
        gpu::submit_transfer(device,
                             [&](const gpu::TransferContext& transfer) { resource.emplace(transfer, args...); });
        return std::move(*resource);
    }

    gpu::Device device;
    gpu::Arena staging{device, gpu::MemoryLocation::host};
    gpu::Arena scratch{device, gpu::MemoryLocation::device};
    gpu::ShaderLayout layout = make_graphics_layout(device);
    DeformPass deform_pass{device};
    ShadowPass shadow_pass{device, layout};
    ColorPass color_pass{device, layout};
    EffectPass effect_pass{device};
    MaterialPass material_pass{deform_pass, effect_pass, scratch};
    SpritePass sprite_pass{device, layout};
    CrowdPass crowd_pass{device, layout, scratch};
    ProbePass probe_pass{device, layout};
    std::optional<RenderTarget> render_target;
    FrameStatistics statistics;
    std::map<ModelId, GpuModel> models;
};

}  // namespace kineo::render

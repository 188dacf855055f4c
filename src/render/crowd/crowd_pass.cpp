#include "render/crowd/crowd_pass.h"

#include <algorithm>

#include "render/crowd/crowd_frame.h"
#include "render/crowd/views.h"
#include "render/resource_table.h"
#include "render/shaders.h"
#include "support/error.h"

namespace kineo::render {
namespace {

using Stage = vk::PipelineStageFlagBits2;
using AccessFlag = vk::AccessFlagBits2;

/// As in shaders/crowd/crowd_cull.comp.
constexpr uint32_t cull_group_size = 128;

/// Makes all that follows wait for the transfers and the compute shaders so far.
void record_buffer_barrier(const gpu::CommandBuffer& commands) {
    gpu::record_memory_barrier(commands, {Stage::eTransfer | Stage::eComputeShader, AccessFlag::eMemoryWrite},
                               {Stage::eAllCommands, AccessFlag::eMemoryRead | AccessFlag::eMemoryWrite});
}

}  // namespace

struct CrowdPass::Resources {
    Resources(const gpu::Device& device, const gpu::ShaderLayout& graphics_layout)
        : mesh_renderer(device, graphics_layout),
          cull_pipeline(
              gpu::make_compute_pipeline(device, mesh_renderer.get_compute_layout(), shaders::crowd_cull_comp)),
          impostor_pipeline(
              gpu::make_compute_pipeline(device, mesh_renderer.get_compute_layout(), shaders::crowd_impostors_comp)),
          pose_pass(device),
          splat_target(device, graphics_layout),
          readback_arena(device, gpu::MemoryLocation::host) {}

    void record_culling(const gpu::CommandBuffer& commands, bool builds_histogram) const {
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *cull_pipeline);
        mesh_renderer.get_compute_layout().push_constants(commands, vk::Bool32{builds_histogram});
        for (const CrowdFrame& frame : frames) {
            if (builds_histogram && !frame.may_exceed_mesh_budget()) continue;
            mesh_renderer.get_compute_layout().bind_descriptor(commands, crowd_binding, frame.get_uniforms());
            commands.dispatch((frame.get_member_count() + cull_group_size - 1) / cull_group_size, 1, 1);
        }
    }

    void record_splatting(const gpu::CommandBuffer& commands) {
        for (const CrowdFrame& frame : frames) {
            mesh_renderer.get_compute_layout().bind_descriptor(commands, crowd_binding, frame.get_uniforms());
            commands.bindPipeline(vk::PipelineBindPoint::eCompute, *impostor_pipeline);
            commands.dispatchIndirect(frame.get_counters().buffer, frame.get_counters().offset);
            for (size_t view = 0; view <= cascades.size(); ++view) {
                frame.record_meshes(commands, mesh_renderer, view, MeshPath::splatted);
            }
        }
    }

    size_t get_view_index(const Cascade& cascade) const {
        return static_cast<size_t>(1 + (&cascade - cascades.data()));
    }

    void add_shadow_caster(const Bounds& caster_bounds, ShadowCast& shadows) {
        shadows.initialize_tile = [this](const gpu::CommandBuffer& commands, const Cascade& cascade) {
            splat_target.record_shadow_composite(commands, cascade, get_view_index(cascade));
        };
        const auto draw_meshes = [this](const gpu::CommandBuffer& commands, const Cascade& cascade) {
            for (const CrowdFrame& frame : frames)
                frame.record_meshes(commands, mesh_renderer, get_view_index(cascade), MeshPath::rasterized);
        };
        shadows.casters.push_back({caster_bounds, draw_meshes});
    }

    CrowdMeshRenderer mesh_renderer;
    vk::raii::Pipeline cull_pipeline, impostor_pipeline;
    PosePass pose_pass;
    SplatTarget splat_target;
    std::map<CrowdId, GpuCrowd> crowds;

    // The state of the current frame.
    const Scene* scene = nullptr;
    const RenderTarget* render_target = nullptr;
    std::span<const Cascade> cascades;
    std::vector<CrowdFrame> frames;
    gpu::Arena readback_arena;
};

CrowdPass::CrowdPass(const gpu::Device& device, const gpu::ShaderLayout& layout, gpu::Arena& scratch)
    : device_(&device), layout_(&layout), scratch_(&scratch) {}

CrowdPass::~CrowdPass() = default;

CrowdPass::Resources& CrowdPass::get_resources() {
    if (resources_) return *resources_;
    if (const std::string& reason = device_->get_capabilities().splatting_unsupported_reason; !reason.empty()) {
        throw_error(ErrorCode::device_failure, "{} cannot draw GPU crowds: {}", device_->get_name(), reason);
    }
    resources_ = std::make_unique<Resources>(*device_, *layout_);
    return *resources_;
}

CrowdId CrowdPass::add_crowd(const CrowdDesc& desc, std::span<const CrowdMember> members) {
    const CrowdRig rig(desc);
    Resources& resources = get_resources();
    return resources.crowds
        .try_emplace(make_resource_id<CrowdId>(), *device_, resources.mesh_renderer, desc, rig, members)
        .first->first;
}

void CrowdPass::update_members(CrowdId crowd, size_t first, std::span<const CrowdMember> members) {
    find_resource(get_resources().crowds, crowd, "CrowdId").update_members(*device_, first, members);
}

void CrowdPass::remove_crowd(CrowdId crowd) {
    if (resources_) resources_->crowds.erase(crowd);
}

void CrowdPass::start_frame(const Scene& scene, const RenderTarget& render_target, ShadowCast& shadows) {
    if (resources_) resources_->frames.clear();
    if (scene.crowds.empty()) return;
    Resources& resources = get_resources();
    resources.scene = &scene;
    resources.render_target = &render_target;
    const Frustum frustum(scene, render_target.size.get_aspect_ratio());
    Bounds caster_bounds;
    for (const CrowdDraw& draw : scene.crowds) {
        const CrowdFrame frame(find_resource(resources.crowds, draw.crowd, "CrowdId"), draw);
        const VisibilityResult visibility =
            frustum.test_bounds(frame.get_bounds(), draw.cast_shadows ? CastShadows::on : CastShadows::off);
        if (visibility.is_visible) shadows.receivers.push_back(frame.get_bounds());
        if (visibility.is_shadow_visible) caster_bounds.add(frame.get_bounds());
        if (visibility.is_visible || visibility.is_shadow_visible) resources.frames.push_back(frame);
    }
    if (!caster_bounds.empty()) resources.add_shadow_caster(caster_bounds, shadows);
}

void CrowdPass::record_lod_selection(const gpu::TransferContext& transfer, std::span<const Cascade> cascades) {
    if (!resources_ || resources_->frames.empty()) return;
    Resources& resources = *resources_;
    const gpu::CommandBuffer& commands = transfer.commands;
    resources.cascades = cascades;
    const std::vector<ViewRecord> views =
        make_crowd_views(resources.scene->camera, resources.render_target->size, cascades);
    resources.splat_target.record_clear(commands, views, *scratch_);
    for (CrowdFrame& frame : resources.frames) frame.record_uploads(transfer, views, resources.splat_target, *scratch_);
    record_buffer_barrier(commands);

    for (const bool builds_histogram : {true, false}) {
        resources.record_culling(commands, builds_histogram);
        record_buffer_barrier(commands);
    }

    resources.readback_arena.reset();
    for (CrowdFrame& frame : resources.frames) {
        frame.record_posing(commands, resources.pose_pass);
        frame.record_readback(transfer, resources.readback_arena);
    }
    record_buffer_barrier(commands);
    resources.record_splatting(commands);
    record_buffer_barrier(commands);
}

void CrowdPass::record_camera_view(const gpu::TransferContext& transfer, const FrameUniforms& uniforms,
                                   const ShadowMaps& shadows, std::vector<DrawLayer>& layers) {
    if (!resources_ || resources_->frames.empty()) return;
    Resources& resources = *resources_;
    const gpu::CommandBuffer& commands = transfer.commands;
    const gpu::BufferSlice frame_uniforms = transfer.staging.write<FrameUniforms>({&uniforms, 1});
    layout_->bind_descriptor(commands, binding::frame, frame_uniforms);
    resources.splat_target.begin_mesh_pass(commands);
    for (const CrowdFrame& frame : resources.frames)
        frame.record_meshes(commands, resources.mesh_renderer, 0, MeshPath::rasterized);
    commands.endRendering();
    resources.splat_target.record_lighting(commands, frame_uniforms, resources.scene->camera, shadows);
    const auto record_composite = [&resources](const gpu::CommandBuffer& layer_commands) {
        resources.splat_target.record_color_composite(layer_commands, resources.render_target->formats);
    };
    layers.insert(layers.begin(), {.record_commands = record_composite});
}

CrowdStatistics CrowdPass::get_statistics() const {
    CrowdStatistics statistics;
    if (!resources_) return statistics;
    for (const CrowdFrame& frame : resources_->frames) frame.accumulate_statistics(statistics);
    return statistics;
}

}  // namespace kineo::render

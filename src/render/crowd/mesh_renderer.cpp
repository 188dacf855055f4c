#include "render/crowd/mesh_renderer.h"

#include "render/shaders.h"
#include "render/shadows/shadow_pass.h"

namespace kineo::render {
namespace {

/// The bits of `variant` that shaders/crowd/skinning.glsl adds to a material's.
constexpr uint32_t influence_count_shift = 12;
constexpr uint32_t for_impostor = 1 << 15, for_shadow = 1 << 16, two_sided = 1 << 17;

/// The offset of a simplified caster away from the light, as a multiple of its geometric error.
constexpr float caster_offset_per_error = 3;

/// The `Constants` of shaders/crowd/skinning.glsl.
struct MeshConstants {
    float alpha_cutoff, caster_offset;
    vk::DeviceAddress list, instances, palettes;
    uint32_t matrix_count, is_tinted;
    vk::DeviceAddress second_uvs, vertices, indices;
    uint32_t triangle_count, view;
};

/// Casters need only the first five.
constexpr std::array crowd_attributes{vk::Format::eR32G32B32Sfloat,   vk::Format::eR16G16B16A16Uint,
                                      vk::Format::eR16G16B16A16Unorm, vk::Format::eR32G32Sfloat,
                                      vk::Format::eR16G16B16A16Unorm, vk::Format::eR16G16B16A16Snorm,
                                      vk::Format::eR16G16B16A16Snorm};
constexpr std::array attribute_offsets{offsetof(CrowdVertex, position), offsetof(CrowdVertex, matrices),
                                       offsetof(CrowdVertex, weights),  offsetof(CrowdVertex, uv),
                                       offsetof(CrowdVertex, color),    offsetof(CrowdVertex, normal),
                                       offsetof(CrowdVertex, tangent)};

gpu::GraphicsPipelineDesc make_surfel_pipeline_desc(uint32_t variant_bits) {
    return {.vertex = shaders::crowd_mesh_vert,
            .fragment = shaders::crowd_mesh_frag,
            .variant = variant_bits,
            .attributes = crowd_attributes,
            .formats = (variant_bits & for_impostor) != 0 ? CrowdMeshRenderer::impostor_formats
                                                          : CrowdMeshRenderer::camera_formats};
}

gpu::GraphicsPipelineDesc make_member_caster_pipeline_desc(uint32_t variant_bits) {
    return {.vertex = shaders::crowd_caster_vert,
            .fragment = (variant_bits & variant::tests_alpha) != 0 ? shaders::shadow_frag : gpu::Spirv{},
            .variant = variant_bits,
            .attributes = std::span(crowd_attributes).first(5),
            .formats = ShadowPass::formats};
}

gpu::ShaderLayout make_crowd_layout(const gpu::Device& device) {
    std::array<vk::DescriptorType, binding::first_map + map_count> types{};
    types.fill(vk::DescriptorType::eCombinedImageSampler);
    types[crowd_binding] = types[binding::material] = vk::DescriptorType::eUniformBuffer;
    return {device, vk::ShaderStageFlagBits::eCompute, types, sizeof(MeshConstants)};
}

/// One material's triangles in a batch.
struct SubMeshDraw {
    const Surface* surface;
    uint32_t variant;
    MeshConstants constants;
    gpu::BufferSlice command;
};

uint32_t compute_variant_bits(MeshTarget target, const Surface& surface) {
    const bool is_opaque = surface.alpha_mode == AlphaMode::opaque;
    const uint32_t coverage_bits = (is_opaque ? 0 : variant::tests_alpha) | (surface.two_sided ? two_sided : 0);
    if (target == MeshTarget::shadow)
        return coverage_bits | for_shadow | (is_opaque ? 0 : surface.variant & variant::alpha_source);
    return coverage_bits | surface.variant | (target == MeshTarget::impostor ? for_impostor : 0);
}

std::vector<SubMeshDraw> build_sub_mesh_draws(const MeshBatch& batch, MeshTarget target) {
    const MeshLevel& level = batch.layer->levels[batch.level];
    std::vector<SubMeshDraw> sub_mesh_draws;
    for (size_t sub_mesh = 0; sub_mesh < level.commands.size(); ++sub_mesh) {
        const CommandRecord& draw = level.commands[sub_mesh];
        if (draw.indexCount == 0) continue;
        const Surface& surface = batch.layer->surfaces[batch.layer->materials[sub_mesh]];
        const MeshConstants constants{
            .alpha_cutoff = surface.get_alpha_test_cutoff(),
            .caster_offset = caster_offset_per_error * level.error,
            .list = batch.list,
            .instances = batch.instances,
            .palettes = batch.palettes,
            .matrix_count = batch.matrix_count,
            .is_tinted = batch.is_tinted ? 1u : 0u,
            .second_uvs = level.second_uvs.address,
            .vertices = level.vertices.address,
            .indices = level.indices.address - level.indices.offset + draw.firstIndex * sizeof(uint32_t),
            .triangle_count = draw.indexCount / 3,
            .view = batch.view};
        sub_mesh_draws.push_back(
            {&surface, compute_variant_bits(target, surface) | level.influence_count << influence_count_shift,
             constants, batch.commands.skip_bytes(sub_mesh * sizeof(CommandRecord))});
    }
    return sub_mesh_draws;
}

}  // namespace

CrowdMeshRenderer::CrowdMeshRenderer(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : device_(&device),
      layout_(&layout),
      compute_layout_(make_crowd_layout(device)),
      surfel_pipelines_(device, layout, make_surfel_pipeline_desc),
      caster_pipelines_(device, layout, make_member_caster_pipeline_desc) {}

void CrowdMeshRenderer::draw_batch(const gpu::CommandBuffer& commands, MeshTarget target, const MeshBatch& batch) {
    using CullMode = vk::CullModeFlagBits;
    const MeshLevel& level = batch.layer->levels[batch.level];
    const CullMode back_face_cull_mode = batch.is_mirrored ? CullMode::eFront : CullMode::eBack;
    for (const SubMeshDraw& sub_mesh : build_sub_mesh_draws(batch, target)) {
        (target == MeshTarget::shadow ? caster_pipelines_ : surfel_pipelines_)
            .bind_pipeline(commands, sub_mesh.variant);
        bind_surface(commands, *layout_, *sub_mesh.surface);
        layout_->push_constants(commands, sub_mesh.constants);
        commands.setCullMode(sub_mesh.surface->two_sided ? CullMode::eNone : back_face_cull_mode);
        for (uint32_t attribute = 0; const size_t offset : attribute_offsets) {
            commands.bindVertexBuffers2(attribute++, level.vertices.buffer, level.vertices.offset + offset, nullptr,
                                        vk::DeviceSize{sizeof(CrowdVertex)});
        }
        commands.bindIndexBuffer(level.indices.buffer, 0, vk::IndexType::eUint32);
        commands.drawIndexedIndirect(sub_mesh.command.buffer, sub_mesh.command.offset, 1, 0);
    }
}

void CrowdMeshRenderer::splat_batch(const gpu::CommandBuffer& commands, MeshTarget target, const MeshBatch& batch) {
    for (const SubMeshDraw& sub_mesh : build_sub_mesh_draws(batch, target)) {
        if (!splat_pipelines_.contains(sub_mesh.variant)) {
            splat_pipelines_.emplace(
                sub_mesh.variant,
                gpu::make_compute_pipeline(*device_, compute_layout_, shaders::crowd_triangles_comp, sub_mesh.variant));
        }
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *splat_pipelines_.at(sub_mesh.variant));
        bind_surface(commands, compute_layout_, *sub_mesh.surface);
        compute_layout_.push_constants(commands, sub_mesh.constants);
        commands.dispatchIndirect(sub_mesh.command.buffer, sub_mesh.command.offset);
    }
}

CommandRecord CrowdMeshRenderer::make_splat_command(const CommandRecord& draw) {
    // The groups along x, y and z.
    return {(draw.indexCount / 3 + triangles_per_group - 1) / triangles_per_group, 0, 1};
}

}  // namespace kineo::render

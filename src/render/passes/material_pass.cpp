#include "render/passes/material_pass.h"

#include <algorithm>

#include "render/resource_table.h"

namespace kineo::render {
namespace {

/// The `Job` block of shaders/effect/displace_mesh.comp.
struct MeshDisplacementJob {
    uint32_t first_vertex, vertex_count;
    vk::DeviceAddress displaced, indices, triangles, uvs;
    uint32_t has_uvs;
};

size_t get_instance_index(const DeformedInstance& deformed) {
    return deformed.instance - deformed.model->instances.data();
}

const GpuMesh& get_mesh(const DeformedInstance& deformed) {
    return deformed.model->meshes[deformed.instance->mesh];
}

}  // namespace

MaterialId MaterialPass::add_material(GpuMaterial material) {
    return materials_.emplace(make_resource_id<MaterialId>(), std::move(material)).first->first;
}

std::vector<DrawCall> MaterialPass::build_draws(const gpu::TransferContext& transfer,
                                                std::span<const DeformedInstance> meshes) {
    std::vector<DrawCall> draws;
    for (const DeformedInstance& deformed : meshes) {
        const size_t sub_mesh_count = get_mesh(deformed).sub_meshes.size();
        if (sub_mesh_count == 0 || get_mesh(deformed).vertex_count == 0) continue;
        const auto first_draw = std::ssize(draws);
        for (size_t sub_mesh = 0; sub_mesh < sub_mesh_count; ++sub_mesh) draws.push_back(make_draw(deformed, sub_mesh));

        const std::span base_draws(draws.begin() + first_draw, sub_mesh_count);
        std::vector<DrawCall> extra_draws;
        DisplacedMesh displaced;
        for (const MaterialOverride& material_override : deformed.object->materials) {
            if (material_override.instance != get_instance_index(deformed)) continue;
            const size_t sub_mesh = std::min<size_t>(material_override.sub_mesh, sub_mesh_count - 1);
            const bool draws_on_top = material_override.sub_mesh >= sub_mesh_count ||
                                      base_draws[sub_mesh].surface != make_draw(deformed, sub_mesh).surface;
            (draws_on_top ? extra_draws.emplace_back() : base_draws[sub_mesh]) =
                make_override_draw(transfer, deformed, sub_mesh, material_override, draws_on_top, displaced);
        }
        draws.insert(draws.end(), extra_draws.begin(), extra_draws.end());
    }
    DeformPass::record_barrier(transfer.commands);
    std::erase_if(draws, [](const DrawCall& draw) { return draw.range.index_count == 0; });
    return draws;
}

DrawCall MaterialPass::make_override_draw(const gpu::TransferContext& transfer, const DeformedInstance& deformed,
                                          size_t sub_mesh, const MaterialOverride& material_override, bool draws_on_top,
                                          DisplacedMesh& displaced) {
    DrawCall draw = make_draw(deformed, sub_mesh);
    Surface& surface = effect_pass_->copy_surface(
        material_override.material ? find_resource(materials_, *material_override.material, "MaterialId").surfaces[0]
                                   : *draw.surface);
    if (draws_on_top) surface.variant |= variant::draws_on_top;
    if (material_override.effect) {
        EffectProgram& program = effect_pass_->update_program(*material_override.effect);
        const GpuMesh& mesh = get_mesh(deformed);
        apply_effect(surface, program, program.get_state().get_effect().get_surface().alpha_mode,
                     {.placement = deformed.model->rest[material_override.instance].to_model,
                      .bind = mesh.bind.address,
                      .bind_rows = mesh.bind_rows},
                     transfer.staging);
        if (program.get_shaders().moves_vertices()) {
            const std::span uniforms = program.get_state().uniforms();
            if (displaced.program != &program || !std::ranges::equal(displaced.uniforms, uniforms)) {
                displaced = {&program, {uniforms.begin(), uniforms.end()}, displace_mesh(transfer, deformed, surface)};
            }
            draw = make_draw(displaced.deformed, sub_mesh);
        }
    }
    draw.surface = &surface;
    return draw;
}

DeformedInstance MaterialPass::displace_mesh(const gpu::TransferContext& transfer, DeformedInstance deformed,
                                             const Surface& surface) {
    const GpuMesh& mesh = get_mesh(deformed);
    const gpu::BufferSlice bind = scratch_->allocate(mesh.bind.size);
    effect_pass_->displace_vertices(
        transfer.commands, surface,
        MeshDisplacementJob{.first_vertex = 0,
                            .vertex_count = mesh.vertex_count,
                            .displaced = bind.address,
                            .indices = mesh.indices.address,
                            .triangles = deformed.model->rest[get_instance_index(deformed)].triangles.address,
                            .uvs = mesh.uvs.address,
                            .has_uvs = mesh.uvs.empty() ? 0u : 1u});
    EffectPass::record_barrier(transfer.commands);
    deform_pass_->record_vertices(transfer, bind, *scratch_, deformed);
    return deformed;
}

}  // namespace kineo::render

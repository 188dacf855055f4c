#pragma once

#include <map>

#include "render/effects/effect_pass.h"

namespace kineo::render {

/// A material that belongs to no model.
struct GpuMaterial {
    GpuMaterial(const gpu::TransferContext& transfer, const Material& material, const MaterialOptions& options)
        : arena(transfer.device, gpu::MemoryLocation::device), surfaces(transfer, {&material, 1}, options, arena) {}

    gpu::Arena arena;
    SurfaceTable surfaces;
};

/// Stores override materials. In each frame it assigns a surface to every sub-mesh, and applies effect displacement.
class MaterialPass {
public:
    MaterialPass(DeformPass& deform_pass, EffectPass& effects, gpu::Arena& scratch)
        : deform_pass_(&deform_pass), effect_pass_(&effects), scratch_(&scratch) {}

    MaterialId add_material(GpuMaterial material);
    void remove_material(MaterialId material) { materials_.erase(material); }

    std::vector<DrawCall> build_draws(const gpu::TransferContext& transfer, std::span<const DeformedInstance> meshes);

private:
    /// A mesh instance after an effect's displacement, cached for its other sub-meshes.
    struct DisplacedMesh {
        const EffectProgram* program = nullptr;
        std::vector<Vec4> uniforms;
        DeformedInstance deformed;
    };

    DrawCall make_override_draw(const gpu::TransferContext& transfer, const DeformedInstance& deformed, size_t sub_mesh,
                                const MaterialOverride& material_override, bool draws_on_top, DisplacedMesh& displaced);
    DeformedInstance displace_mesh(const gpu::TransferContext& transfer, DeformedInstance deformed,
                                   const Surface& surface);

    DeformPass* deform_pass_;
    EffectPass* effect_pass_;
    gpu::Arena* scratch_;
    std::map<MaterialId, GpuMaterial> materials_;
};

}  // namespace kineo::render

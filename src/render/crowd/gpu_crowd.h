#pragma once

#include "render/crowd/member_packer.h"
#include "render/crowd/mesh_renderer.h"
#include "render/crowd/visibility_pass.h"
#include "render/passes/gpu_animation_data.h"

namespace kineo::render {

/// A crowd's models and members on the GPU.
struct GpuCrowd {
    /// Throws if `desc` or a member is invalid.
    GpuCrowd(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const CrowdDesc& desc, const CrowdRig& rig,
             std::span<const CrowdMember> initial_members);

    /// Replaces the members from index `first`. If any is invalid, throws and changes nothing.
    void update_members(const gpu::Device& device, size_t first, std::span<const CrowdMember> new_members);

    gpu::Arena arena;
    MemberPacker packer;
    /// Updates never shrink these bounds.
    MemberBounds member_bounds;
    std::optional<GpuAnimationData> motion;
    /// Only if a clip hides a mesh instance.
    std::optional<VisibilityPass> visibility;
    std::vector<LayerMeshes> layers;
    std::vector<LayerRecord> layer_records;
    /// The commands of one queue: a draw with zero instances for each sub-mesh of each level of each layer.
    std::vector<CommandRecord> commands;
    gpu::BufferSlice members;
    /// The uniforms that do not change between frames.
    CrowdUniforms uniforms{};

private:
    void upload_meshes(const gpu::TransferContext& transfer, const CrowdRig& rig);
    void bake_impostors(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const CrowdRig& rig);
};

}  // namespace kineo::render

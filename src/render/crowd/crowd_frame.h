#pragma once

#include "render/crowd/gpu_crowd.h"
#include "render/crowd/splat_target.h"
#include "render/passes/pose_pass.h"

namespace kineo::render {

/// One crowd in one frame: its lists and palettes, and the draws that read them. It borrows the crowd and the draw.
class CrowdFrame {
public:
    /// Throws if the draw does not suit the crowd.
    CrowdFrame(const GpuCrowd& crowd, const CrowdDraw& draw);

    /// Returns the world-space bounds of all members.
    const Bounds& get_bounds() const { return bounds_; }
    bool may_exceed_mesh_budget() const { return crowd_->uniforms.max_mesh_count < get_member_count(); }
    uint32_t get_member_count() const { return crowd_->uniforms.member_count; }

    /// Allocates the frame's buffers in `scratch`, and records the transfers that fill them.
    void record_uploads(const gpu::TransferContext& transfer, std::span<const ViewRecord> views,
                        const SplatTarget& splat_target, gpu::Arena& scratch);
    /// For the compute shaders.
    const gpu::BufferSlice& get_uniforms() const { return uniforms_; }
    /// A CounterRecord, which starts with the splat shader's groups.
    const gpu::BufferSlice& get_counters() const { return counters_; }
    void record_posing(const gpu::CommandBuffer& commands, const PosePass& poses) const;
    /// Draws the levels from finest to coarsest, which is roughly front to back. Draws nothing for a cascade if the
    /// crowd casts no shadows.
    void record_meshes(const gpu::CommandBuffer& commands, CrowdMeshRenderer& mesh_renderer, size_t view,
                       MeshPath path) const;
    /// Records a copy of the counters to `host_arena`.
    void record_readback(const gpu::TransferContext& transfer, gpu::Arena& host_arena);
    /// Call it after the readback has executed. The crowd and the draw need not exist by then.
    void accumulate_statistics(CrowdStatistics& statistics) const;

private:
    const GpuCrowd* crowd_;
    const CrowdDraw* draw_;
    Bounds bounds_;
    CrowdUniforms uniform_values_;
    gpu::BufferSlice uniforms_, counters_, commands_, palettes_;
    /// For one queue.
    std::vector<CommandRecord> queue_draws_;
    gpu::BufferSlice host_counters_, host_commands_;
};

}  // namespace kineo::render

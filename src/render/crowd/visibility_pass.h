#pragma once

#include "render/crowd/visibility.h"
#include "render/passes/pose_pass.h"

namespace kineo::render {

/// One crowd's visibility tracks on the GPU, with the shader that applies them to its palettes.
class VisibilityPass {
public:
    /// `tracks` is not empty, and is as `extract_visibility_tracks` returns it.
    VisibilityPass(const gpu::TransferContext& transfer, std::span<const VisibilityTrack> tracks, gpu::Arena& arena);

    /// Follows `PosePass::record_pass` of the same `batch`, and waits for it. The caller places the barrier after.
    void record_pass(const gpu::CommandBuffer& commands, const PoseBatch& batch, uint32_t matrix_count) const;

private:
    gpu::ShaderLayout layout_;
    vk::raii::Pipeline pipeline_;
    vk::DeviceAddress first_matrices_ = 0, first_toggles_ = 0, toggles_ = 0;
    uint32_t track_count_, clip_count_;
};

}  // namespace kineo::render

#pragma once

#include <memory>

#include "render/passes/color_pass.h"

namespace kineo::render {

/// Stores crowds and draws them. Each frame calls `start_frame`, `record_lod_selection` and `record_camera_view`, in
/// that order.
///
/// Meshes and impostors both write unlit surfels to a separate target. A compute shader lights it, and the colour pass
/// composites it as one layer.
class CrowdPass {
public:
    CrowdPass(const gpu::Device& device, const gpu::ShaderLayout& layout, gpu::Arena& scratch);
    ~CrowdPass();

    CrowdId add_crowd(const CrowdDesc& desc, std::span<const CrowdMember> members);
    void update_members(CrowdId crowd, size_t first, std::span<const CrowdMember> members);
    void remove_crowd(CrowdId crowd);

    /// Borrows the scene and the render target for the frame.
    void start_frame(const Scene& scene, const RenderTarget& render_target, ShadowCast& shadows);
    /// Culls, chooses detail, poses, and splats all that is small. The cascades are those that the shadow pass gets.
    void record_lod_selection(const gpu::TransferContext& transfer, std::span<const Cascade> cascades);
    /// Draws and lights what the camera sees. Leaves the frame's uniforms bound.
    void record_camera_view(const gpu::TransferContext& transfer, const FrameUniforms& uniforms,
                            const ShadowMaps& shadows, std::vector<DrawLayer>& layers);

    /// Returns the counts of the last frame, which must have executed.
    CrowdStatistics get_statistics() const;

private:
    /// Created with the first crowd, so that scenes without crowds do not compile its pipelines.
    struct Resources;
    Resources& get_resources();

    const gpu::Device* device_;
    const gpu::ShaderLayout* layout_;
    gpu::Arena* scratch_;
    std::unique_ptr<Resources> resources_;
};

}  // namespace kineo::render

#pragma once

#include <map>

#include "render/passes/color_pass.h"
#include "render/sprites/sprite_sheet.h"

namespace kineo::render {

/// Stores sprite sheets and sprite buffers, and draws them in the shadow and colour passes.
class SpritePass {
public:
    SpritePass(const gpu::Device& device, const gpu::ShaderLayout& layout);

    SheetId add_sheet(GpuSheet sheet);
    SpriteBufferId add_buffer(GpuSpriteBuffer sprite_buffer);
    void remove_sheet(SheetId sheet) { sheets_.erase(sheet); }
    void remove_buffer(SpriteBufferId sprite_buffer) { sprite_buffers_.erase(sprite_buffer); }
    const std::shared_ptr<const GpuSheet>& get_sheet(SheetId id) const;

    /// Appends a layer and the shadow casters and receivers for each sprite group of `scene`. They are valid until the
    /// transfer's staging arena is reset.
    void add_layers(const gpu::TransferContext& transfer, const Scene& scene, const RenderTarget& render_target,
                    std::vector<DrawLayer>& layers, ShadowCast& shadows);

private:
    struct GroupDraw;

    GroupDraw prepare_group(const BatchSprites& sprites, const Camera& camera, gpu::Arena& staging) const;
    GroupDraw prepare_group(const ShaderSprites& sprites, const Camera& camera, gpu::Arena& staging) const;
    void record_group(const gpu::CommandBuffer& commands, const GroupDraw& group, uint32_t variant,
                      const gpu::PassFormats& formats);

    const gpu::ShaderLayout* layout_;
    PipelineCache pipelines_;
    vk::raii::Sampler sampler_;
    gpu::Arena arena_;
    gpu::BufferSlice indices_;
    std::map<SheetId, std::shared_ptr<const GpuSheet>> sheets_;
    std::map<SpriteBufferId, GpuSpriteBuffer> sprite_buffers_;
};

}  // namespace kineo::render

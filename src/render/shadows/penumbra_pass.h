#pragma once

#include "render/draw_call.h"
#include "render/shadows/cascade_atlas.h"

namespace kineo::render {

/// Makes the ground's soft shadow from the shadow map; see shaders/penumbra_classify.frag.
class PenumbraPass {
public:
    PenumbraPass(const gpu::Device& device, const gpu::ShaderLayout& layout);

    /// The result is laid out as `depths` is, `penumbra_downscale` times smaller.
    gpu::SampledImage record_pass(const gpu::CommandBuffer& commands, const Scene& scene, float aspect_ratio,
                                  std::span<const Cascade> cascades, vk::ImageView depths);

private:
    const gpu::ShaderLayout* layout_;
    CascadeAtlas coverage_, intermediate_;
    vk::raii::Sampler nearest_sampler_, linear_sampler_;
    PipelineCache filter_pipelines_;
};

}  // namespace kineo::render

#pragma once

#include <map>
#include <string>

#include "gpu/shader_compiler.h"
#include "render/draw_call.h"

namespace kineo::render {

/// The renderer's shaders with one effect compiled in, each on first use. The object must not move after that.
class EffectShaders {
public:
    EffectShaders(const gpu::Device& device, const Effect& effect);

    bool moves_vertices() const { return moves_vertices_; }
    /// Returns the variant of `base_pipelines` that includes this effect.
    PipelineCache& get_pipeline_cache(const PipelineCache& base_pipelines, bool is_plane);
    /// Returns the pipeline of shaders/effect/displace_plane.comp or displace_mesh.comp.
    vk::Pipeline get_displacement_pipeline(const gpu::ShaderLayout& layout, bool is_plane);

private:
    gpu::GraphicsPipelineDesc add_effect_stages(gpu::GraphicsPipelineDesc desc, bool is_plane);
    gpu::Spirv compile_stage(std::string_view file_name, gpu::ShaderStage stage, const std::string& defines);

    const gpu::Device* device_;
    std::string text_;
    bool moves_vertices_;
    /// By file and defines.
    std::map<std::string, std::vector<uint32_t>> compiled_stages_;
    std::map<std::pair<const PipelineCache*, bool>, PipelineCache> pipelines_;
    std::map<bool, vk::raii::Pipeline> displacement_pipelines_;
};

}  // namespace kineo::render

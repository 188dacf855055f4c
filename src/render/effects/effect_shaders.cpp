#include "render/effects/effect_shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "kineo_render_text.h"
#include "render/shaders.h"

namespace kineo::render {
namespace {

std::string_view get_shader_source(std::string_view file_name) {
    const auto* found =
        std::ranges::find(text::kineo_render_files, file_name, [](const auto& entry) { return entry[0]; });
    assert(found != std::end(text::kineo_render_files));
    return (*found)[1];
}

/// Returns the name of the file that `stage` was compiled from.
std::string_view get_source_file_name(gpu::Spirv stage) {
    const std::map<const uint32_t*, std::string_view> files{{shaders::mesh_vert.data(), "mesh.vert"},
                                                            {shaders::mesh_frag.data(), "mesh.frag"},
                                                            {shaders::shadow_vert.data(), "shadow.vert"},
                                                            {shaders::shadow_frag.data(), "shadow.frag"}};
    return files.at(stage.data());
}

}  // namespace

EffectShaders::EffectShaders(const gpu::Device& device, const Effect& effect)
    : device_(&device),
      text_(effect.shader_text(ShaderLanguage::glsl, {.entry_points = false})),
      moves_vertices_(effect.moves_vertices()) {}

PipelineCache& EffectShaders::get_pipeline_cache(const PipelineCache& base_pipelines, bool is_plane) {
    const std::pair key(&base_pipelines, is_plane);
    if (!pipelines_.contains(key)) {
        pipelines_.emplace(key, base_pipelines.derive_cache([this, is_plane](gpu::GraphicsPipelineDesc desc) {
            return add_effect_stages(desc, is_plane);
        }));
    }
    return pipelines_.at(key);
}

vk::Pipeline EffectShaders::get_displacement_pipeline(const gpu::ShaderLayout& layout, bool is_plane) {
    if (!displacement_pipelines_.contains(is_plane)) {
        const gpu::Spirv code = compile_stage(is_plane ? "displace_plane.comp" : "displace_mesh.comp",
                                              gpu::ShaderStage::compute, "#define KINEO_BINDING 1\n");
        displacement_pipelines_.emplace(is_plane, gpu::make_compute_pipeline(*device_, layout, code));
    }
    return *displacement_pipelines_.at(is_plane);
}

gpu::GraphicsPipelineDesc EffectShaders::add_effect_stages(gpu::GraphicsPipelineDesc desc, bool is_plane) {
    if (desc.fragment.empty()) return desc;
    const std::string bindings = fmt::format("#define KINEO_BINDING {}\n", binding::effect + 1);
    desc.fragment = compile_stage(get_source_file_name(desc.fragment), gpu::ShaderStage::fragment,
                                  bindings + "#define HAS_EFFECT\n" + (is_plane ? "#define ON_PLANE\n" : ""));
    // A plane's rest point follows from its UV.
    if (is_plane) return desc;
    desc.vertex = compile_stage(get_source_file_name(desc.vertex), gpu::ShaderStage::vertex,
                                bindings + "#define main pass_main\n");
    return desc;
}

gpu::Spirv EffectShaders::compile_stage(std::string_view file_name, gpu::ShaderStage stage,
                                        const std::string& defines) {
    std::vector<uint32_t>& code = compiled_stages_[std::string(file_name) + defines];
    const auto resolve_include = [&](std::string_view name) {
        return name == "effect_text.glsl" ? std::string_view(text_) : get_shader_source(name);
    };
    if (!code.empty()) return code;
    std::string source(get_shader_source(file_name));
    if (stage == gpu::ShaderStage::vertex) source += text::rest_point_glsl;
    code = gpu::compile_glsl(source, stage, defines, resolve_include);
    return code;
}

}  // namespace kineo::render

#include "render/effects/effect_pass.h"

#include "render/resource_table.h"

namespace kineo::render {
namespace {

gpu::ShaderLayout make_displacement_layout(const gpu::Device& device) {
    constexpr uint32_t job_size = 64;
    std::array<vk::DescriptorType, effect_binding_count> types{};
    types.fill(vk::DescriptorType::eCombinedImageSampler);
    types[0] = types[1] = vk::DescriptorType::eUniformBuffer;
    return {device, vk::ShaderStageFlagBits::eCompute, types, job_size};
}

}  // namespace

EffectPass::EffectPass(const gpu::Device& device) : layout_(make_displacement_layout(device)) {}

EffectId EffectPass::add_program(EffectProgram program) {
    return programs_.emplace(make_resource_id<EffectId>(), std::move(program)).first->first;
}

EffectProgram& EffectPass::update_program(const EffectInstance& instance) {
    EffectProgram& program = find_resource(programs_, instance.effect, "EffectId");
    program.get_state().update(instance.time, instance.parameters);
    return program;
}

void EffectPass::bind_displacement_pipeline(const gpu::CommandBuffer& commands, const BoundEffect& effect) {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute,
                          effect.program->get_shaders().get_displacement_pipeline(layout_, effect.is_plane));
    effect.program->bind_resources(commands, layout_, 0, effect);
}

void EffectPass::record_barrier(const gpu::CommandBuffer& commands) {
    using Stage = vk::PipelineStageFlagBits2;
    using AccessFlag = vk::AccessFlagBits2;
    gpu::record_memory_barrier(
        commands, {Stage::eComputeShader | Stage::eTransfer, AccessFlag::eShaderWrite | AccessFlag::eTransferWrite},
        {Stage::eVertexInput | Stage::eComputeShader,
         AccessFlag::eVertexAttributeRead | AccessFlag::eIndexRead | AccessFlag::eShaderRead});
}

void apply_effect(Surface& surface, EffectProgram& program, AlphaMode alpha_mode, EffectTarget subject,
                  gpu::Arena& staging) {
    subject.alpha_mode = static_cast<uint32_t>(alpha_mode);
    subject.material_alpha_mode = static_cast<uint32_t>(surface.alpha_mode);
    subject.material_cutoff = surface.alpha_cutoff;
    surface.effect = {.program = &program,
                      .is_plane = subject.bind == 0,
                      .subject = staging.write<EffectTarget>({&subject, 1}),
                      .uniforms = staging.write(program.get_state().uniforms())};
    // The shader makes each test's alpha 0 or 1.
    surface.alpha_mode = std::max(surface.alpha_mode, alpha_mode);
    surface.alpha_cutoff = 0.5f;
}

}  // namespace kineo::render

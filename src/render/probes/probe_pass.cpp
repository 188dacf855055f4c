#include "render/probes/probe_pass.h"

#include <cmath>

#include "render/resource_table.h"

namespace kineo::render {
namespace {

/// The bits of `variant` that shaders/environment.glsl reads.
constexpr uint32_t light_probes_bit = 1u << 30;
constexpr uint32_t reflection_probes_bit = 1u << 31;

struct ReflectionUniforms {
    Vec3 position;
    float weight;
    Vec3 box_min;
    float atlas_row;
    Vec3 box_max;
    float uses_box_projection;
};

/// The `Environment` block of shaders/environment.glsl.
struct EnvironmentUniforms {
    SphericalHarmonics harmonics;
    std::array<ReflectionUniforms, 2> reflections{};
    std::array<Vec4, ProbeAtlas::level_count> levels{};
};

Environment make_environment(Vec3 anchor, const MeshProperties& properties, const GpuProbes& probes,
                             gpu::Arena& staging) {
    EnvironmentUniforms uniforms;
    uint32_t variant_bits = 0;
    if (properties.light_probes == LightProbes::blend && !probes.baked.light.empty()) {
        variant_bits |= light_probes_bit;
        uniforms.harmonics = probes.baked.light_at(anchor);
    }
    const std::vector<ReflectionProbe>& reflection = probes.baked.layout.reflection;
    const auto weights = reflection_shares(reflection, anchor, properties.reflection_probes);
    for (size_t index = 0; index < weights.size() && weights[index].weight > 0; ++index) {
        variant_bits |= reflection_probes_bit;
        const ReflectionProbe& probe = reflection[weights[index].probe_index];
        uniforms.reflections[index] = {.position = probe.position,
                                       .weight = weights[index].weight,
                                       .box_min = probe.box.min,
                                       .atlas_row = static_cast<float>(weights[index].probe_index * probes.rows.height),
                                       .box_max = probe.box.max,
                                       .uses_box_projection = probe.box_projection ? 1.0f : 0.0f};
    }
    if (variant_bits == 0) return {};
    for (size_t level = 0; level < uniforms.levels.size(); ++level) {
        uniforms.levels[level] = Vec4(probes.rows.levels[level], 0, 0);
    }
    return {.uniforms = staging.write<EnvironmentUniforms>({&uniforms, 1}), .variant = variant_bits};
}

}  // namespace

ProbePass::ProbePass(const gpu::Device& device, const gpu::ShaderLayout& layout)
    : layout_(&layout), sampler_(gpu::make_attachment_sampler(device, vk::Filter::eLinear)) {
    gpu::submit_transfer(
        device, [&](const gpu::TransferContext& transfer) { fallback_atlas_ = ProbeAtlas().upload(transfer); });
}

ProbesId ProbePass::add_probes(GpuProbes probes) {
    return probe_sets_.emplace(make_resource_id<ProbesId>(), std::move(probes)).first->first;
}

const BakedProbes& ProbePass::get_baked_probes(ProbesId probes) const {
    return find_resource(probe_sets_, probes, "ProbesId").baked;
}

void ProbePass::assign_environments(const gpu::TransferContext& transfer, const Scene& scene,
                                    std::span<DrawCall> draws) {
    const GpuProbes* probes = scene.probes ? &find_resource(probe_sets_, *scene.probes, "ProbesId") : nullptr;
    const EnvironmentUniforms empty_uniforms;
    layout_->bind_descriptor(transfer.commands, binding::environment,
                             transfer.staging.write<EnvironmentUniforms>({&empty_uniforms, 1}));
    layout_->bind_descriptor(transfer.commands, binding::reflection_atlas,
                             {probes != nullptr ? probes->atlas.get_view() : fallback_atlas_->get_view(), *sampler_});
    if (probes == nullptr) return;
    for (DrawCall& draw : draws) {
        const Vec3 anchor = draw.properties->anchor.value_or(draw.bounds.centre());
        // An object with a non-finite anchor uses the sky.
        if (!std::isfinite(glm::dot(anchor, anchor))) continue;
        draw.environment = make_environment(anchor, *draw.properties, *probes, transfer.staging);
    }
}

}  // namespace kineo::render

#pragma once

#include <map>
#include <optional>

#include "render/draw_call.h"
#include "render/probes/probe_atlas.h"

namespace kineo::render {

/// A bake on the GPU.
struct GpuProbes {
    GpuProbes(const gpu::TransferContext& transfer, BakedProbes probes, const ProbeAtlas& reflections)
        : baked(std::move(probes)), rows(reflections.rows), atlas(reflections.upload(transfer)) {}

    BakedProbes baked;
    ProbeAtlas::RowLayout rows;
    gpu::Texture atlas;
};

/// Stores baked probes, and binds them for the colour pass.
class ProbePass {
public:
    ProbePass(const gpu::Device& device, const gpu::ShaderLayout& layout);

    ProbesId add_probes(GpuProbes probes);
    void remove_probes(ProbesId probes) { probe_sets_.erase(probes); }
    const BakedProbes& get_baked_probes(ProbesId probes) const;

    /// Binds an empty environment and the reflection atlas, and sets the environment of each of `draws` that uses
    /// probes. The environments are valid until the transfer's staging arena is reset.
    void assign_environments(const gpu::TransferContext& transfer, const Scene& scene, std::span<DrawCall> draws);

private:
    const gpu::ShaderLayout* layout_;
    vk::raii::Sampler sampler_;
    /// Shaders skip the atlas if there are no probes, but Vulkan requires a valid descriptor.
    std::optional<gpu::Texture> fallback_atlas_;
    std::map<ProbesId, GpuProbes> probe_sets_;
};

}  // namespace kineo::render

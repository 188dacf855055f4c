#pragma once

#include <span>

#include "gpu/texture.h"
#include "render/probes/probe_cube.h"

namespace kineo::render {

/// All of a bake's reflections in one plain texture, so that a shader can read any probe without indexing descriptors.
/// A probe has a row of octahedral maps, from a mirror's to the roughest surface's. Texel centres lie on a map's edges,
/// where the halves that meet then hold the same values, so filtering needs no border.
struct ProbeAtlas {
    static constexpr size_t level_count = 5;

    /// In texels.
    struct RowLayout {
        uint32_t height = 1;
        /// For roughness from 0 to 1 in even steps: the left edge of that map, and its side.
        std::array<glm::uvec2, level_count> levels{};
    };

    /// With no cubes, the atlas is one transparent texel.
    explicit ProbeAtlas(std::span<const ProbeCube> cubes = {});

    gpu::Texture upload(const gpu::TransferContext& transfer) const;

    RowLayout rows;
    vk::Extent2D extent{1, 1};
    /// Each texel is four half floats.
    std::vector<uint64_t> texels{0};
};

}  // namespace kineo::render

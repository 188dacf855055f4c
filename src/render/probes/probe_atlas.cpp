#include "render/probes/probe_atlas.h"

#include <algorithm>
#include <glm/gtc/packing.hpp>

namespace kineo::render {
namespace {

/// The sizes of the levels with a roughness above 0. A texel is narrower than the specular lobe of its level.
constexpr std::array<uint32_t, ProbeAtlas::level_count - 1> prefiltered_sizes{48, 24, 16, 16};

/// The inverse of `encode_octahedral` in shaders/octahedral.glsl.
Vec3 decode_octahedral(Vec2 coordinates) {
    const float height = 1 - std::abs(coordinates.x) - std::abs(coordinates.y);
    if (height < 0)
        coordinates = (1.0f - glm::abs(Vec2(coordinates.y, coordinates.x))) *
                      Vec2(coordinates.x < 0 ? -1 : 1, coordinates.y < 0 ? -1 : 1);
    return glm::normalize(Vec3(coordinates.x, height, coordinates.y));
}

/// What a GGX surface that faces `normal` reflects when seen head on (Karis, "Real Shading in Unreal Engine 4", 2013).
/// Summing every patch leaves no noise.
Vec4 convolve_ggx(std::span<const ProbeCube::Patch> patches, Vec3 normal, float roughness) {
    const float alpha_squared = roughness * roughness * roughness * roughness;
    Vec4 sum(0);
    float total_weight = 0;
    for (const ProbeCube::Patch& patch : patches) {
        const float cosine = glm::dot(patch.direction, normal);
        if (cosine <= 0) continue;
        const float halfway_cosine_squared = (1 + cosine) / 2;
        const float denominator = 1 + halfway_cosine_squared * (alpha_squared - 1);
        const float weight = patch.solid_angle * cosine / (denominator * denominator);
        sum += patch.light * weight;
        total_weight += weight;
    }
    return sum / total_weight;
}

/// Takes four samples per texel, or straight edges would show the map's diagonal grid.
Vec4 sample_supersampled(const ProbeCube& cube, Vec2 coordinates, float texel) {
    Vec4 sum(0);
    for (const Vec2 offset : {Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1), Vec2(1, 1)}) {
        sum += cube.sample_direction(decode_octahedral(coordinates + offset * (texel / 3)));
    }
    return sum / 4.0f;
}

/// `output` starts at the map's top left, and has rows of `stride` texels.
void write_map(const ProbeCube& cube, float roughness, uint32_t map_size, std::span<uint64_t> output, size_t stride) {
    const auto patches = roughness > 0 ? cube.compute_patches(map_size / 2) : std::vector<ProbeCube::Patch>();
    const float texel = 2 / static_cast<float>(map_size - 1);
    for (uint32_t y = 0; y < map_size; ++y) {
        for (uint32_t x = 0; x < map_size; ++x) {
            const Vec2 coordinates = Vec2(x, y) * texel - 1.0f;
            output[y * stride + x] =
                glm::packHalf4x16(roughness > 0 ? convolve_ggx(patches, decode_octahedral(coordinates), roughness)
                                                : sample_supersampled(cube, coordinates, texel));
        }
    }
}

}  // namespace

ProbeAtlas::ProbeAtlas(std::span<const ProbeCube> cubes) {
    if (cubes.empty()) return;
    auto& [row_height, levels] = rows;
    row_height = std::max(2 * cubes.front().resolution, prefiltered_sizes.front());
    extent = vk::Extent2D{.width = 0, .height = row_height * gpu::get_count(cubes)};
    for (size_t level = 0; level < level_count; ++level) {
        levels[level] = {extent.width, level == 0 ? row_height : prefiltered_sizes[level - 1]};
        extent.width += levels[level].y;
    }
    texels.resize(size_t{extent.width} * extent.height);
    for (size_t probe = 0; probe < cubes.size(); ++probe) {
        for (size_t level = 0; level < level_count; ++level) {
            const auto offset = std::span(texels).subspan(probe * row_height * extent.width + levels[level].x);
            write_map(cubes[probe], static_cast<float>(level) / (level_count - 1), levels[level].y, offset,
                      extent.width);
        }
    }
}

gpu::Texture ProbeAtlas::upload(const gpu::TransferContext& transfer) const {
    using enum vk::ImageUsageFlagBits;
    return {
        transfer,
        transfer.staging.write<uint64_t>(texels),
        {.extent = extent, .format = vk::Format::eR16G16B16A16Sfloat, .usage = eSampled | eTransferSrc | eTransferDst}};
}

}  // namespace kineo::render

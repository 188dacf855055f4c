#include "kineo/skeletal/quality.h"

#include <algorithm>
#include <utility>

namespace kineo {
namespace {

/// Keeps the `max_count` largest weights of the vertex in `lane`, and returns whether it had more. Of equal weights,
/// the first stays.
bool truncate_influences(std::span<SimdBlock> rows, size_t lane, size_t max_count) {
    const auto get_weight = [lane](const SimdBlock& row) { return row[lane]; };
    if (std::cmp_less_equal(std::ranges::count_if(rows, [](float w) { return w > 0; }, get_weight), max_count))
        return false;

    // The kept weights are marked by their sign.
    float total_weight = 0;
    for (size_t kept_count = 0; kept_count < max_count; ++kept_count) {
        float& strongest = (*std::ranges::max_element(rows, {}, get_weight))[lane];
        total_weight += strongest;
        strongest = -strongest;
    }
    for (SimdBlock& row : rows) row[lane] = row[lane] < 0 ? -row[lane] / total_weight : 0;
    return true;
}

}  // namespace

Mesh with_quality(const Mesh& mesh, Quality quality) {
    if (quality == Quality::all) return mesh;
    const size_t max_count = quality == Quality::one ? 1 : quality == Quality::two ? 2 : 4;
    const SkinBlocks& blocks = mesh.blocks;
    std::vector<SkinBlocks::Start> starts(blocks.starts.begin(), blocks.starts.end());
    std::vector<uint32_t> bindings;
    std::vector<SimdBlock> weights;
    std::vector<SimdBlock> rows;
    bool is_truncated = false;
    for (size_t block = 0; block < get_block_count(mesh.vertex_count); ++block) {
        const uint32_t first = blocks.starts[block].influence;
        rows.assign(blocks.weights.begin() + first, blocks.weights.begin() + blocks.starts[block + 1].influence);
        for (size_t lane = 0; lane < block_size && rows.size() > max_count; ++lane) {
            is_truncated |= truncate_influences(rows, lane, max_count);
        }
        for (size_t row = 0; row < rows.size(); ++row) {
            if (rows[row] == SimdBlock{}) continue;
            bindings.push_back(blocks.bindings[first + row]);
            weights.push_back(rows[row]);
        }
        starts[block + 1].influence = static_cast<uint32_t>(bindings.size());
    }
    if (!is_truncated) return mesh;

    Mesh truncated = mesh;
    truncated.blocks.starts = std::move(starts);
    truncated.blocks.bindings = std::move(bindings);
    truncated.blocks.weights = std::move(weights);
    return truncated;
}

}  // namespace kineo

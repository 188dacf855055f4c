#include "cook/mesh/vertex_order.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "kineo/core/simd_block.h"

namespace kineo::cooking {
namespace {

/// The number of vertex groups that are tried for each lane of a block, which keeps the time linear.
constexpr size_t max_tested_group_count = 48;

/// Vertices that the same joints move.
struct VertexGroup {
    std::span<const Influence> influences;
    std::span<const uint32_t> vertices;
};

/// Fills one block from the front of `groups`, each time with the group that adds the fewest joints.
void fill_block(std::deque<VertexGroup>& groups, std::vector<uint32_t>& order) {
    std::vector<uint32_t> bindings;
    const auto is_new = [&](const Influence& entry) { return !std::ranges::binary_search(bindings, entry.binding); };
    // Among groups that add equally many, the one with the most joints is the hardest to fit elsewhere.
    const auto compute_cost = [&](const VertexGroup& group) {
        return std::pair(std::ranges::count_if(group.influences, is_new), -std::ssize(group.influences));
    };
    for (size_t free_lane_count = block_size; free_lane_count > 0 && !groups.empty();) {
        const auto tested_count =
            static_cast<ptrdiff_t>(bindings.empty() ? 1 : std::min(groups.size(), max_tested_group_count));
        const auto best_group =
            std::ranges::min_element(groups.begin(), groups.begin() + tested_count, {}, compute_cost);
        for (const Influence& influence : best_group->influences) {
            if (is_new(influence))
                bindings.insert(std::ranges::lower_bound(bindings, influence.binding), influence.binding);
        }
        const std::span<const uint32_t> added_vertices =
            best_group->vertices.first(std::min(free_lane_count, best_group->vertices.size()));
        order.insert(order.end(), added_vertices.begin(), added_vertices.end());
        free_lane_count -= added_vertices.size();
        best_group->vertices = best_group->vertices.subspan(added_vertices.size());
        if (best_group->vertices.empty()) groups.erase(best_group);
    }
}

}  // namespace

std::vector<uint32_t> sort_vertices_by_joints(std::span<const std::span<const Influence>> vertices) {
    const auto is_ordered_before = [&](uint32_t a, uint32_t b) {
        return std::ranges::lexicographical_compare(vertices[a], vertices[b], {}, &Influence::binding,
                                                    &Influence::binding);
    };
    std::vector<uint32_t> sorted(vertices.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, is_ordered_before);

    std::vector<uint32_t> order;
    std::deque<VertexGroup> remainders;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto end =
            std::find_if(first, sorted.end(), [&](uint32_t other) { return is_ordered_before(*first, other); });
        const auto full_blocks_end = end - (end - first) % static_cast<ptrdiff_t>(block_size);
        order.insert(order.end(), first, full_blocks_end);
        if (full_blocks_end != end) remainders.push_back({vertices[*first], {full_blocks_end, end}});
        first = end;
    }
    while (!remainders.empty()) fill_block(remainders, order);
    return order;
}

}  // namespace kineo::cooking

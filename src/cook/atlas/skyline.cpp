// A variant of best-fit skyline packing: the shallowest gap takes the tallest box that is narrow enough. Ending with
// the shortest boxes leaves a level edge.
#include "cook/atlas/skyline.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

namespace kineo::atlas {
namespace {

/// The unplaced boxes, tallest first, in a segment tree that stores the minimum width of each range.
class PendingRectangles {
public:
    explicit PendingRectangles(std::span<const glm::ivec2> sizes)
        : order_(sizes.size()), leaf_count_(std::bit_ceil(sizes.size())), min_widths_(2 * leaf_count_, INT_MAX) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, {}, [&](uint32_t box) { return std::tuple(-sizes[box].y, -sizes[box].x, box); });
        for (size_t rank = 0; rank < order_.size(); ++rank) min_widths_[leaf_count_ + rank] = sizes[order_[rank]].x;
        for (size_t node = leaf_count_ - 1; node > 0; --node) update_node(node);
    }

    /// Removes and returns the tallest box of at most this width.
    std::optional<uint32_t> pop_tallest(int32_t width) {
        if (min_widths_[1] > width) return std::nullopt;
        size_t leaf = 1;
        while (leaf < leaf_count_) leaf = min_widths_[2 * leaf] <= width ? 2 * leaf : 2 * leaf + 1;
        min_widths_[leaf] = INT_MAX;
        for (size_t node = leaf / 2; node > 0; node /= 2) update_node(node);
        return order_[leaf - leaf_count_];
    }

private:
    void update_node(size_t node) { min_widths_[node] = std::min(min_widths_[2 * node], min_widths_[2 * node + 1]); }

    std::vector<uint32_t> order_;
    size_t leaf_count_;
    std::vector<int32_t> min_widths_;
};

/// How far down each column is filled, as runs of equal depth between two walls.
class Skyline {
public:
    struct Gap {
        int32_t x, y, width;
        /// The depths beside it, both greater than its own.
        int32_t left, right;
    };

    explicit Skyline(int32_t width) : runs_{{-1, INT_MAX}, {0, 0}, {width, INT_MAX}}, runs_by_depth_{{0, 0}} {}

    Gap find_shallowest_gap() const {
        const auto run = runs_.find(runs_by_depth_.begin()->second);
        const auto next = std::next(run);
        return {run->first, run->second, next->first - run->first, std::prev(run)->second, next->second};
    }

    /// Fills `width` columns of the gap, from `x`, down to `depth`.
    void fill_gap(const Gap& gap, int32_t x, int32_t width, int32_t depth) {
        if (x + width < gap.x + gap.width) start_run(x + width, gap.y);
        start_run(x, depth);
        merge_with_previous(x + width);
        merge_with_previous(x);
    }

private:
    void start_run(int32_t x, int32_t depth) {
        const auto [run, is_new] = runs_.emplace(x, depth);
        if (!is_new) runs_by_depth_.erase({std::exchange(run->second, depth), x});
        runs_by_depth_.emplace(depth, x);
    }

    void merge_with_previous(int32_t x) {
        const auto run = runs_.find(x);
        if (std::prev(run)->second != run->second) return;
        runs_by_depth_.erase({run->second, x});
        runs_.erase(run);
    }

    /// The depth from each x on.
    std::map<int32_t, int32_t> runs_;
    std::set<std::pair<int32_t, int32_t>> runs_by_depth_;
};

}  // namespace

std::optional<std::vector<glm::ivec2>> pack_boxes(std::span<const glm::ivec2> sizes, glm::ivec2 bin_size) {
    std::vector<glm::ivec2> corners(sizes.size());
    PendingRectangles pending(sizes);
    Skyline skyline(bin_size.x);
    for (size_t placed_count = 0; placed_count < sizes.size();) {
        const Skyline::Gap gap = skyline.find_shallowest_gap();
        const std::optional<uint32_t> box = pending.pop_tallest(gap.width);
        if (!box) {
            if (gap.width == bin_size.x) return std::nullopt;
            skyline.fill_gap(gap, gap.x, gap.width, std::min(gap.left, gap.right));
            continue;
        }
        const glm::ivec2 size = sizes[*box];
        if (gap.y + size.y > bin_size.y) return std::nullopt;
        // Align with the deeper side, so that the rest of the gap merges with the other side sooner.
        corners[*box] = {gap.left >= gap.right ? gap.x : gap.x + gap.width - size.x, gap.y};
        skyline.fill_gap(gap, corners[*box].x, size.x, gap.y + size.y);
        ++placed_count;
    }
    return corners;
}

}  // namespace kineo::atlas

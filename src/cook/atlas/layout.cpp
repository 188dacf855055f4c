#include "cook/atlas/layout.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "cook/atlas/skyline.h"

namespace kineo::atlas {
namespace {

int64_t compute_area(glm::ivec2 size) {
    return int64_t{size.x} * size.y;
}

glm::ivec2 swap_axes_if(glm::ivec2 pair, bool should_swap) {
    return should_swap ? glm::ivec2(pair.y, pair.x) : pair;
}

/// One orientation of the images for the skyline packer. A box is an image with its extrusion, and padding on two
/// sides.
class LayoutCandidate {
public:
    /// `is_transposed` swaps x and y for the skyline. With `force_landscape`, no box is taller than it is wide there.
    LayoutCandidate(std::span<const glm::ivec2> sizes, const PackOptions& options, bool is_transposed,
                    bool force_landscape)
        : sizes_(sizes),
          options_(options),
          padding_(static_cast<int32_t>(options.padding)),
          is_transposed_(is_transposed) {
        for (const glm::ivec2 size : sizes) {
            const glm::ivec2 box =
                swap_axes_if(size, is_transposed) + static_cast<int32_t>(2 * options.extrude) + padding_;
            rotated_.push_back(force_landscape && box.y > box.x);
            boxes_.push_back(swap_axes_if(box, rotated_.back()));
            area_ += compute_area(box);
            max_box_width_ = std::max(max_box_width_, boxes_.back().x);
        }
    }

    /// The padding of the last boxes extends beyond the edge of the page.
    int32_t get_max_width() const { return static_cast<int32_t>(*options_.max_size) + padding_; }

    /// Returns the widths of pages from about 1:2 to 2:1, with more candidates if there are few boxes.
    std::set<int32_t> list_widths() const {
        std::set<int32_t> widths{get_max_width()};
        const auto add_width = [&](double width) {
            widths.insert(std::clamp(static_cast<int32_t>(width), max_box_width_, get_max_width()));
        };
        if (options_.power_of_two) {
            for (int32_t side = 1; side < get_max_width(); side *= 2) add_width(side + padding_);
            return widths;
        }
        const double square_side = std::sqrt(static_cast<double>(area_));
        const double min_width = std::max(0.7 * square_side, static_cast<double>(area_) / get_max_width());
        const double max_width = std::min<double>(1.5 * square_side, get_max_width());
        const int step_count = std::clamp(20'000 / static_cast<int>(boxes_.size()), 2, 64);
        for (int step = 0; step < step_count; ++step)
            add_width(min_width + (max_width - min_width) * step / (step_count - 1));
        return widths;
    }

    std::optional<Layout> make_layout(int32_t width) const {
        const glm::ivec2 bin_size(width, get_max_width());
        const auto corners = area_ <= compute_area(bin_size) ? pack_boxes(boxes_, bin_size) : std::nullopt;
        if (!corners) return std::nullopt;
        Layout layout;
        const auto extrude = static_cast<int32_t>(options_.extrude);
        for (size_t box = 0; box < boxes_.size(); ++box) {
            const glm::ivec2 corner = swap_axes_if((*corners)[box], is_transposed_) + extrude;
            const glm::ivec2 size = swap_axes_if(sizes_[box], rotated_[box]);
            layout.placements.push_back({{corner.x, corner.y, size.x, size.y}, rotated_[box]});
            layout.size = glm::max(layout.size, corner + size + extrude);
        }
        if (options_.power_of_two) {
            layout.size = {std::bit_ceil<uint32_t>(layout.size.x), std::bit_ceil<uint32_t>(layout.size.y)};
        }
        return layout;
    }

private:
    std::span<const glm::ivec2> sizes_;
    const PackOptions& options_;
    int32_t padding_;
    bool is_transposed_;
    std::vector<glm::ivec2> boxes_;
    std::vector<bool> rotated_;
    int64_t area_ = 0;
    int32_t max_box_width_ = 0;
};

/// Returns the area plus a small penalty for the longer side, so that a page is elongated only for a real saving.
int64_t compute_layout_cost(const Layout& layout) {
    const int64_t max_side = std::max(layout.size.x, layout.size.y);
    return 256 * compute_area(layout.size) + max_side * max_side;
}

}  // namespace

bool fits_one_page(std::span<const glm::ivec2> sizes, const PackOptions& options) {
    const LayoutCandidate candidate(sizes, options, false, false);
    return candidate.make_layout(candidate.get_max_width()).has_value();
}

Layout compute_layout(std::span<const glm::ivec2> sizes, const PackOptions& options) {
    if (sizes.empty()) return {};
    std::optional<Layout> best_layout;
    const auto try_all_widths = [&](bool is_transposed, bool force_landscape) {
        const LayoutCandidate candidate(sizes, options, is_transposed, force_landscape);
        for (const int32_t width : candidate.list_widths()) {
            std::optional<Layout> layout = candidate.make_layout(width);
            if (layout && (!best_layout || compute_layout_cost(*layout) < compute_layout_cost(*best_layout)))
                best_layout = std::move(layout);
        }
    };
    try_all_widths(false, false);
    try_all_widths(true, false);
    if (options.rotate) try_all_widths(false, true);
    return std::move(*best_layout);
}

}  // namespace kineo::atlas

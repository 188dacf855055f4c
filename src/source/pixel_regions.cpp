#include "source/pixel_regions.h"

#include <algorithm>
#include <span>

#include "kineo/core/math.h"

namespace kineo::source {

PixelRect unite_rects(const PixelRect& first, const PixelRect& second) {
    if (first.empty()) return second;
    if (second.empty()) return first;
    const int32_t left = std::min(first.x, second.x);
    const int32_t top = std::min(first.y, second.y);
    return {left, top, std::max(first.x + first.width, second.x + second.width) - left,
            std::max(first.y + first.height, second.y + second.height) - top};
}

PixelRect clip_to_canvas(glm::i64vec2 corner, glm::i64vec2 size, glm::ivec2 canvas_size) {
    const glm::ivec2 low(glm::clamp(corner, glm::i64vec2(0), glm::i64vec2(canvas_size)));
    const glm::ivec2 high(glm::clamp(corner + size, glm::i64vec2(0), glm::i64vec2(canvas_size)));
    const PixelRect clipped{low.x, low.y, high.x - low.x, high.y - low.y};
    return clipped.empty() ? PixelRect{} : clipped;
}

PixelRect find_visible_bounds(const Image& image, const PixelRect& region) {
    const auto is_visible = [](Rgba8 pixel) { return pixel.a != 0; };
    PixelRect bounds;
    if (region.empty()) return bounds;
    for (int32_t y = region.y; y < region.y + region.height; ++y) {
        const std::span row(&image.at(region.x, y), static_cast<size_t>(region.width));
        const auto first = std::ranges::find_if(row, is_visible);
        if (first == row.end()) continue;
        const auto last = std::find_if(row.rbegin(), row.rend(), is_visible).base();
        const int32_t left = region.x + static_cast<int32_t>(first - row.begin());
        bounds = unite_rects(bounds, {left, y, static_cast<int32_t>(last - first), 1});
    }
    return bounds;
}

Image crop_image(const Image& image, const PixelRect& rect, bool rotated) {
    if (rect.empty()) return {};
    AtlasRegion cell{.rect = rect, .rotated = rotated};
    cell.size = {cell.get_trim_rect().width, cell.get_trim_rect().height};
    return cell.extract_image(image);
}

Image trim_frame(const Image& page, AtlasRegion& cell) {
    const PixelRect visible = find_visible_bounds(page, cell.rect);
    Image trimmed = crop_image(page, visible, cell.rotated);
    const int32_t right_margin = cell.rect.x + cell.rect.width - visible.x - visible.width;
    const glm::ivec2 margin(visible.x - cell.rect.x, visible.y - cell.rect.y);
    // In a rotated cell, the top margin is the frame's left one, and the right margin is the frame's top one.
    cell.offset += cell.rotated ? glm::ivec2(margin.y, right_margin) : margin;
    if (visible.empty()) cell.offset = {0, 0};
    cell.rect = {0, 0, static_cast<int32_t>(trimmed.width), static_cast<int32_t>(trimmed.height)};
    cell.rotated = false;
    return trimmed;
}

}  // namespace kineo::source

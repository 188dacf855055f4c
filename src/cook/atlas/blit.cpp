#include "cook/atlas/blit.h"

#include <algorithm>
#include <vector>

namespace kineo::atlas {
namespace {

Rgba8 compute_transparent_neighbor_mean(const Image& page, uint32_t x, uint32_t y) {
    glm::uvec4 sum(0);
    for (uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, page.height); ++row) {
        for (uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, page.width); ++column) {
            const Rgba8 pixel = page.at(column, row);
            sum += glm::uvec4(pixel.r, pixel.g, pixel.b, 1) * uint32_t{pixel.a};
        }
    }
    const auto compute_mean = [&](uint32_t total) { return static_cast<uint8_t>(total / sum.a); };
    return {compute_mean(sum.r), compute_mean(sum.g), compute_mean(sum.b), 0};
}

}  // namespace

void blit_image(const Image& image, const PixelRect& rect, bool rotated, int32_t extrude, Image& page) {
    for (int32_t y = -extrude; y < rect.height + extrude; ++y) {
        const int32_t source_row = std::clamp(y, 0, rect.height - 1);
        Rgba8* row = &page.at(rect.x, rect.y + y);
        if (!rotated) std::copy_n(&image.at(0, source_row), rect.width, row);
        for (int32_t x = 0; rotated && x < rect.width; ++x) row[x] = image.at(source_row, rect.width - 1 - x);
        std::fill_n(row - extrude, extrude, row[0]);
        std::fill_n(row + rect.width, extrude, row[rect.width - 1]);
    }
}

void bleed_colors(Image& page) {
    const uint32_t width = page.width;
    // For each column, with one more at both ends: whether this row or one beside it has a visible pixel there.
    std::vector<uint8_t> columns(width + 2);
    uint8_t* visible = columns.data();
    for (uint32_t y = 0; y < page.height; ++y) {
        Rgba8* row = &page.at(0, y);
        const Rgba8* above = y > 0 ? row - width : row;
        const Rgba8* below = y + 1 < page.height ? row + width : row;
        for (size_t x = 0; x < width; ++x) visible[x + 1] = above[x].a | row[x].a | below[x].a;
        for (uint32_t x = 0; x < width; ++x) {
            if (row[x].a == 0 && (visible[x] | visible[x + 1] | visible[x + 2]) != 0) {
                row[x] = compute_transparent_neighbor_mean(page, x, y);
            }
        }
    }
}

}  // namespace kineo::atlas

#include "render/crowd/cell_trimming.h"

#include <algorithm>

namespace kineo::render {
namespace {

/// A steeper plane would be seen edge on from not far away.
constexpr double max_plane_slope = 1.2;

/// In texels; see `decode_splat_depth` in shaders/crowd/surfel.glsl.
double decode_depth(uint64_t surfel) {
    const double depth_sqrt = static_cast<double>(surfel >> 44) / ((1 << 20) - 2);
    return depth_sqrt * depth_sqrt * cell_depth;
}

}  // namespace

TrimmedCell trim_cell(std::span<const uint64_t> texels, size_t stride, uint32_t cell_size,
                      std::vector<uint64_t>& stored_texels) {
    uint32_t left = cell_size, top = cell_size, right = 0, bottom = 0;
    double outline_count = 0, row_sum = 0, depth_sum = 0, row_square_sum = 0, product_sum = 0;
    for (uint32_t y = 1; y + 1 < cell_size; ++y) {
        const uint64_t* row_texels = &texels[y * stride];
        for (uint32_t x = 1; x + 1 < cell_size; ++x) {
            if (row_texels[x] == 0) continue;
            const bool is_inside = row_texels[x - 1] != 0 && row_texels[x + 1] != 0 && (row_texels - stride)[x] != 0 &&
                                   row_texels[x + stride] != 0;
            if (is_inside) continue;
            left = std::min(left, x);
            right = std::max(right, x + 1);
            top = std::min(top, y);
            bottom = y + 1;
            const double row = y - top + 0.5, depth = decode_depth(row_texels[x]);
            outline_count += 1;
            row_sum += row;
            depth_sum += depth;
            row_square_sum += row * row;
            product_sum += row * depth;
        }
    }
    if (outline_count == 0) return {};
    for (uint32_t y = top; y < bottom; ++y) {
        const auto row_texels = texels.subspan(y * stride + left, right - left);
        stored_texels.insert(stored_texels.end(), row_texels.begin(), row_texels.end());
    }
    const double row_variance = row_square_sum - row_sum * row_sum / outline_count;
    const double fitted_slope =
        bottom - top > 1 ? (product_sum - row_sum * depth_sum / outline_count) / row_variance : 0;
    const double slope = std::clamp(fitted_slope, -max_plane_slope, max_plane_slope);
    return {.first = {left, top},
            .size = {right - left, bottom - top},
            .plane = static_cast<float>((depth_sum - slope * row_sum) / outline_count),
            .slope = static_cast<float>(slope)};
}

}  // namespace kineo::render

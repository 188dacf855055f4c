#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kineo/core/math.h"

namespace kineo::bake::raster {

/// Fixed-point coordinates from the image's top left. Integer coordinates leave no cracks between triangles.
using SubpixelPoint = glm::vec<2, int64_t>;
inline constexpr int subpixel_bits = 8;
inline constexpr int64_t subpixels_per_pixel = 1 << subpixel_bits;

/// Twice the triangle's area; positive if it runs clockwise in the image.
inline int64_t compute_signed_area(SubpixelPoint a, SubpixelPoint b, SubpixelPoint c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The sample positions of an image: pixel centres, or the standard 4x MSAA pattern, whose samples lie on distinct
/// rows. The samples of a pixel have consecutive indices.
class SampleGrid {
public:
    static constexpr uint32_t max_sample_count = 4;

    SampleGrid(glm::uvec2 size, bool anti_aliased) : size_(size), sample_bits_(anti_aliased ? 2 : 0) {}

    glm::uvec2 size() const { return size_; }
    uint32_t get_sample_count() const { return 1U << sample_bits_; }
    size_t get_sample_index(int64_t x, int64_t y, uint32_t sample) const {
        return ((y * size_.x + x) << sample_bits_) + sample;
    }
    SubpixelPoint get_sample_point(int64_t x, int64_t y, uint32_t sample) const {
        constexpr std::array<int64_t, max_sample_count> offsets_in_eighths{3, 7, 1, 5};
        return {
            x * subpixels_per_pixel + (sample_bits_ == 0 ? 4 : offsets_in_eighths[sample]) * subpixels_per_pixel / 8,
            y * subpixels_per_pixel + ((sample * subpixels_per_pixel + subpixels_per_pixel / 2) >> sample_bits_)};
    }

    /// Calls `visit(sample_index, point, barycentrics)` for each sample in a clockwise triangle. `barycentrics` holds
    /// the weights of `b` and `c`. The top-left rule assigns a sample on a shared edge to one triangle.
    template <class Visit>
    void rasterize_triangle(SubpixelPoint a, SubpixelPoint b, SubpixelPoint c, const Visit& visit) const {
        const SubpixelPoint min_corner = glm::min(a, glm::min(b, c));
        const SubpixelPoint max_corner = glm::max(a, glm::max(b, c));
        const int row_bits = subpixel_bits - sample_bits_;
        const int64_t half_row = int64_t{1} << (row_bits - 1);
        const int64_t first_row = std::max<int64_t>((min_corner.y + half_row - 1) >> row_bits, 0);
        const int64_t end_row = std::min((max_corner.y + half_row) >> row_bits, int64_t{size_.y} << sample_bits_);
        const float inverse_area = 1 / static_cast<float>(compute_signed_area(a, b, c));
        const int64_t bias_a = get_edge_bias(b, c), bias_b = get_edge_bias(c, a), bias_c = get_edge_bias(a, b);
        for (int64_t row = first_row; row < end_row; ++row) {
            const int64_t y = row >> sample_bits_;
            const auto sample = static_cast<uint32_t>(row) & (get_sample_count() - 1);
            const SubpixelPoint row_start = get_sample_point(0, y, sample);
            const int64_t last_column = std::min((max_corner.x - row_start.x) >> subpixel_bits, int64_t{size_.x} - 1);
            for (int64_t x =
                     std::max<int64_t>((min_corner.x - row_start.x + subpixels_per_pixel - 1) >> subpixel_bits, 0);
                 x <= last_column; ++x) {
                const SubpixelPoint sample_point(row_start.x + x * subpixels_per_pixel, row_start.y);
                const int64_t edge_a = compute_signed_area(b, c, sample_point),
                              edge_b = compute_signed_area(c, a, sample_point),
                              edge_c = compute_signed_area(a, b, sample_point);
                if (((edge_a + bias_a) | (edge_b + bias_b) | (edge_c + bias_c)) < 0) continue;
                visit(get_sample_index(x, y, sample), sample_point, Vec2(edge_b, edge_c) * inverse_area);
            }
        }
    }

private:
    /// 0 for top and left edges, which keep the samples on them, and -1 for others.
    static int64_t get_edge_bias(SubpixelPoint from, SubpixelPoint to) {
        return to.y < from.y || (to.y == from.y && to.x > from.x) ? 0 : -1;
    }

    glm::uvec2 size_;
    int sample_bits_;
};

}  // namespace kineo::bake::raster

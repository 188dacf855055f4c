#include "formats/image/palette.h"
#include "kineo/core/math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace kineo::formats::image {
namespace {

/// One of the 256 entries is reserved for transparent or unchanged pixels.
constexpr size_t max_quantized_color_count = 255;
constexpr int cache_bits = 18;

/// The pixel with 1-bit alpha: opaque, or 0 for transparent.
uint32_t pack_pixel(Rgba8 pixel) {
    return pixel.a < 128 ? 0 : std::bit_cast<uint32_t>(Rgba8{pixel.r, pixel.g, pixel.b, 255});
}

glm::ivec3 to_rgb(Rgba8 color) {
    return {color.r, color.g, color.b};
}

int compute_dot_product(glm::ivec3 a, glm::ivec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

size_t hash_color(uint32_t color, int bits) {
    return color * 0x9E3779B1U >> (32 - bits);
}

std::optional<IndexedImage> index_losslessly(const Image& frame) {
    constexpr int table_bits = 10;
    std::array<std::optional<uint8_t>, 1 << table_bits> table{};
    IndexedImage output;
    output.indices.reserve(frame.pixels.size());
    for (const Rgba8 pixel : frame.pixels) {
        const auto color = std::bit_cast<Rgba8>(pack_pixel(pixel));
        size_t slot = hash_color(pack_pixel(pixel), table_bits);
        while (table[slot] && output.palette[*table[slot]] != color) slot = (slot + 1) % table.size();
        if (!table[slot]) {
            if (output.palette.size() == 256) return std::nullopt;
            table[slot] = static_cast<uint8_t>(output.palette.size());
            if (color.a == 0) output.transparent_index = table[slot];
            output.palette.push_back(color);
        }
        output.indices.push_back(*table[slot]);
    }
    return output;
}

struct ColorSample {
    glm::vec3 color;
    float weight;
};

/// One sample for each visible colour. Weights grow more slowly than areas, so that a background leaves entries for
/// details.
std::vector<ColorSample> compute_histogram(std::span<const Rgba8> pixels) {
    std::vector<std::pair<uint32_t, uint32_t>> runs;
    for (const Rgba8 pixel : pixels) {
        if (runs.empty() || runs.back().first != pack_pixel(pixel)) runs.emplace_back(pack_pixel(pixel), 0);
        ++runs.back().second;
    }
    std::ranges::sort(runs, {}, [](const auto& run) { return run.first; });
    std::vector<ColorSample> samples;
    uint32_t last = 0;
    for (const auto& [color, count] : runs) {
        if (color == 0) continue;
        if (color != last) samples.push_back({to_rgb(std::bit_cast<Rgba8>(color)), 0});
        samples.back().weight += static_cast<float>(count);
        last = color;
    }
    for (ColorSample& sample : samples) sample.weight = std::pow(sample.weight, 0.75f);
    return samples;
}

/// The samples that one palette entry stands for.
struct ColorBox {
    std::span<ColorSample> samples;
    glm::dvec3 mean{0};
    /// The axis with the largest weighted sum of squared deviations, and that sum.
    int axis = 0;
    double variance = 0;

    explicit ColorBox(std::span<ColorSample> box_samples) : samples(box_samples) {
        double total_weight = 0;
        glm::dvec3 squared_sum(0);
        for (const ColorSample& sample : samples) {
            const glm::dvec3 weighted = glm::dvec3(sample.color) * double{sample.weight};
            total_weight += sample.weight;
            mean += weighted;
            squared_sum += weighted * glm::dvec3(sample.color);
        }
        mean /= total_weight;
        const glm::dvec3 variances = squared_sum - mean * mean * total_weight;
        for (int channel = 1; channel < 3; ++channel) axis = variances[channel] > variances[axis] ? channel : axis;
        if (samples.size() > 1) variance = variances[axis];
    }
};

/// Bayer's 8x8 pattern of the thresholds 0 to 63.
constexpr auto bayer_thresholds = [] {
    std::array<std::array<uint8_t, 8>, 8> pattern{};
    for (unsigned y = 0; y < 8; ++y) {
        for (unsigned x = 0; x < 8; ++x) {
            for (unsigned bit = 0; bit < 3; ++bit) {
                pattern[y][x] = static_cast<uint8_t>(pattern[y][x] * 4 + ((x ^ y) >> bit & 1) * 2 + (y >> bit & 1));
            }
        }
    }
    return pattern;
}();

}  // namespace

// Repeatedly splits the box with the largest variance at its mean.
std::vector<Rgba8> choose_palette(std::span<const Rgba8> pixels, size_t max_color_count) {
    std::vector<ColorSample> samples = compute_histogram(pixels);
    if (samples.empty()) return {};
    std::vector<ColorBox> boxes{ColorBox(samples)};
    while (boxes.size() < std::min(max_color_count, samples.size())) {
        ColorBox& largest_box = *std::ranges::max_element(boxes, {}, &ColorBox::variance);
        const auto is_below_mean = [&](const ColorSample& sample) {
            return sample.color[largest_box.axis] < largest_box.mean[largest_box.axis];
        };
        const std::span<ColorSample> box_samples = largest_box.samples;
        const size_t upper_count = std::ranges::partition(box_samples, is_below_mean).size();
        largest_box = ColorBox(box_samples.first(box_samples.size() - upper_count));
        boxes.emplace_back(box_samples.last(upper_count));
    }
    std::vector<Rgba8> palette;
    for (const ColorBox& box : boxes) {
        const glm::vec<3, uint8_t> mean(glm::round(box.mean));
        palette.push_back({mean.x, mean.y, mean.z, 255});
    }
    return palette;
}

uint8_t find_nearest_entry(std::span<const Rgba8> palette, glm::ivec3 color) {
    // With the entry in the low byte, the search is one minimum, which vectorises.
    int best_key = INT32_MAX;
    for (size_t entry = 0; entry < palette.size(); ++entry) {
        const glm::ivec3 offset = to_rgb(palette[entry]) - color;
        best_key = std::min(best_key, compute_dot_product(offset, offset) * 256 + static_cast<int>(entry));
    }
    return static_cast<uint8_t>(best_key % 256);
}

Quantizer::DitherPair Quantizer::compute_dither_pair(uint32_t color) const {
    const glm::ivec3 target = to_rgb(std::bit_cast<Rgba8>(color));
    const uint8_t nearest_index = find_nearest_entry(palette_, target);
    const glm::ivec3 residual = target - to_rgb(palette_[nearest_index]);
    // The second entry is sought on the side of the colour opposite the nearest entry.
    const uint8_t second_index = find_nearest_entry(palette_, target + 3 * residual);
    const glm::ivec3 pair_offset = to_rgb(palette_[second_index]) - to_rgb(palette_[nearest_index]);
    const int second_weight =
        64 * compute_dot_product(residual, pair_offset) / std::max(compute_dot_product(pair_offset, pair_offset), 1);
    return {color, nearest_index, second_index, static_cast<uint8_t>(std::clamp(second_weight, 0, 64)),
            static_cast<uint32_t>(compute_dot_product(residual, residual))};
}

double Quantizer::dither_frame(const Image& frame, IndexedImage& output) {
    output = {.palette = palette_, .indices = std::vector<uint8_t>(frame.pixels.size())};
    uint64_t error = 0;
    for (uint32_t y = 0; y < frame.height; ++y) {
        for (uint32_t x = 0; x < frame.width; ++x) {
            uint8_t& index = output.indices[size_t{y} * frame.width + x];
            const uint32_t color = pack_pixel(frame.at(x, y));
            if (color == 0) {
                output.transparent_index = index = static_cast<uint8_t>(palette_.size());
                continue;
            }
            DitherPair& pair = pair_cache_[hash_color(color, cache_bits)];
            if (pair.color != color) pair = compute_dither_pair(color);
            index = bayer_thresholds[y % 8][x % 8] < pair.second_weight ? pair.second_index : pair.nearest_index;
            error += pair.error;
        }
    }
    if (output.transparent_index) output.palette.emplace_back();
    return static_cast<double>(error) / static_cast<double>(frame.pixels.size());
}

IndexedImage Quantizer::quantize(const Image& frame) {
    if (auto exact = index_losslessly(frame)) return std::move(*exact);
    IndexedImage output;
    if (!palette_.empty() && dither_frame(frame, output) <= 1.15 * initial_error_ + 0.05) return output;
    palette_ = choose_palette(frame.pixels, max_quantized_color_count);
    pair_cache_.assign(size_t{1} << cache_bits, {});
    initial_error_ = dither_frame(frame, output);
    return output;
}

}  // namespace kineo::formats::image

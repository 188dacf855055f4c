#include "ssim.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "kineo/core/math.h"

namespace kineo::bench {
namespace {

/// Of the two lumas a and b: a, b, aa + bb and ab.
using Moments = glm::dvec4;

double compute_luma(Rgba8 pixel) {
    return 0.299 * pixel.r + 0.587 * pixel.g + 0.114 * pixel.b;
}

std::vector<Moments> blur_along_axis(const std::vector<Moments>& values, glm::ivec2 size, glm::ivec2 axis) {
    constexpr int radius = 5;
    constexpr double sigma = 1.5;
    std::array<double, radius + 1> weights{};
    for (int tap = 0; tap <= radius; ++tap) weights.at(tap) = std::exp(-tap * tap / (2 * sigma * sigma));

    std::vector<Moments> result;
    result.reserve(values.size());
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            Moments sum(0);
            double total = 0;
            for (int tap = -radius; tap <= radius; ++tap) {
                const glm::ivec2 position = glm::clamp(glm::ivec2(x, y) + tap * axis, glm::ivec2(0), size - 1);
                sum += weights.at(std::abs(tap)) * values[position.y * size.x + position.x];
                total += weights.at(std::abs(tap));
            }
            result.push_back(sum / total);
        }
    }
    return result;
}

}  // namespace

Image downsample(const Image& image, uint32_t factor) {
    std::array<float, 256> linear_values{};
    for (size_t byte = 0; byte < linear_values.size(); ++byte) {
        linear_values.at(byte) = glm::convertSRGBToLinear(Vec3(static_cast<float>(byte) / 255)).x;
    }
    Image result(image.width / factor, image.height / factor);
    for (uint32_t y = 0; y < result.height; ++y) {
        for (uint32_t x = 0; x < result.width; ++x) {
            Vec3 sum(0);
            for (uint32_t index = 0; index < factor * factor; ++index) {
                const Rgba8 pixel = image.at(x * factor + index % factor, y * factor + index / factor);
                sum += Vec3(linear_values.at(pixel.r), linear_values.at(pixel.g), linear_values.at(pixel.b));
            }
            const Vec3 mean = sum / static_cast<float>(factor * factor);
            const glm::u8vec3 bytes(glm::round(glm::convertLinearToSRGB(mean, 2.4f) * 255.0f));
            result.at(x, y) = {bytes.r, bytes.g, bytes.b, 255};
        }
    }
    return result;
}

double compute_ssim(const Image& first, const Image& second, const std::vector<bool>& mask) {
    constexpr double c1 = 0.01 * 255 * 0.01 * 255, c2 = 0.03 * 255 * 0.03 * 255;
    std::vector<Moments> moments(first.pixels.size());
    std::ranges::transform(first.pixels, second.pixels, moments.begin(), [](Rgba8 first_pixel, Rgba8 second_pixel) {
        const double a = compute_luma(first_pixel), b = compute_luma(second_pixel);
        return Moments(a, b, a * a + b * b, a * b);
    });
    const glm::ivec2 size(first.width, first.height);
    moments = blur_along_axis(blur_along_axis(moments, size, {1, 0}), size, {0, 1});

    double sum = 0;
    for (size_t pixel = 0; pixel < moments.size(); ++pixel) {
        if (!mask[pixel]) continue;
        const Moments mean = moments[pixel];
        const double product = mean.x * mean.y, squares = mean.x * mean.x + mean.y * mean.y;
        sum += (2 * product + c1) * (2 * (mean.w - product) + c2) / ((squares + c1) * (mean.z - squares + c2));
    }
    return sum / static_cast<double>(std::ranges::count(mask, true));
}

}  // namespace kineo::bench

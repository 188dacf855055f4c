#include "kineo/scene/sprite_preview.h"

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "core/error.h"
#include "core/srgb.h"
#include "kineo/core/limits.h"

namespace kineo::scene {
namespace {

/// Returns the pixel corner nearest to the pivot, which may be outside the frame.
glm::dvec2 compute_pivot_pixel(const AtlasRegion& region) {
    return glm::floor(glm::dvec2(region.pivot) * glm::dvec2(region.size) + 0.501);
}

void blit_image(const Image& image, glm::uvec2 corner, Image& destination) {
    for (uint32_t y = 0; y < image.height; ++y) {
        std::copy_n(&image.at(0, y), image.width, &destination.at(corner.x, corner.y + y));
    }
}

/// Averages in linear space, weighted by alpha, so that transparent pixels leave no fringe.
Rgba8 compute_average_color(const Image& image, glm::uvec2 first, glm::uvec2 end) {
    glm::dvec4 sum(0);
    for (uint32_t y = first.y; y < end.y; ++y) {
        for (uint32_t x = first.x; x < end.x; ++x) {
            const auto [r, g, b, a] = image.at(x, y);
            if (a != 0) sum += glm::dvec4(from_srgb(r), from_srgb(g), from_srgb(b), 1) * static_cast<double>(a);
        }
    }
    if (sum.a == 0) return {};
    const glm::dvec3 color = glm::convertLinearToSRGB(glm::dvec3(sum) / sum.a, 2.4) * 255.0;
    const glm::u8vec4 bytes(glm::round(glm::dvec4(color, sum.a / ((end.x - first.x) * (end.y - first.y)))));
    return {bytes.r, bytes.g, bytes.b, bytes.a};
}

Image resize_image(const Image& image, glm::uvec2 size) {
    const glm::uvec2 source_size(image.width, image.height);
    const bool is_downscaling = size.x < source_size.x || size.y < source_size.y;
    Image result(size.x, size.y);
    for (uint32_t y = 0; y < size.y; ++y) {
        for (uint32_t x = 0; x < size.x; ++x) {
            const glm::uvec2 destination_pixel(x, y);
            const glm::uvec2 source_pixel = (2U * destination_pixel + 1U) * source_size / (2U * size);
            result.at(x, y) = is_downscaling ? compute_average_color(image, destination_pixel * source_size / size,
                                                                     (destination_pixel + 1U) * source_size / size)
                                             : image.at(source_pixel.x, source_pixel.y);
        }
    }
    return result;
}

Image fit_image(const Image& image, render::Size size) {
    const glm::uvec2 target_size(size.width, size.height);
    const glm::dvec2 source_size(image.width, image.height);
    const glm::dvec2 ratios = glm::dvec2(target_size) / source_size;
    const glm::uvec2 scaled_size(glm::max(glm::round(source_size * std::min(ratios.x, ratios.y)), 1.0));
    Image result(target_size.x, target_size.y);
    blit_image(resize_image(image, scaled_size), (target_size - scaled_size) / 2U, result);
    return result;
}

}  // namespace

Result<SpritePreview> SpritePreview::create(const Flipbook& flipbook, SpriteClip clip,
                                            std::optional<render::Size> size) {
    if (size && !size->is_drawable()) {
        return format_error(ErrorCode::invalid_argument, "size is {}x{}; expected a width and a height from 1 to {}",
                            size->width, size->height, render::Size::max_dimension);
    }
    std::vector<uint32_t> frame_indices;
    for (const SpriteKey& key : clip.get_sequence().keys) {
        if (key.frame) frame_indices.push_back(*key.frame);
    }
    if (frame_indices.empty()) frame_indices.push_back(0);

    glm::dvec2 extent_before_pivot(-HUGE_VAL);
    glm::dvec2 extent_after_pivot(-HUGE_VAL);
    for (const uint32_t frame : frame_indices) {
        const AtlasRegion& region = flipbook.cells[frame];
        extent_before_pivot = glm::max(extent_before_pivot, compute_pivot_pixel(region));
        extent_after_pivot = glm::max(extent_after_pivot, glm::dvec2(region.size) - compute_pivot_pixel(region));
    }
    const glm::dvec2 extent = glm::max(extent_before_pivot + extent_after_pivot, glm::abs(extent_before_pivot));
    if (std::max(extent.x, extent.y) > limits::max_image_dimension) {
        return format_error(ErrorCode::limit_exceeded,
                            "clip \"{}\": with their pivots aligned, the frames span {} pixels; expected at most {}",
                            clip.get_name(), std::max(extent.x, extent.y), limits::max_image_dimension);
    }

    SpritePreview preview(flipbook, std::move(clip));
    preview.extent_ = glm::max(extent_before_pivot + extent_after_pivot, 1.0);
    preview.pivot_ = extent_before_pivot;
    preview.size_ = size;
    return preview;
}

Image SpritePreview::draw(double seconds) const {
    Image image(extent_.x, extent_.y);
    const uint32_t frame = clip_.sample(seconds).index;
    if (frame < flipbook_->cells.size() && !flipbook_->cells[frame].rect.empty()) {
        blit_image(flipbook_->get_frame_image(frame), pivot_ - glm::ivec2(compute_pivot_pixel(flipbook_->cells[frame])),
                   image);
    }
    return size_ ? fit_image(image, *size_) : image;
}

}  // namespace kineo::scene

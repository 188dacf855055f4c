#include "formats/atlas/polygons.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "source/frame_image_store.h"
#include "source/pixel_regions.h"

namespace kineo::formats::atlas {
namespace {

using Triangle = std::array<glm::dvec2, 3>;

/// Points on an edge count as inside, whichever way the triangle winds.
bool contains_point(const Triangle& triangle, glm::dvec2 point) {
    bool is_left_of_any = false;
    bool is_right_of_any = false;
    for (size_t corner = 0; corner < 3; ++corner) {
        const glm::dvec2 edge = triangle[(corner + 1) % 3] - triangle[corner];
        const glm::dvec2 offset = point - triangle[corner];
        const double signed_area = edge.x * offset.y - edge.y * offset.x;
        is_left_of_any = is_left_of_any || signed_area < 0;
        is_right_of_any = is_right_of_any || signed_area > 0;
    }
    return !(is_left_of_any && is_right_of_any);
}

/// `vertices` are in pixels of the page. The result is relative to `origin`.
Triangle read_triangle(const Json& indices, const Json& vertices, glm::dvec2 origin) {
    Triangle triangle;
    for (size_t corner = 0; corner < 3; ++corner) {
        const uint64_t index = indices.at(corner).as_uint32();
        if (index >= vertices.size())
            indices.throw_error("vertex index is {}; expected less than {}", index, vertices.size());
        triangle[corner] = vertices.at(index).as_vector(glm::dvec2(0)) - origin;
    }
    return triangle;
}

/// The pixels of `rect` in `page` whose centres are inside the entry's triangles.
Image copy_polygon(const Json& entry, const Image& page, const PixelRect& rect, kineo::Budget& pixel_budget) {
    pixel_budget.consume(source::count_pixels(rect));
    if (entry["triangles"].size() == 0) return source::crop_image(page, rect);
    Image masked_image(rect.width, rect.height);
    const glm::dvec2 size(rect.width, rect.height);
    for (const Json& indices : entry["triangles"].get_elements()) {
        const Triangle triangle = read_triangle(indices, entry["verticesUV"], {rect.x, rect.y});
        const auto [first, second, third] = triangle;
        const glm::uvec2 min_corner(
            glm::clamp(glm::floor(glm::min(first, glm::min(second, third))), glm::dvec2(0), size));
        const glm::uvec2 max_corner(
            glm::clamp(glm::ceil(glm::max(first, glm::max(second, third))), glm::dvec2(0), size));
        pixel_budget.consume(max_corner.x - min_corner.x + 1, max_corner.y - min_corner.y + 1);
        for (uint32_t y = min_corner.y; y < max_corner.y; ++y) {
            for (uint32_t x = min_corner.x; x < max_corner.x; ++x) {
                if (contains_point(triangle, {x + 0.5, y + 0.5}))
                    masked_image.at(x, y) = page.at(rect.x + x, rect.y + y);
            }
        }
    }
    return masked_image;
}

}  // namespace

void extract_polygon_frames(std::span<const Json> entries, source::Sprites& sprites) {
    if (std::ranges::none_of(entries, [](const Json& entry) { return entry["triangles"].is_array(); })) return;
    kineo::Budget pixel_budget(limits::max_blended_pixel_count, "pixels in polygons");
    source::FrameImageStore store;
    for (size_t frame = 0; frame < entries.size(); ++frame) {
        AtlasRegion& region = sprites.frames[frame];
        const Image masked_image =
            copy_polygon(entries[frame], sprites.pages[region.page].image, region.rect, pixel_budget);
        region.rect.x = 0;
        region.rect.y = 0;
        region = store.add_frame(std::move(region), masked_image);
    }
    sprites.pages.clear();
    sprites.is_prepacked = false;
    sprites = std::move(store).attach_pages(std::move(sprites));
}

}  // namespace kineo::formats::atlas

#include "mesh/texture.h"

#include <algorithm>
#include <cmath>

#include "mesh/outfit.h"

namespace kineo::mannequin {
namespace {

constexpr int color_map_size = 1024;
constexpr int part_map_size = 4 * atlas_cell_count;

Rgba8 to_pixel(Color color) {
    const glm::ivec3 bytes(glm::round(color));
    return {static_cast<uint8_t>(bytes.r), static_cast<uint8_t>(bytes.g), static_cast<uint8_t>(bytes.b), 255};
}

/// Colours each pixel whose centre the triangle covers, by the point of the figure that it lands on.
void rasterize_triangle(const Surface& surface, BodyPart part, const std::array<Corner, 3>& corners, Image& image) {
    glm::dmat3 texels;
    glm::dmat3 points;
    glm::dvec2 min_texel(color_map_size);
    glm::dvec2 max_texel(0);
    for (int corner_index = 0; corner_index < 3; ++corner_index) {
        const glm::dvec2 texel = corners[corner_index].uv * double{color_map_size} - 0.5;
        texels[corner_index] = {texel, 1};
        points[corner_index] = surface.vertices[corners[corner_index].vertex].position;
        min_texel = glm::min(min_texel, texel);
        max_texel = glm::max(max_texel, texel);
    }
    const bool is_mirror_image = points[0].x + points[1].x + points[2].x < 0;
    if (is_mirror_image || std::abs(glm::determinant(texels)) < 1e-6) return;

    const glm::dmat3 to_barycentric = glm::inverse(texels);
    for (auto y = static_cast<uint32_t>(min_texel.y); y <= max_texel.y; ++y) {
        for (auto x = static_cast<uint32_t>(min_texel.x); x <= max_texel.x; ++x) {
            const Point barycentric = to_barycentric * Point(x, y, 1);
            if (std::min({barycentric.x, barycentric.y, barycentric.z}) < -1e-9) continue;
            image.at(x, y) = to_pixel(compute_color(part, points * barycentric));
        }
    }
}

/// Runs the paint outwards into a chart's bare pixels, so that filtering finds none.
void fill_margins(const Chart& chart, Image& image) {
    constexpr int cell = color_map_size / atlas_cell_count;
    const auto dilate_line = [&](glm::ivec2 pixel, glm::ivec2 step, int length) {
        for (int count = 1; count < length; ++count, pixel += step) {
            Rgba8& next = image.at(pixel.x + step.x, pixel.y + step.y);
            if (next.a == 0) next = image.at(pixel.x, pixel.y);
        }
    };
    const glm::ivec2 first = glm::ivec2(chart.x, chart.y) * cell;
    const glm::ivec2 size = glm::ivec2(chart.width, chart.height) * cell;
    const glm::ivec2 last = first + size - 1;
    for (int y = first.y; y <= last.y; ++y) {
        dilate_line({first.x, y}, {1, 0}, size.x);
        dilate_line({last.x, y}, {-1, 0}, size.x);
    }
    for (int x = first.x; x <= last.x; ++x) {
        dilate_line({x, first.y}, {0, 1}, size.y);
        dilate_line({x, last.y}, {0, -1}, size.y);
    }
}

Image make_color_map(const Surface& surface) {
    Image image(color_map_size, color_map_size);
    for (const auto& [part, corners] : surface.polygons) {
        for (size_t last = 2; last < corners.size(); ++last) {
            rasterize_triangle(surface, part, {corners[0], corners[last - 1], corners[last]}, image);
        }
    }
    for (const Chart& chart : charts) fill_margins(chart, image);
    return image;
}

/// A small map with one colour for each part.
Image make_part_map(Color (*get_color)(BodyPart)) {
    constexpr int cell = part_map_size / atlas_cell_count;
    Image image(part_map_size, part_map_size);
    for (size_t part = 0; part < charts.size(); ++part) {
        const Chart& chart = charts[part];
        const Rgba8 pixel = to_pixel(get_color(static_cast<BodyPart>(part)));
        for (int y = chart.y * cell; y < (chart.y + chart.height) * cell; ++y) {
            std::fill_n(&image.at(chart.x * cell, y), chart.width * cell, pixel);
        }
    }
    return image;
}

TextureBinding add_texture(std::string name, Image image, source::Model& model) {
    model.textures.push_back({.name = std::move(name), .image = std::move(image)});
    return {.texture = static_cast<uint32_t>(model.textures.size() - 1),
            .sampler = {AddressMode::clamp, AddressMode::clamp}};
}

}  // namespace

void add_material(const Surface& surface, source::Model& model) {
    const auto encode_roughness = [](BodyPart part) { return Color(0, 255 * get_roughness(part), 0); };
    model.materials.push_back({
        .name = "Mannequin",
        .roughness = 1,
        .emissive = Vec3(1),
        .colour_map = add_texture("colour", make_color_map(surface), model),
        .metallic_roughness_map = add_texture("roughness", make_part_map(encode_roughness), model),
        .emissive_map = add_texture("glow", make_part_map(get_emission), model),
    });
}

}  // namespace kineo::mannequin

#include "bake/sprites/normal_maps.h"

#include "bake/sprites/adjacent_pixels.h"
#include "kineo/core/math.h"

namespace kineo::bake {
namespace {

constexpr Vec3 flat_normal{0, 0, 1};

/// Zero for a clear pixel.
Vec3 decode_normal(Rgba8 pixel) {
    return pixel.a == 0 ? Vec3(0) : Vec3(pixel.r, pixel.g, pixel.b) / 127.5f - 1.0f;
}

Rgba8 encode_normal(Vec3 direction, uint8_t alpha) {
    const Vec3 normal = glm::length(direction) > 0.01f ? glm::normalize(direction) : flat_normal;
    const glm::vec<3, uint8_t> bytes(glm::round((normal + 1.0f) * 127.5f));
    return {bytes.x, bytes.y, bytes.z, alpha};
}

}  // namespace

Image mask_normals(const Image& colors, const Image& normals) {
    Image result(colors.width, colors.height);
    for (uint32_t y = 0; y < result.height; ++y) {
        for (uint32_t x = 0; x < result.width; ++x) {
            if (colors.at(x, y).a == 0) continue;
            Vec3 sum = decode_normal(normals.at(x, y));
            if (normals.at(x, y).a == 0) {
                for (const Rgba8 neighbor : get_adjacent_pixels(normals, x, y)) sum += decode_normal(neighbor);
            }
            result.at(x, y) = encode_normal(sum, colors.at(x, y).a);
        }
    }
    return result;
}

Image make_opaque_normal_map(Image page) {
    const Rgba8 flat_pixel = encode_normal(flat_normal, 255);
    // Packing has given the clear pixels round each frame the normals beside them, and left the rest zero.
    for (Rgba8& pixel : page.pixels) pixel = pixel == Rgba8() ? flat_pixel : Rgba8{pixel.r, pixel.g, pixel.b, 255};
    return page;
}

}  // namespace kineo::bake

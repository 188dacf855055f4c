#include "art.h"

namespace kineo::art {

Vec4 to_color(uint32_t color) {
    return Vec4(color >> 16, color >> 8 & 255, color & 255, 255) / 255.0f;
}

Image generate_image(uint32_t width, uint32_t height, const std::function<Vec4(Vec2)>& shade_pixel) {
    Image image(width, height);
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            const glm::u8vec4 bytes(glm::round(glm::clamp(shade_pixel(Vec2(x, y) + 0.5f), 0.0f, 1.0f) * 255.0f));
            if (bytes.a != 0) image.at(x, y) = {bytes.r, bytes.g, bytes.b, bytes.a};
        }
    }
    return image;
}

float hash_to_unit(int x, int y) {
    uint32_t bits = static_cast<uint32_t>(x) * 0x9e3779b1U + static_cast<uint32_t>(y) * 0x85ebca77U + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return static_cast<float>(bits >> 8) / 0x1p24f;
}

float sample_noise(Vec2 position, int period) {
    const glm::ivec2 cell(glm::floor(position));
    const Vec2 fraction = glm::smoothstep(0.0f, 1.0f, glm::fract(position));
    const auto sample_row = [&](int y) {
        return glm::mix(hash_to_unit(cell.x % period, y), hash_to_unit((cell.x + 1) % period, y), fraction.x);
    };
    return glm::mix(sample_row(cell.y), sample_row(cell.y + 1), fraction.y);
}

std::vector<NamedImage> make_all_images() {
    std::vector<NamedImage> images = make_landscape_layers();
    images.insert(images.end(), {{"explosion.png", make_explosion_sheet()},
                                 {"walker.png", make_walker_sheet()},
                                 {"ripples.png", make_ripple_texture()},
                                 {"flame.png", make_flame_sheet()},
                                 {"clouds.png", make_cloud_texture()}});
    return images;
}

}  // namespace kineo::art

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/math.h"
#include "kineo/source/model.h"

/// The images and the models of examples/scenes/art.
namespace kineo::art {

struct NamedImage {
    std::string file_name;
    Image image;
};

std::vector<NamedImage> make_all_images();

/// 24 frames, 6 by 4.
Image make_explosion_sheet();
/// A row of 8 frames for each of idle, walk, run and wave.
Image make_walker_sheet();
/// The atlas for `walker`, in Aseprite's JSON.
std::string make_walker_atlas();
/// The sky, and layers that repeat sideways.
std::vector<NamedImage> make_landscape_layers();
/// A web of light that repeats both ways.
Image make_ripple_texture();
/// A loop of 24 frames, 8 by 3.
Image make_flame_sheet();
/// The density of cloud, repeating both ways.
Image make_cloud_texture();
/// Pines, rocks and a hearth, on level ground at y = 0.
source::Model make_island_model();
/// A swallow-tailed flag on a pole that stands on the origin.
source::Model make_banner_model();

inline constexpr float two_pi = 6.2831853f;

/// 0xrrggbb as opaque sRGB from 0 to 1.
Vec4 to_color(uint32_t color);
/// Calls `shade_pixel` with the center of each pixel.
Image generate_image(uint32_t width, uint32_t height, const std::function<Vec4(Vec2)>& shade_pixel);
/// From 0 to 1, and always the same for the same arguments.
float hash_to_unit(int x, int y);
/// Smooth, from 0 to 1, with features one unit apart. It repeats along x after `period`.
float sample_noise(Vec2 position, int period = 256);

}  // namespace kineo::art

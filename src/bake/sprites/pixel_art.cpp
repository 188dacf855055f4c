#include "bake/sprites/pixel_art.h"

#include <algorithm>

#include "bake/sprites/adjacent_pixels.h"
#include "formats/image/palette.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

using Palette = std::vector<Rgba8>;

bool is_opaque(Rgba8 pixel) {
    return pixel.a >= 128;
}

Rgba8 find_nearest_color(const Palette& palette, Rgba8 color) {
    return palette[formats::image::find_nearest_entry(palette, {color.r, color.g, color.b})];
}

Palette read_explicit_palette(const PixelArt& style) {
    Palette palette;
    for (const Rgba8 pixel : style.palette) {
        const Rgba8 color{pixel.r, pixel.g, pixel.b, 255};
        if (!is_opaque(pixel) || std::ranges::contains(palette, color)) continue;
        if (palette.size() == PixelArt::max_color_count)
            throw_error(ErrorCode::limit_exceeded, "the palette has more than {} colours; expected 1 to {}",
                        palette.size(), PixelArt::max_color_count);
        palette.push_back(color);
    }
    if (palette.empty())
        throw_error(ErrorCode::invalid_argument, "the palette has no opaque colour; expected 1 to {}",
                    PixelArt::max_color_count);
    return palette;
}

Palette quantize_palette(const PixelArt& style, std::span<const Image> frames) {
    std::vector<Rgba8> pixels;
    for (const Image& frame : frames) std::ranges::copy_if(frame.pixels, std::back_inserter(pixels), is_opaque);
    Palette palette = formats::image::choose_palette(pixels, style.color_count - (style.outline ? 1 : 0));
    if (style.outline) palette.push_back({style.outline->r, style.outline->g, style.outline->b, 255});
    return palette;
}

void draw_outline(Rgba8 color, Image& frame) {
    const Image original = frame;
    for (uint32_t y = 0; y < original.height; ++y) {
        for (uint32_t x = 0; x < original.width; ++x) {
            if (!is_opaque(original.at(x, y)) && std::ranges::any_of(get_adjacent_pixels(original, x, y), is_opaque))
                frame.at(x, y) = color;
        }
    }
}

}  // namespace

void check_pixel_art(const PixelArt& style) {
    if (!style.palette.empty()) {
        read_explicit_palette(style);
    } else if (style.color_count < 2 || style.color_count > PixelArt::max_color_count) {
        throw_error(ErrorCode::invalid_argument, "the colour count is {}; expected 2 to {}", style.color_count,
                    PixelArt::max_color_count);
    }
}

void apply_pixel_art(const PixelArt& style, std::span<Image> frames) {
    const Palette palette = style.palette.empty() ? quantize_palette(style, frames) : read_explicit_palette(style);
    for (Image& frame : frames) {
        // Not dithered: a fixed pattern would appear to slide over a moving character.
        for (Rgba8& pixel : frame.pixels) pixel = is_opaque(pixel) ? find_nearest_color(palette, pixel) : Rgba8();
        if (style.outline) draw_outline(find_nearest_color(palette, *style.outline), frame);
    }
}

}  // namespace kineo::bake

// Times the GPU on a million small sprites that a shader animates, by its own timestamps.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "gpu_time.h"

namespace kineo::render {
namespace {

constexpr Size image_size{1920, 1080};
constexpr size_t sprite_count = 1'000'000;
constexpr uint32_t cell_side = 8;
constexpr GridFlipbook grid{.columns = 4, .rows = 4};

struct Case {
    const char* name;
    /// Of a sprite, in pixels.
    float side = 4;
    Filter filter = Filter::point;
    bool per_fragment = false;
    bool anti_aliased = false;
};

Image make_sheet() {
    Image sheet(grid.columns * cell_side, grid.rows * cell_side);
    std::mt19937 rng(1);
    const auto next_byte = [&] { return static_cast<uint8_t>(rng()); };
    std::ranges::generate(sheet.pixels, [&] { return Rgba8{next_byte(), next_byte(), next_byte(), next_byte()}; });
    return sheet;
}

std::vector<GridSprite> scatter_sprites(float side) {
    std::mt19937 rng(2);
    std::uniform_real_distribution<float> distribution(-0.5f, 0.5f);
    std::vector<GridSprite> sprites(sprite_count);
    for (GridSprite& sprite : sprites) {
        sprite = {{.position = {distribution(rng) * image_size.width, distribution(rng) * image_size.height, 0},
                   .scale = Vec2(side / cell_side)},
                  distribution(rng) * 10};
    }
    return sprites;
}

Result<double> measure_case(Renderer& renderer, SheetId sheet, const Case& draw_case) {
    const Result<SpriteBufferId> buffer = renderer.add(sheet, scatter_sprites(draw_case.side), {grid});
    if (!buffer) return make_error(buffer.error());
    ShaderSprites sprites{.buffer = *buffer, .per_fragment = draw_case.per_fragment};
    sprites.style.sampler.filter = draw_case.filter;
    const Result<double> median = bench::measure_median_gpu_seconds(renderer, image_size, [&](double seconds) {
        sprites.seconds = seconds;
        return Scene{.camera = {.view_height = float{image_size.height}},
                     .anti_aliased = draw_case.anti_aliased,
                     .sprites = {sprites}};
    });
    renderer.remove(*buffer);
    return median;
}

Result<void> run_cases(Renderer& renderer) {
    fmt::print("{} blended sprites at {}x{} on {}\n", sprite_count, image_size.width, image_size.height,
               renderer.get_device_name());
    const Result<SheetId> sheet = renderer.add(make_sheet());
    if (!sheet) return make_error(sheet.error());
    for (const Case& draw_case : {Case{"2x2 pixels", 2}, Case{"4x4 pixels"}, Case{"8x8 pixels", 8},
                                  Case{.name = "4x4, frame per fragment", .per_fragment = true},
                                  Case{.name = "4x4, linear filter", .filter = Filter::linear},
                                  Case{.name = "4x4, anti-aliased", .anti_aliased = true}}) {
        const Result<double> seconds = measure_case(renderer, *sheet, draw_case);
        if (!seconds) return make_error(seconds.error());
        fmt::print("  {:24} {:8.2f} ms\n", draw_case.name, *seconds * 1000);
    }
    return {};
}

}  // namespace
}  // namespace kineo::render

int main() try {
    auto renderer = kineo::render::Renderer::create();
    if (!renderer) return kineo::report(renderer.error());
    const kineo::Result<void> result = kineo::render::run_cases(*renderer);
    return result ? 0 : kineo::report(result.error());
} catch (const std::exception& error) {
    return kineo::report({error.what()});
}

// Times the GPU on crowds of mannequins, beside plain instanced skinning, and compares the two pictures.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <random>

#include "gpu_time.h"
#include "kineo/cook/character.h"
#include "kineo/cook/simplify.h"
#include "kineo/formats/image.h"
#include "kineo/load/files.h"
#include "kineo/support/exception.h"
#include "mannequin.h"
#include "ssim.h"

namespace kineo::bench {
namespace {

using namespace render;

constexpr float spacing = 1.25f;
constexpr uint32_t supersampling = 2;

struct Options {
    std::vector<size_t> counts{100'000, 1'000'000};
    uint32_t image_height = 1080;
    float camera_height = 6;
    uint32_t shadow_resolution = Lighting().shadow_resolution;
    std::filesystem::path image_directory;

    Size size() const { return {image_height * 16 / 9, image_height}; }
};

/// A square field from the origin along -Z. Each has its own clip, phase, speed and tint, and one in eight is in the
/// middle of a slow cross-fade.
std::vector<CrowdMember> make_field(size_t count, size_t clip_count) {
    std::mt19937 rng(1);
    const auto next_uniform = [&](float min, float max) {
        return std::lerp(min, max, static_cast<float>(rng()) * 0x1p-32f);
    };
    const auto make_random_clip = [&](double start) {
        return CrowdClip{static_cast<uint32_t>(rng() % clip_count),
                         {.speed = next_uniform(0.8f, 1.2f), .offset = next_uniform(0, 10)},
                         start};
    };
    const auto column_count = static_cast<size_t>(std::ceil(std::sqrt(count)));
    std::vector<CrowdMember> members(count);
    for (size_t index = 0; index < count; ++index) {
        const Vec2 cell =
            Vec2(glm::u64vec2(index % column_count, index / column_count)) - Vec2(column_count - 1, 0) / 2.0f;
        members[index] = {
            .place = {Vec3{cell.x + next_uniform(-0.3f, 0.3f), 0, next_uniform(-0.3f, 0.3f) - cell.y} * spacing,
                      next_uniform(-3.14f, 3.14f), next_uniform(0.92f, 1.08f)},
            .tint = {next_uniform(0.3f, 1), next_uniform(0.3f, 1), next_uniform(0.3f, 1)},
            .playing = make_random_clip(0)};
        if (index % 8 == 0) members[index].cross_fade(make_random_clip(next_uniform(-1.3f, 0)), 2);
    }
    return members;
}

/// From above the field's near edge, with the horizon near the top of the picture.
Scene make_scene(size_t count, const Options& options) {
    const float side = spacing * std::sqrt(static_cast<float>(count));
    return {.camera = {.position = {0, options.camera_height, 0},
                       .rotation = glm::angleAxis(glm::radians(-21.0f), Vec3(1, 0, 0)),
                       .vertical_fov = glm::radians(50.0f),
                       .nearest = 1,
                       .farthest = side + 50},
            .lighting = {.shadow_distance = 1.25f * (side + 50),
                         .softness = 0.5f,
                         .shadow_resolution = options.shadow_resolution},
            .ground = Ground{.radius = 4 * side}};
}

/// The pixels that members cover by at least a half.
std::vector<bool> compute_member_coverage(Renderer& renderer, Scene scene, Size size) {
    scene.transparent = true;
    scene.ground.reset();
    scene.crowds.front().cast_shadows = false;
    std::vector<bool> covered;
    for (const Rgba8 pixel : value_or_throw(renderer.draw(scene, size)).pixels) covered.push_back(pixel.a >= 128);
    return covered;
}

/// Detail is chosen as it is at the size that was timed.
Image render_supersampled(Renderer& renderer, Scene scene, Size size) {
    scene.crowds.front().detail /= supersampling;
    return downsample(value_or_throw(renderer.draw(scene, {size.width * supersampling, size.height * supersampling})),
                      supersampling);
}

void print_frame(std::string_view name, double seconds, const CrowdStatistics& counts) {
    fmt::print(
        "  {:22} {:9.2f} ms   {} in view, {} of them impostors; {} posed; {:.1f} M triangles, {:.1f} M in shadows\n",
        name, seconds * 1000, counts.visible_count, counts.impostor_count, counts.posed_count,
        static_cast<double>(counts.triangle_count) / 1e6, static_cast<double>(counts.shadow_triangle_count) / 1e6);
}

void measure_crowd(Renderer& renderer, const CrowdModel& model, size_t count, const Options& options) {
    const Size size = options.size();
    const std::vector<CrowdMember> members = make_field(count, model.character->clips.size());
    Scene scene = make_scene(count, options);

    const auto start_time = std::chrono::steady_clock::now();
    scene.crowds = {{value_or_throw(renderer.add({model}, members))}};
    const std::chrono::duration<double> creation_time = std::chrono::steady_clock::now() - start_time;
    fmt::print("{} characters, added in {:.2f} s\n", count, creation_time.count());
    const double seconds = value_or_throw(measure_median_gpu_seconds(renderer, size, [&](double frame_seconds) {
        scene.crowds.front().seconds = frame_seconds;
        return scene;
    }));
    print_frame("Crowd", seconds, renderer.statistics().crowds);
    const Image crowd_image = render_supersampled(renderer, scene, size);

    // One frame is enough: it takes so long that timings hardly vary.
    CrowdDraw& draw = scene.crowds.front();
    renderer.remove(draw.crowd);
    draw.crowd = value_or_throw(renderer.add({.model = model, .most_meshes = static_cast<uint32_t>(count)}, members));
    draw.detail = INFINITY;
    const std::vector<bool> covered = compute_member_coverage(renderer, scene, size);
    const double instanced_seconds = value_or_throw(renderer.time(scene, size));
    print_frame("Instanced full meshes", instanced_seconds, renderer.statistics().crowds);
    Scene unshadowed = scene;
    unshadowed.crowds.front().cast_shadows = false;
    const double unshadowed_seconds = value_or_throw(renderer.time(unshadowed, size));
    print_frame("  without shadows", unshadowed_seconds, renderer.statistics().crowds);
    const Image reference = render_supersampled(renderer, scene, size);
    renderer.remove(draw.crowd);

    fmt::print("  {:.0f} times as fast; SSIM {:.3f} over the {} pixels of characters\n", instanced_seconds / seconds,
               compute_ssim(crowd_image, reference, covered), std::ranges::count(covered, true));
    if (options.image_directory.empty()) return;
    for (const auto& [name, image] : {std::pair("crowd", &crowd_image), std::pair("full", &reference)}) {
        value_or_throw(write_file(options.image_directory / fmt::format("{}-{}.png", name, count),
                                  value_or_throw(formats::write_png(*image))));
    }
}

void measure_all(const Options& options) {
    Renderer renderer = value_or_throw(Renderer::create());
    const Character character = value_or_throw(cook(mannequin::make_model()));
    const std::vector<Simplified> simplified = simplify(character);
    fmt::print("Characters of {} triangles at {}x{}, with shadows and four samples a pixel, on {}\n",
               character.meshes.front().indices.size() / 3, options.size().width, options.image_height,
               renderer.get_device_name());
    for (const size_t count : options.counts) measure_crowd(renderer, {&character, simplified}, count, options);
}

}  // namespace
}  // namespace kineo::bench

int main(int argc, char** argv) try {
    kineo::bench::Options options;
    CLI::App app("Times crowds on the GPU. Without one, give small counts.");
    app.add_option("counts", options.counts, "Characters in each crowd");
    app.add_option("--lines", options.image_height, "The picture's height in pixels");
    app.add_option("--camera-height", options.camera_height, "In metres");
    app.add_option("--shadow-resolution", options.shadow_resolution, "Texels across each cascade");
    app.add_option("--pictures", options.image_directory, "A directory for the images that are compared");
    CLI11_PARSE(app, argc, argv);
    kineo::bench::measure_all(options);
} catch (const std::exception& error) {
    return kineo::report({error.what()});
}

// Times the GPU on scene files, at 1080p.
#include <fmt/format.h>

#include "gpu_time.h"
#include "kineo/scene/stage.h"

namespace kineo::bench {
namespace {

Result<double> time_scene(render::Renderer& renderer, const std::filesystem::path& path) {
    constexpr render::Size image_size{1920, 1080};
    const Result<scene::SceneFile> file = scene::load_scene(path);
    if (!file) return make_error(file.error());
    Result<scene::Stage> stage = scene::Stage::create(renderer, *file, image_size);
    if (!stage) return make_error(stage.error());
    return measure_median_gpu_seconds(renderer, image_size, [&](double seconds) { return stage->make_frame(seconds); });
}

}  // namespace
}  // namespace kineo::bench

int main(int argc, char** argv) try {
    if (argc < 2) return kineo::report({"usage: kineo-bench-scene SCENE..."});
    auto renderer = kineo::render::Renderer::create();
    if (!renderer) return kineo::report(renderer.error());
    fmt::print("1920x1080 on {}\n", renderer->get_device_name());
    for (const char* path : std::span(argv + 1, argv + argc)) {
        const kineo::Result<double> seconds = kineo::bench::time_scene(*renderer, path);
        if (!seconds) return kineo::report(seconds.error());
        fmt::print("{:8.2f} ms  {}\n", *seconds * 1000, path);
    }
} catch (const std::exception& error) {
    return kineo::report({error.what()});
}

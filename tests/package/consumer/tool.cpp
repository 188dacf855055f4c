// Draws a scene file, which takes every library.
#include <kineo/scene/stage.h>

#include <iostream>

int main(int /*argc*/, char** argv) {
    auto renderer = kineo::render::Renderer::create();
    if (!renderer) return kineo::report(renderer.error());
    const auto file = kineo::scene::load_scene(argv[1]);
    if (!file) return kineo::report(file.error());
    auto stage = kineo::scene::Stage::create(*renderer, *file, {64, 48});
    if (!stage) return kineo::report(stage.error());
    const auto picture = renderer->draw(stage->make_frame(0), {64, 48});
    if (!picture) return kineo::report(picture.error());
    std::cout << picture->pixels.size() << " pixels\n";
}

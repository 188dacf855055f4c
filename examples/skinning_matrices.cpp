#include <kineo/kineo.h>

#include <cstdio>

int main(int argc, char** argv) {
    auto hero = kineo::load_character(argc > 1 ? argv[1] : "mannequin.glb");
    if (!hero) return kineo::report(hero.error());
    auto clip = hero->clip(argc > 2 ? argv[2] : "dance");
    if (!clip) return kineo::report(clip.error());

    kineo::Animator animator(*hero);  // Allocates once, here.
    animator.play(*clip, {.wrap = kineo::Wrap::loop});
    for (int frame = 0; frame < 600; ++frame) animator.advance(1.0 / 60);
    std::printf("%zu matrices, ready to upload\n", animator.skinning_matrices().size());
}

// A thousand dancers in a line that leads away from the camera.
#include <kineo/kineo.h>

#include <cstdio>

int main(int argc, char** argv) {
    auto hero = kineo::load_character(argc > 1 ? argv[1] : "mannequin.glb");
    if (!hero) return kineo::report(hero.error());
    auto clip = hero->clip(argc > 2 ? argv[2] : "dance");
    if (!clip) return kineo::report(clip.error());

    kineo::Crowd crowd;
    const kineo::GroupId group = crowd.add_group(*hero);
    for (int index = 0; index < 1000; ++index) {
        const kineo::MemberId member = crowd.add(group);
        crowd.play(member, *clip, {.wrap = kineo::Wrap::loop, .offset = 0.1 * index});
        crowd.set_distance(member, static_cast<float>(index));
    }
    for (int frame = 0; frame < 600; ++frame) crowd.advance(1.0 / 60);
    std::printf("%zu matrices, ready to upload\n", crowd.skinning_matrices(group).size());
}

// Which frame of a sprite shows when.
#include <kineo/flipbook.h>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return kineo::report({"usage: example_flipbook SPRITES"});
    auto sprites = kineo::load_flipbook(argv[1]);
    if (!sprites) return kineo::report(sprites.error());

    const kineo::SpriteClip& clip = sprites->clips.front();
    for (const double seconds : {0.0, clip.cycle() / 2, clip.cycle()}) {
        const kineo::SpriteFrame& frame = clip.sample(seconds);  // Draw frame.quad with frame.uvs.
        std::printf("%.2f s: frame %u\n", seconds, frame.index);
    }
}

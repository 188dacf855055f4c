// A buoy rides the waves that a shader would draw.
#include <kineo/kineo.h>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return kineo::report({"usage: example_effect GRAPH"});
    auto water = kineo::load_effect(argv[1]);
    if (!water) return kineo::report(water.error());

    kineo::EffectState state(*water);  // state.uniforms() are for water->shader_text(...).
    for (const double seconds : {0.0, 0.5, 1.0}) {
        state.update({.seconds = seconds});
        std::printf("%.1f s: %.3f m high\n", seconds, state.vertex({.position = {1, 0, 0}}).position.y);
    }
}

#pragma once

#include "kineo/animator/animator.h"

// Uses an asset as a game would. Each throws if the asset violates an invariant that a game relies on.
namespace kineo::test {

void play_asset(const Character& character);
void play_asset(const Flipbook& flipbook);
/// Alone, on `make_sample_character` and on `make_sample_flipbook`, as far as it fits them.
void play_asset(const spec::Controller& spec);
void play_asset(const Effect& effect);

}  // namespace kineo::test

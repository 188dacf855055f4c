#pragma once

#include "kineo/kineo.h"

// One small asset of each kind. The files in version1/ were written from these.
namespace kineo::test {

/// An elbow 2 m along +X, with a triangle on the forearm whose first corner is 1 m further on. "bend" turns the elbow
/// by -90 degrees about Z in a second, while a morph lifts that corner by 1 m along Z.
Character make_sample_character();
/// A red cell for 0.1 s and a blue one for 0.3 s, in a loop called "bend".
Flipbook make_sample_flipbook();
/// Goes from "Rest" to "Bend" once "speed" is above 0.5.
spec::Controller make_sample_controller();
/// Its colour is the parameter "tint" times a half.
EffectGraph make_sample_effect();

}  // namespace kineo::test

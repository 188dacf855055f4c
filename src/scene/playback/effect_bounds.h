#pragma once

#include "scene/playback/object_player.h"

namespace kineo::scene {

/// The box, in the space of `object`, of where its effects move vertices during a scene of `duration` seconds. It is
/// for fitting the camera, so it is measured on a sample of vertices and times: interval bounds can be many times too
/// large, or infinite. It is empty if no effect moves vertices. `player` plays `object`.
Bounds measure_effect_bounds(const SceneObject& object, ObjectPlayer& player, double duration);

}  // namespace kineo::scene

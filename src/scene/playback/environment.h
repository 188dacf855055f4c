#pragma once

#include "kineo/scene/scene_file.h"

namespace kineo::scene {

/// Returns the camera, lighting, background and ground of `file`, without objects. `bounds` has a world-space box for
/// each object, which contains the object at all times. `aspect` is the image's width over its height.
render::Scene build_environment(const SceneFile& file, std::span<const Bounds> bounds, float aspect);

}  // namespace kineo::scene

#pragma once

#include <functional>

#include "kineo/core/root_motion.h"
#include "kineo/source/model.h"

namespace kineo::source {

/// Rewrites the tracks of `clip` so that the model is moved by `get_motion` of each phase, from 0 to 1. The ancestors
/// of `trunk` that the clip does not animate, such as a root joint, are not moved.
void bake_root_motion(const Model& model, Clip& clip, const std::function<RootMotion(double)>& get_motion,
                      std::optional<uint32_t> trunk = {});

/// Returns `clip` with its root path, if it has one, moved into its tracks.
Clip bake_root_path_into_tracks(const Model& model, Clip clip);

}  // namespace kineo::source

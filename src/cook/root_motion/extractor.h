#pragma once

#include "cook/root_motion/rig_metrics.h"
#include "kineo/cook/motion.h"

namespace kineo::cooking {

/// Returns the root path that `RootMotionMode::automatic` extracts from the tracks of `clip`, or an empty one.
/// `clip.root_path` must be empty.
std::vector<Vec4> find_automatic_root_path(const RigMetrics& rig, const source::Clip& clip);

/// `with_travel` in place, for a rig that is measured once. Throws for a clip that is too long to edit.
void apply_root_motion_mode(const RigMetrics& rig, RootMotionMode mode, source::Clip& clip);

}  // namespace kineo::cooking

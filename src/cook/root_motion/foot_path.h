#pragma once

#include "cook/root_motion/rig_metrics.h"

namespace kineo::cooking {

/// For a clip that was authored in place: the root path along which its planted feet do not slide, with one entry for
/// each of `source::compute_frame_times`. Empty if the feet do not push the ground in any direction.
std::vector<Vec4> derive_path_from_feet(const RigMetrics& rig, const source::Clip& clip);

}  // namespace kineo::cooking

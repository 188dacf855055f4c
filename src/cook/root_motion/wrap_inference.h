#pragma once

#include "cook/root_motion/rig_metrics.h"
#include "kineo/core/playhead.h"

namespace kineo::cooking {

/// `Wrap::loop` if the clip's last pose meets its first once root motion is removed, and otherwise `Wrap::once`. The
/// root motion may be in the clip's root path or still in its tracks.
Wrap infer_wrap(const RigMetrics& rig, const source::Clip& clip);

}  // namespace kineo::cooking

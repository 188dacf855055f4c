#pragma once

#include "kineo/source/clip_edit.h"
#include "kineo/source/model.h"

namespace kineo::cooking {

/// Returns `clip`, which is a clip for `model`, with `edit` applied and its root motion in its tracks. If `model`
/// cannot be mirrored, the result is not mirrored and the reason is appended to `warnings`. Other failures throw.
source::Clip apply_clip_edit(const source::Model& model, const source::Clip& clip, const source::ClipEdit& edit,
                             std::vector<std::string>& warnings);

}  // namespace kineo::cooking

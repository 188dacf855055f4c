#pragma once

#include "kineo/source/model.h"

// Trims clips in time, and preserves the exact shape of their curves. `clip.root_path` must be empty: see
// `bake_root_path_into_tracks`.
namespace kineo::source {

/// The part of `clip` from `start_seconds` to `end_seconds`, with the events in that range. `end_seconds` is not less
/// than `start_seconds`. Outside `clip`, its first or last pose holds.
Clip trim_clip(const Clip& clip, double start_seconds, double end_seconds);

/// `clip` from `start_seconds` to its end, followed by its part before `start_seconds`.
Clip rotate_clip(const Clip& clip, double start_seconds);

}  // namespace kineo::source

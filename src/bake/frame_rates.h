#pragma once

#include "bake/mesh_deformer.h"

namespace kineo::bake {

/// Sets `step_count`, `fps` and `frame_count` of `clip` for the rate nearest to `fps` that divides its duration evenly.
/// `is_closed_loop` omits the frame at the end.
void set_frame_rate(double fps, bool is_closed_loop, PlannedClip& clip);

/// The default of `PlanOptions::max_error`, in metres.
float compute_default_max_error(const Character& character);

/// Raises the rate of each clip of `plan` from `min_automatic_fps` until it meets `plan.max_error`, and adds a warning
/// for each cause that prevents it. Does not update `first_frame`. `deformer` is for `character` and the effect.
void raise_frame_rates(const Character& character, const PlanOptions& options, const MeshDeformer& deformer,
                       Plan& plan);

}  // namespace kineo::bake

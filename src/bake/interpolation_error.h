#pragma once

#include "bake/mesh_deformer.h"

namespace kineo::bake {

/// The largest distance of an interpolated vertex from the runtime's.
struct InterpolationError {
    float metres = 0;
    /// The index of the step in which it occurs.
    uint32_t step = 0;
};

/// No frame rate removes the error at a discontinuity, so the steps that contain one are measured separately.
struct ClipError {
    InterpolationError continuous;
    InterpolationError discontinuous;
    /// False if the measurement stopped early, which makes both errors lower bounds.
    bool is_complete = false;
};

/// The times of the keys of `clip` as it is compressed, ascending. A time is there twice if a vertex jumps by at least
/// `min_jump` metres at it. `clip.steps` is above 0.
std::vector<double> list_key_times(const PlannedClip& clip, float min_jump, MeshDeformer& deformer);

/// Measures the linear interpolation between the frames of `clip`, at the middle of each step and at each key. It
/// begins at `first_step`, and stops once the continuous error exceeds `max_error`, in metres. `clip.steps` is above 0.
ClipError measure_interpolation(const PlannedClip& clip, std::span<const double> key_times, float max_error,
                                uint32_t first_step, MeshDeformer& deformer);

/// The largest distance between corresponding points of `from` and `to`, which have equal sizes.
float compute_max_distance(std::span<const Vec3> from, std::span<const Vec3> to);

}  // namespace kineo::bake

#pragma once

#include <span>
#include <vector>

#include "kineo/source/model.h"

namespace kineo::cooking {

/// A displacement up to this fraction of the skeleton's size is sway, not root motion.
inline constexpr double sway_fraction = 0.08;
/// A change of heading up to this angle, in radians, is sway.
inline constexpr double sway_angle = glm::radians(15.0);

/// One node's model-space position and heading at each of a clip's sample times.
struct Trajectory {
    std::vector<glm::dvec3> positions;
    /// Relative to the first heading, in radians, not wrapped.
    std::vector<double> yaws;
    /// False if the node ever tilts so far that its heading is undefined.
    bool is_upright = true;

    /// Evaluates only `node` and its ancestors. `times` must not be empty.
    Trajectory(const source::Model& model, const source::Clip& clip, uint32_t node, std::span<const double> times);

    glm::dvec3 get_displacement() const { return positions.back() - positions.front(); }
    /// Whether the final heading differs from the first by more than `sway_angle`.
    bool changes_heading() const;
};

/// Filters at least two `values`, evenly spaced over `duration` seconds, and keeps the first and the last. If all are
/// within `tolerance` of a linear ramp, the result is that ramp; otherwise it is a Gaussian blur.
std::vector<double> remove_sway(const std::vector<double>& values, double tolerance, double duration);

/// Filters the horizontal part of `positions` with `remove_sway`. Every result has the height of the first position.
std::vector<glm::dvec3> remove_horizontal_sway(std::span<const glm::dvec3> positions, double tolerance,
                                               double duration);

}  // namespace kineo::cooking

#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>

#include "kineo/source/curve.h"

// Keeping feet planted on legs of other proportions.
namespace kineo::cooking {

/// One leg in a pose that copies the source's directions.
struct LegState {
    /// From hip to knee, and from knee to ankle.
    glm::dvec3 thigh;
    glm::dvec3 shin;
    /// From the ankle to its target, at which the foot's contact point matches the source's.
    glm::dvec3 ankle_error;
    /// 1 on the floor, fading to 0 above it.
    double contact_weight = 0;
    /// How far above the floor the foot should be.
    double clearance = 0;
};

struct PelvisState {
    /// The point between the hip sockets.
    glm::dvec3 hip_center;
    /// From `hip_center` to the first leg's hip joint.
    glm::dvec3 hip_offset;
    /// The maximum rotation, in radians.
    double max_angle = 0;
};

/// Returns a foot's contact weight, from its height above the floor and the other foot's, in leg lengths.
double compute_contact_weight(double height, double other_height);

/// A foot may land beside the source's footprint, as it must with wider hips, if it then stays there. Returns the
/// allowed part of the ankle error over time: horizontal, constant during each contact, and equal at both ends of a
/// loop.
source::Curve<glm::dvec3> compute_allowed_ankle_error(std::span<const double> times, std::span<const LegState> leg);

/// Reduces the ankle errors by rotating the bones up to 4.5 degrees, and by moving the pelvis. If that is not enough, a
/// foot slides or hovers, but never sinks.
void solve_foot_contacts(std::array<LegState, 2>& legs, PelvisState& pelvis);

}  // namespace kineo::cooking

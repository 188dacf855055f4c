#include "cook/retarget/foot_contacts.h"

#include <algorithm>

#include "source/geometry.h"

namespace kineo::cooking {
namespace {

using namespace source;

constexpr double max_bone_angle = glm::radians(4.5);

/// Returns `bone` rotated towards `bone + offset`, with its length, and within `max_angle` of `original`.
glm::dvec3 rotate_bone_towards(const glm::dvec3& bone, const glm::dvec3& offset, const glm::dvec3& original,
                               double max_angle) {
    const glm::dquat rotation = compute_shortest_arc(original, bone + offset);
    const double angle = compute_angle_between(rotation, identity_rotation);
    return (angle > max_angle ? glm::slerp(identity_rotation, rotation, max_angle / angle) : rotation) * original;
}

/// Returns the matrix from a force at the ankle to the displacement of the bone's end.
glm::dmat3 compute_compliance(const glm::dvec3& bone) {
    return glm::dmat3(glm::dot(bone, bone)) - glm::outerProduct(bone, bone);
}

/// A step of damped least squares, which unlike an exact solution does not snap as the knee straightens.
void solve_leg_step(LegState& leg, const LegState& original) {
    const glm::dmat3 thigh = compute_compliance(leg.thigh);
    const glm::dmat3 shin = compute_compliance(leg.shin);
    const double damping = 0.01 * (glm::dot(leg.thigh, leg.thigh) + glm::dot(leg.shin, leg.shin));
    if (damping == 0) return;
    const glm::dvec3 force = glm::inverse(thigh + shin + glm::dmat3(damping)) * leg.ankle_error;
    const glm::dvec3 goal = leg.thigh + leg.shin + leg.ankle_error;
    leg.thigh = rotate_bone_towards(leg.thigh, thigh * force, original.thigh, max_bone_angle);
    leg.shin = rotate_bone_towards(leg.shin, shin * force, original.shin, max_bone_angle);
    leg.ankle_error = goal - leg.thigh - leg.shin;
}

/// A range of frames in which a foot is in contact with the ground.
struct ContactInterval {
    size_t first = 0;
    size_t last = 0;
    /// The sum of the ankle errors, with their count in `w`.
    glm::dvec4 error_sum{0};
};

std::vector<ContactInterval> find_contact_intervals(std::span<const LegState> leg) {
    std::vector<ContactInterval> intervals;
    for (size_t frame = 0; frame < leg.size(); ++frame) {
        if (leg[frame].contact_weight < 0.5) continue;
        if (intervals.empty() || intervals.back().last + 1 != frame) intervals.push_back({.first = frame});
        intervals.back().last = frame;
        intervals.back().error_sum += glm::dvec4(leg[frame].ankle_error, 1);
    }
    return intervals;
}

}  // namespace

double compute_contact_weight(double height, double other_height) {
    // Feet often hover or sink slightly, so the lower foot has a loose threshold, and the higher one is compared with
    // it.
    const double min_height = std::min(height, other_height);
    return (1 - glm::smoothstep(0.03, 0.15, min_height)) * (1 - glm::smoothstep(0.005, 0.04, height - min_height));
}

Curve<glm::dvec3> compute_allowed_ankle_error(std::span<const double> times, std::span<const LegState> leg) {
    std::vector<ContactInterval> intervals = find_contact_intervals(leg);
    const bool is_loop =
        glm::distance(leg.front().ankle_error, leg.back().ankle_error) < 0.01 * glm::length(leg.front().thigh);
    const bool spans_loop_boundary =
        intervals.size() > 1 && intervals.front().first == 0 && intervals.back().last + 1 == leg.size();
    if (is_loop && spans_loop_boundary)
        intervals.front().error_sum = intervals.back().error_sum += intervals.front().error_sum;

    Curve<glm::dvec3> allowed_error;
    for (const ContactInterval& interval : intervals) {
        for (const size_t frame : {interval.first, interval.last})
            allowed_error.add(times[frame], project_to_ground(interval.error_sum) / interval.error_sum.w);
    }
    if (intervals.empty()) allowed_error.add(0, project_to_ground(leg.front().ankle_error));
    if (is_loop && intervals.size() > 1 && !spans_loop_boundary) {
        // Each end interpolates towards the contact on the other side of the loop boundary.
        const Curve<glm::dvec3> cycle = allowed_error;
        allowed_error.add(cycle.times.front() + times.back(), cycle.values.front());
        allowed_error.times.insert(allowed_error.times.begin(), cycle.times.back() - times.back());
        allowed_error.values.insert(allowed_error.values.begin(), cycle.values.back());
    }
    return allowed_error;
}

void solve_foot_contacts(std::array<LegState, 2>& legs, PelvisState& pelvis) {
    constexpr int iteration_count = 12;
    const std::array<LegState, 2> original = legs;
    const glm::dvec3 original_hip_offset = pelvis.hip_offset;
    auto& [left_leg, right_leg] = legs;
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        solve_leg_step(left_leg, original[0]);
        solve_leg_step(right_leg, original[1]);
        const glm::dvec3 twist =
            (left_leg.ankle_error - right_leg.ankle_error) * (left_leg.contact_weight * right_leg.contact_weight / 2);
        const glm::dvec3 swing =
            rotate_bone_towards(pelvis.hip_offset, twist, original_hip_offset, pelvis.max_angle) - pelvis.hip_offset;
        pelvis.hip_offset += swing;
        left_leg.ankle_error -= swing;
        right_leg.ankle_error += swing;

        glm::dvec3 pelvis_translation =
            (left_leg.ankle_error * left_leg.contact_weight + right_leg.ankle_error * right_leg.contact_weight) /
            std::max(1.0, left_leg.contact_weight + right_leg.contact_weight);
        pelvis_translation.y = std::max({pelvis_translation.y, left_leg.ankle_error.y - left_leg.clearance,
                                         right_leg.ankle_error.y - right_leg.clearance});
        pelvis.hip_center += pelvis_translation;
        for (LegState& leg : legs) leg.ankle_error -= pelvis_translation;
    }
}

}  // namespace kineo::cooking

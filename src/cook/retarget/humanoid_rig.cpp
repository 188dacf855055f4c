#include "cook/retarget/humanoid_rig.h"

#include <numbers>

#include "source/geometry.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

using namespace source;

/// Returns the column of `axes` that is within 20 degrees of `direction`, or else `direction`, with unit length.
glm::dvec3 snap_to_axis(const glm::dvec3& direction, const glm::dmat3& axes) {
    for (int axis = 0; axis < 3; ++axis) {
        const double cosine = glm::dot(normalize_or_zero(direction), normalize_or_zero(axes[axis]));
        if (std::abs(cosine) > 0.94) return normalize_or_zero(axes[axis] * cosine);
    }
    return normalize_or_zero(direction);
}

/// Returns a yaw that is a multiple of 90 degrees. A rest pose may stand at an angle, so the choice is biased to +Z.
glm::dquat compute_facing(const glm::dvec3& left_direction) {
    constexpr double right_angle = std::numbers::pi / 2;
    const double right_angle_count = std::atan2(-left_direction.z, left_direction.x) / right_angle;
    return glm::angleAxis(std::abs(right_angle_count) < 0.75 ? 0 : std::round(right_angle_count) * right_angle,
                          up_axis);
}

}  // namespace

HumanoidRig::HumanoidRig(const Model& source_model, Humanoid humanoid)
    : HumanoidRig(source_model, std::move(humanoid), BindPose(source_model)) {}

HumanoidRig::HumanoidRig(const Model& source_model, Humanoid humanoid, const BindPose& bind)
    : model(source_model), body(std::move(humanoid)), hierarchy(body), pose(make_rest_pose(model)) {
    const auto& [left_side, right_side] = body.sides;
    const std::vector<glm::dmat4> rest = compute_world_matrices(model, pose);
    facing = compute_facing(rest[left_side.thigh][3] - rest[right_side.thigh][3]);

    reference_matrices = bind.world;
    const glm::dvec3 up_direction = get_reference_offset(left_side.foot, left_side.upper_arm) +
                                    get_reference_offset(right_side.foot, right_side.upper_arm);
    const glm::dmat3 axes(bind.mesh_to_pose);
    const glm::dquat bind_orientation = make_basis_rotation(
        snap_to_axis(get_reference_offset(right_side.thigh, left_side.thigh), axes), snap_to_axis(up_direction, axes));
    reference_rotation = facing * glm::conjugate(bind_orientation);
    const glm::dmat4 upright_matrix = glm::mat4_cast(reference_rotation);
    for (uint32_t node = 0; node < reference_matrices.size(); ++node) {
        reference_matrices[node] = upright_matrix * reference_matrices[node];
        if (hierarchy.is_in_body[node] && node != body.hips) pose.local[node] = bind.pose.local[node];
    }

    leg_length = glm::length(get_reference_offset(left_side.thigh, left_side.shin)) +
                 glm::length(get_reference_offset(left_side.shin, left_side.foot));
    if (!std::isnormal(leg_length)) throw_error("the leg \"{}\" has no length", model.nodes[left_side.thigh].name);
    const glm::dvec3 foot_separation = glm::conjugate(facing) * get_reference_offset(right_side.foot, left_side.foot);
    is_standing = std::hypot(foot_separation.y, foot_separation.z) < 0.05 * leg_length;

    // Nearly every model stands on y = 0, near the origin. Others are taken to stand where they rest.
    const auto is_plausible = [&](double height) { return height >= 0 && height < leg_length / 2; };
    const double ankle_y = std::min(rest[left_side.foot][3].y, rest[right_side.foot][3].y);
    ankle_height = is_plausible(ankle_y) ? ankle_y : leg_length / 10;
    const glm::dvec3 offset = project_to_ground(compute_hip_center(rest));
    origin = (glm::length(offset) > leg_length ? offset : glm::dvec3(0)) + up_axis * (ankle_y - ankle_height);

    // A posed foot may be at any height, but a mesh is modelled standing on its own origin.
    const glm::dvec3 rest_leg_vector = rest[left_side.foot][3] - rest[left_side.thigh][3];
    const bool is_posed =
        glm::distance(rest_leg_vector, get_reference_offset(left_side.thigh, left_side.foot)) > 0.01 * leg_length;
    const double mesh_ankle_height = (reference_matrices[left_side.foot][3] - upright_matrix * bind.mesh_to_pose[3]).y;
    if (is_posed && is_plausible(mesh_ankle_height)) ankle_height = mesh_ankle_height;
}

glm::dquat HumanoidRig::compute_rotation_from_reference(std::span<const glm::dmat4> world, uint32_t node) const {
    return extract_rotation(glm::dmat3(world[node])) *
           glm::conjugate(extract_rotation(glm::dmat3(reference_matrices[node])));
}

glm::dvec3 HumanoidRig::compute_hip_center(std::span<const glm::dmat4> world) const {
    return (world[body.sides[left].thigh][3] + world[body.sides[right].thigh][3]) / 2.0;
}

}  // namespace kineo::cooking

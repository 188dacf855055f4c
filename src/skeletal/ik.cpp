#include "kineo/skeletal/ik.h"

#include <algorithm>
#include <cmath>

#include "core/precondition.h"
#include "skeletal/joint_chain.h"

namespace kineo {
namespace {

using detail::compute_chain_matrix;
using OptionalJoint = std::optional<uint32_t>;

bool is_finite(Vec3 vector) {
    return std::isfinite(glm::dot(vector, vector));
}

float compute_angle(Vec3 a, Vec3 b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

/// Returns the unit normal of the plane of `a` and `b`, unless they are nearly collinear.
std::optional<Vec3> find_plane_normal(Vec3 a, Vec3 b) {
    const Vec3 normal = glm::cross(a, b);
    const float length = glm::length(normal);
    return length > 1e-5f * glm::length(a) * glm::length(b) ? std::optional(normal / length) : std::nullopt;
}

Vec3 choose_perpendicular(Vec3 vector) {
    return find_plane_normal(vector, {0, 0, 1}).value_or(Vec3(1, 0, 0));
}

/// Returns `fraction` of the smallest rotation from one direction to another.
Quat compute_shortest_arc(Vec3 from, Vec3 to, float fraction = 1) {
    return glm::angleAxis(compute_angle(from, to) * fraction,
                          find_plane_normal(from, to).value_or(choose_perpendicular(from)));
}

/// Edits a pose, with positions and rotations given in the space of one joint or of the model.
class IkPoseEditor {
public:
    IkPoseEditor(const Skeleton& skeleton, Pose& pose, OptionalJoint space = {})
        : skeleton_(skeleton), pose_(pose), space_(space) {}

    glm::mat4 get_matrix(OptionalJoint joint) const { return compute_chain_matrix(skeleton_, pose_, joint, space_); }
    Vec3 get_position(uint32_t joint) const { return get_matrix(joint)[3]; }

    void rotate_joint(uint32_t joint, Quat rotation) const {
        // In the parent's space, the axis transforms as a direction does, and a mirror reverses the angle.
        const glm::mat3 parent(get_matrix(skeleton_.get_joints()[joint].parent));
        const Vec3 imaginary(rotation.x, rotation.y, rotation.z);
        const Vec3 axis = glm::normalize(glm::inverse(parent) * imaginary);
        if (!is_finite(axis)) return;
        const Quat local(rotation.w, axis * std::copysign(glm::length(imaginary), glm::determinant(parent)));
        Transform transform = pose_.get_joint(joint);
        transform.rotation = glm::normalize(local * transform.rotation);
        pose_.set_joint(joint, transform);
    }

    void translate_joint(uint32_t joint, Vec3 offset) const {
        const Vec3 local = glm::inverse(glm::mat3(get_matrix(skeleton_.get_joints()[joint].parent))) * offset;
        Transform transform = pose_.get_joint(joint);
        if (is_finite(local)) transform.translation += local;
        pose_.set_joint(joint, transform);
    }

private:
    const Skeleton& skeleton_;
    Pose& pose_;
    OptionalJoint space_;
};

/// Bends the lower joint until the limb spans the distance to `target`, and swings the upper joint onto it. Returns the
/// total rotation that this applies to the end joint.
Quat solve_two_bone(const IkPoseEditor& editor, const Limb& limb, Vec3 target, std::optional<Vec3> pole) {
    const Vec3 origin = editor.get_position(limb.upper);
    const Vec3 upper = editor.get_position(limb.lower) - origin;
    const Vec3 lower = editor.get_position(limb.end) - origin - upper;
    const Vec3 to_target = target - origin;
    const float length_product = 2 * glm::length(upper) * glm::length(lower);

    const float cosine =
        (glm::dot(to_target, to_target) - glm::dot(upper, upper) - glm::dot(lower, lower)) / length_product;
    const float bend_angle =
        length_product > 0 ? std::acos(std::clamp(cosine, -1.0f, 1.0f)) - compute_angle(upper, lower) : 0;
    // A straight limb has no plane of its own: it bends with its knee towards the pole, or else forwards.
    const Vec3 hinge =
        find_plane_normal(upper, lower)
            .value_or(
                -find_plane_normal(upper, pole ? *pole - origin : Vec3(0, 0, 1)).value_or(choose_perpendicular(upper)));
    const Quat bend_rotation = glm::angleAxis(bend_angle, hinge);
    editor.rotate_joint(limb.lower, bend_rotation);

    Quat swing = compute_shortest_arc(editor.get_position(limb.end) - origin, to_target);
    const std::optional<Vec3> pole_plane = pole ? find_plane_normal(*pole - origin, to_target) : std::nullopt;
    if (pole_plane) {
        const Vec3 axis = glm::normalize(to_target);
        const Vec3 limb_plane = swing * hinge;
        swing = glm::angleAxis(
                    std::atan2(glm::dot(glm::cross(limb_plane, *pole_plane), axis), glm::dot(limb_plane, *pole_plane)),
                    axis) *
                swing;
    }
    editor.rotate_joint(limb.upper, swing);
    return swing * bend_rotation;
}

bool is_valid_joint(const Skeleton& skeleton, uint32_t joint, const Pose& pose) {
    return joint < skeleton.get_joint_count() && pose.get_joint_count() == skeleton.get_joint_count();
}

bool is_descendant(const Skeleton& skeleton, uint32_t joint, uint32_t ancestor) {
    OptionalJoint parent = skeleton.get_joints()[joint].parent;
    while (parent && *parent != ancestor) parent = skeleton.get_joints()[*parent].parent;
    return parent.has_value();
}

bool is_valid_chain(const Skeleton& skeleton, const Limb& limb, const Pose& pose) {
    return is_valid_joint(skeleton, limb.end, pose) && is_descendant(skeleton, limb.end, limb.lower) &&
           is_descendant(skeleton, limb.lower, limb.upper);
}

/// Returns the joint that is `distance` levels above `joint`, if there is one.
OptionalJoint find_ancestor(const Skeleton& skeleton, OptionalJoint joint, uint32_t distance) {
    for (; distance > 0 && joint; --distance) joint = skeleton.get_joints()[*joint].parent;
    return joint;
}

/// Returns where a model-space direction that is attached to `joint` at rest points in `pose`, as a unit vector.
Vec3 transform_rest_direction(const Skeleton& skeleton, const Pose& pose, OptionalJoint joint, Vec3 rest_direction) {
    const glm::mat3 rest(compute_chain_matrix(skeleton, skeleton.get_rest_pose(), joint));
    return glm::normalize(glm::mat3(compute_chain_matrix(skeleton, pose, joint)) *
                          (glm::inverse(rest) * rest_direction));
}

/// Returns +Y up to a lean of 45 degrees and `body_up` from 75, with a smooth change between them.
Vec3 choose_yaw_axis(Vec3 body_up) {
    return glm::normalize(glm::mix(body_up, Vec3(0, 1, 0), glm::smoothstep(0.26f, 0.7f, body_up.y)));
}

/// The axes in which `look_at` measures yaw and pitch from the animated gaze.
class GazeFrame {
public:
    /// `joint_up` gives the heading of a gaze that is parallel to `up`. All three are unit vectors.
    GazeFrame(Vec3 gaze, Vec3 joint_up, Vec3 up)
        : up_(up),
          left_(find_plane_normal(up, gaze).value_or(
              find_plane_normal(joint_up, gaze).value_or(choose_perpendicular(up)))),
          gaze_elevation_(get_elevation(gaze)) {}

    /// Returns `fraction` of the rotation that turns the gaze towards `direction`, within the limits of `goal`.
    Quat get_rotation(Vec3 direction, const LookAtGoal& goal, float fraction) const {
        const auto limit_angle = [](float angle, float limit) {
            return limit > 0 ? std::clamp(angle, -limit, limit) : 0.0f;
        };
        if (direction == Vec3(0)) return {1, 0, 0, 0};
        const float yaw = find_plane_normal(up_, direction)
                              ? std::atan2(glm::dot(direction, left_), glm::dot(direction, glm::cross(left_, up_)))
                              : 0;
        const float pitch = limit_angle(get_elevation(direction) - gaze_elevation_, goal.max_pitch);
        return glm::angleAxis(fraction * limit_angle(yaw, goal.max_angle), up_) *
               glm::angleAxis(-fraction * limit_angle(pitch, goal.max_angle), left_);
    }

private:
    float get_elevation(Vec3 direction) const {
        return std::atan2(glm::dot(direction, up_), glm::length(glm::cross(direction, up_)));
    }

    Vec3 up_;
    Vec3 left_;
    float gaze_elevation_;
};

}  // namespace

bool reach(const Skeleton& skeleton, const Limb& limb, const TwoBoneIkGoal& goal, Pose& pose) noexcept {
    if (!is_valid_chain(skeleton, limb, pose)) return false;
    // In the space of the limb's parent, no ancestor's scale can distort the solution.
    const OptionalJoint base = skeleton.get_joints()[limb.upper].parent;
    const glm::mat4 to_base = glm::inverse(compute_chain_matrix(skeleton, pose, base));
    const Vec3 target = to_base * Vec4(goal.target, 1);
    const std::optional<Vec3> pole = goal.pole ? std::optional(Vec3(to_base * Vec4(*goal.pole, 1))) : std::nullopt;
    if (!is_finite(target) || (pole && !is_finite(*pole))) return false;

    const std::array joints{limb.upper, limb.lower, limb.end};
    const std::array original_transforms{pose.get_joint(limb.upper), pose.get_joint(limb.lower),
                                         pose.get_joint(limb.end)};
    const IkPoseEditor editor(skeleton, pose, base);
    const Quat end_rotation = solve_two_bone(editor, limb, target, pole);
    if (goal.keep_end_rotation) editor.rotate_joint(limb.end, glm::conjugate(end_rotation));
    const float length = glm::distance(editor.get_position(limb.upper), editor.get_position(limb.lower)) +
                         glm::distance(editor.get_position(limb.lower), editor.get_position(limb.end));
    const bool is_reached = glm::distance(editor.get_position(limb.end), target) <= 1e-3f * length;

    const float weight = goal.weight > 0 ? goal.weight : 0;
    for (size_t index = 0; index < joints.size() && weight < 1; ++index) {
        Transform blended = original_transforms[index];
        blended.rotation = glm::normalize(glm::slerp(blended.rotation, pose.get_joint(joints[index]).rotation, weight));
        pose.set_joint(joints[index], blended);
    }
    return is_reached;
}

void look_at(const Skeleton& skeleton, uint32_t joint, const LookAtGoal& goal, Pose& pose) noexcept {
    if (!is_valid_joint(skeleton, joint, pose) || !is_finite(goal.target) || !(goal.weight > 0)) return;
    uint32_t joint_count = 0;
    OptionalJoint body_joint = joint;
    for (; body_joint && joint_count < goal.joints; ++joint_count)
        body_joint = skeleton.get_joints()[*body_joint].parent;

    const Vec3 forward = goal.forward != Vec3(0) ? goal.forward : skeleton.get_forward_axis().value_or(Vec3(0, 0, 1));
    const Vec3 gaze = transform_rest_direction(skeleton, pose, joint, forward);
    const Vec3 up = choose_yaw_axis(transform_rest_direction(skeleton, pose, body_joint, {0, 1, 0}));
    if (!is_finite(gaze) || !is_finite(up)) return;
    const GazeFrame frame(gaze, transform_rest_direction(skeleton, pose, joint, {0, 1, 0}), up);

    // Each joint ends at a fraction of the yaw and of the pitch, so none of them rolls. The direction is measured again
    // for each, because rotating the neck moves the head.
    const IkPoseEditor editor(skeleton, pose);
    Quat applied_rotation(1, 0, 0, 0);
    for (uint32_t step = 1; step <= joint_count; ++step) {
        const float fraction = std::min(goal.weight, 1.0f) * static_cast<float>(step) / static_cast<float>(joint_count);
        const Quat rotation = frame.get_rotation(goal.target - editor.get_position(joint), goal, fraction);
        editor.rotate_joint(*find_ancestor(skeleton, joint, joint_count - step),
                            rotation * glm::conjugate(applied_rotation));
        applied_rotation = rotation;
    }
}

void place_feet(const Skeleton& skeleton, const FootIkSettings& settings, GroundQuery ground, Pose& pose) noexcept {
    const std::span<const Limb> legs = settings.legs;
    detail::check_precondition(legs.size() <= FootIkSettings::max_leg_count,
                               "place_feet: settings.legs has {} elements; expected at most {}", legs.size(),
                               FootIkSettings::max_leg_count);
    const auto is_valid_leg = [&](const Limb& leg) { return is_valid_chain(skeleton, leg, pose); };
    if (!is_valid_joint(skeleton, settings.hips, pose) || !std::ranges::all_of(legs, is_valid_leg)) return;
    const float weight = settings.weight > 0 ? std::min(settings.weight, 1.0f) : 0;
    const IkPoseEditor editor(skeleton, pose);

    std::array<Vec3, FootIkSettings::max_leg_count> targets{};
    std::array<Vec3, FootIkSettings::max_leg_count> normals{};
    float min_offset = settings.max_step;
    for (size_t leg = 0; leg < legs.size(); ++leg) {
        const Vec3 foot = editor.get_position(legs[leg].end);
        const GroundPoint ground_point = ground(foot).value_or(GroundPoint{});
        const float height_offset =
            std::isnan(ground_point.height)
                ? 0
                : weight * std::clamp(ground_point.height, -settings.max_step, settings.max_step);
        targets[leg] = foot + Vec3(0, height_offset, 0);
        normals[leg] = ground_point.normal;
        min_offset = std::min(min_offset, height_offset);
    }
    if (legs.empty()) return;

    editor.translate_joint(settings.hips, {0, min_offset, 0});
    for (size_t leg = 0; leg < legs.size(); ++leg) {
        reach(skeleton, legs[leg], {.target = targets[leg]}, pose);
        editor.rotate_joint(legs[leg].end, compute_shortest_arc({0, 1, 0}, normals[leg], weight));
    }
}

}  // namespace kineo

#pragma once

#include <optional>
#include <span>

#include "kineo/core/function_ref.h"
#include "kineo/skeletal/skeleton.h"

// Inverse kinematics. Each function edits a local pose in place, after sampling and before `to_model_space`. A target
// that is not finite, a joint index out of range or a pose of another size changes nothing.
namespace kineo {

/// The indices of three joints, each a descendant of the previous one, such as thigh, shin and foot. Other joints may
/// lie between them.
struct Limb {
    uint32_t upper = 0;
    uint32_t lower = 0;
    uint32_t end = 0;
};

/// The goal of `reach`.
struct TwoBoneIkGoal {
    /// The position for the end joint, in model space, in metres.
    Vec3 target{0};
    /// A model-space position that the knee or elbow points towards. Without it, the limb keeps its bend direction.
    std::optional<Vec3> pole;
    /// From 0 (no change) to 1. NaN is 0.
    float weight = 1;
    /// Whether the end joint keeps its model-space rotation. If false, it rotates with the limb.
    bool keep_end_rotation = true;
};

/// Two-bone IK: rotates `limb.upper` and `limb.lower` in `pose` so that `limb.end` comes as close to `goal.target` as
/// possible. Returns whether the target is reachable. If `limb` is not a chain of `skeleton`, returns false and leaves
/// `pose` unchanged. Does not allocate.
bool reach(const Skeleton& skeleton, const Limb& limb, const TwoBoneIkGoal& goal, Pose& pose) noexcept;

/// The goal of `look_at`.
struct LookAtGoal {
    /// The position to aim at, in model space, in metres.
    Vec3 target{0};
    /// The model-space direction in which the joint looks in the rest pose. Zero means `Skeleton::get_forward_axis`, or
    /// +Z for a rig that has none.
    Vec3 forward{0};
    /// From 0 (no change) to 1. NaN is 0.
    float weight = 1;
    /// The limit on yaw, and on pitch, relative to the animated gaze, in radians.
    float max_angle = 1.4f;
    /// The number of joints that share the rotation: the aimed joint, its parent, and so on.
    uint32_t joints = 1;
    /// An additional limit on pitch alone, in radians.
    float max_pitch = 1.05f;
};

/// Aims `joint` at `goal.target` by a yaw about the vertical axis and a pitch, with no roll, so a level target causes
/// no tilt. A body that leans more than 45 degrees, such as one lying down, yaws about its own up axis instead. Does
/// not allocate.
void look_at(const Skeleton& skeleton, uint32_t joint, const LookAtGoal& goal, Pose& pose) noexcept;

/// The result of a ground query, in model space.
struct GroundPoint {
    /// The Y coordinate of the ground, in metres.
    float height = 0;
    /// The surface normal of the ground.
    Vec3 normal{0, 1, 0};
};
/// Returns the ground above or below a model-space position, or nothing where there is no ground.
using GroundQuery = FunctionRef<std::optional<GroundPoint>(Vec3)>;

/// The joints and limits for `place_feet`.
struct FootIkSettings {
    static constexpr size_t max_leg_count = 16;

    /// The index of the joint that is an ancestor of all the legs.
    uint32_t hips = 0;
    /// At most `max_leg_count` legs; more abort.
    std::span<const Limb> legs;
    /// The maximum vertical offset of a foot, in metres.
    float max_step = 0.5f;
    /// From 0 (no change) to 1. NaN is 0.
    float weight = 1;
};

/// Foot IK for clips that were authored on a level floor at y = 0. Keeps each foot as high above the ground as it was
/// above that floor, tilts it with the slope, and offsets the hips as far as the lowest foot. Calls `ground` once for
/// each leg. If a leg is not a chain of `skeleton`, `pose` is unchanged. Does not allocate.
void place_feet(const Skeleton& skeleton, const FootIkSettings& settings, GroundQuery ground, Pose& pose) noexcept;

}  // namespace kineo

#pragma once

#include <functional>
#include <string>

#include "rig.h"

// The controls that clips are written in. Angles are in degrees, and each limb is described as if it were the left.
namespace kineo::mannequin {

/// An orientation in the model's space, so a head left at zero stays level whatever the body does.
struct Orientation {
    double forward = 0;
    /// To face left.
    double left = 0;
    /// To lift the left side.
    double tilt = 0;
};

/// Relative to the chest. With no values given, it hangs relaxed.
struct ArmControls {
    /// Out to the side: 90 is the T-pose.
    double raise = 11;
    /// Forwards.
    double swing = 0;
    /// Outwards, about the upper arm.
    double twist = -10;
    double elbow = 14;
    /// About the forearm, to turn the palm backwards.
    double roll = 10;
    /// Towards the palm.
    double wrist = 5;
    /// Towards the thumb.
    double wrist_yaw = 0;
    /// 0 is a spread hand and 1 a fist.
    double grip = 0.3;
    /// 1 straightens the index finger, whatever the grip.
    double point = 0;
    double shrug = 0;
};

/// In the model's space. The leg reaches for it, and the toes bend as far as the ground makes them.
struct FootControls {
    Point ankle = get_rest_position(joint::foot);
    /// Heel up.
    double pitch = 0;
    double toe_out = 0;
};

struct PoseControls {
    /// From the rest position, in metres.
    Point shift{0};
    Orientation pelvis, chest, head;
    ArmControls left_arm, right_arm;
    FootControls left_foot, right_foot;
    double smile = 0;
    double blink = 0;
};

/// A foot whose ball, when the foot is flat, is over `ground_position`. It rocks back on its heel or up on its ball
/// without sliding.
FootControls make_planted_foot(Point ground_position, double toe_out, double pitch = 0);

inline constexpr double frame_rate = 30;

/// Keys `controls(phase)` on every frame, for a phase from 0 up to 1, and closes the loop.
source::Clip record_clip(std::string name, int frame_count, const std::function<PoseControls(double)>& controls);

}  // namespace kineo::mannequin

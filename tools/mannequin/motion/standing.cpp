#include "motion/clips.h"
#include "motion/periodic_curve.h"
#include "motion/pose_controls.h"

namespace kineo::mannequin {
namespace {

/// At ease. `weight` runs from -1, on the right leg, to 1, on the left; `breath` from -1, out, to 1, in.
PoseControls make_standing_controls(double weight, double breath) {
    const ArmControls arm{.raise = 11.5 + 0.8 * breath, .swing = -5, .elbow = 17 + 1.5 * breath, .shrug = 1.2 * breath};
    PoseControls controls{
        .shift = {0.032 * weight, -0.0045 - 0.003 * weight * weight, 0.014},
        .pelvis = {.forward = 0, .left = -2 - 2.5 * weight, .tilt = 3.2 * weight},
        .chest = {.forward = -1 - 1.1 * breath, .left = 1.5 * weight, .tilt = -1.6 * weight},
        .left_arm = arm,
        .right_arm = arm,
        .left_foot = make_planted_foot({0.145, 0, 0.115}, 11),
        .right_foot = make_planted_foot({0.14, 0, 0.09}, 12),
    };
    // The arms hang plumb, though the chest tilts.
    controls.left_arm.raise -= controls.chest.tilt;
    controls.right_arm.raise += controls.chest.tilt;
    return controls;
}

}  // namespace

source::Clip make_idle_clip() {
    constexpr int frame_count = 180;
    constexpr double period = frame_count / frame_rate;
    const PeriodicCurve weight(period, {{0, 0.8}, {1.3, 1}, {2.9, -0.8}, {4.3, -1}});
    const PeriodicCurve head_yaw(period, {{0.7, 0}, {1.4, 15}, {2.3, 17}, {3.2, -9}, {4.2, -11}, {5, -1}});
    const PeriodicCurve smile(period, {{0.5, 0.2}, {4.2, 0.1}, {4.9, 0.7}, {5.6, 0.6}});
    return record_clip("idle", frame_count, [&](double phase) {
        const double seconds = phase * period;
        PoseControls controls = make_standing_controls(weight(seconds), evaluate_cosine(2 * phase, 0.4));
        controls.head = {.forward = 0.8 * evaluate_cosine(2 * phase),
                         .left = head_yaw(seconds),
                         .tilt = -1.5 * weight(seconds - 0.4)};
        controls.chest.left += 0.2 * head_yaw(seconds - 0.2);
        controls.left_arm.swing += 2 * weight(seconds - 0.4);
        controls.right_arm.swing -= 2 * weight(seconds - 0.5);
        controls.left_arm.grip += 0.04 * evaluate_cosine(phase, 0.3);
        controls.right_arm.grip += 0.04 * evaluate_cosine(phase, 0.7);
        controls.smile = smile(seconds);
        controls.blink = compute_blink_weight(seconds - 2.4) + compute_blink_weight(seconds - 4.3);
        return controls;
    });
}

/// The right arm stays up throughout, so that a layer can fade it in over any other clip.
source::Clip make_wave_clip() {
    constexpr int frame_count = 72;
    return record_clip("wave", frame_count, [](double phase) {
        const double wave_phase = 4 * phase;
        PoseControls controls =
            make_standing_controls(0.7 + 0.25 * evaluate_cosine(phase), evaluate_cosine(phase, 0.3));
        controls.chest.tilt += -3 + 0.5 * evaluate_cosine(wave_phase, 0.4);
        controls.chest.left -= 4;
        controls.head = {.forward = -2, .left = -2, .tilt = 4 + 2 * evaluate_cosine(phase, 0.2)};
        controls.left_arm.raise += 3;
        // The swing travels outwards, from the shoulder to the fingers.
        controls.right_arm = {
            .raise = 84 + 4 * evaluate_cosine(wave_phase, -0.08),
            .swing = 62,
            .twist = 16,
            .elbow = 72 + 19 * evaluate_cosine(wave_phase),
            .roll = 5,
            .wrist = -10,
            .wrist_yaw = -3 + 15 * evaluate_cosine(wave_phase, 0.14),
            .grip = 0.05,
        };
        controls.smile = 0.9 + 0.1 * evaluate_cosine(phase, 0.3);
        controls.blink = compute_blink_weight(phase * frame_count / frame_rate - 1.5);
        return controls;
    });
}

}  // namespace kineo::mannequin

#include <cmath>
#include <vector>

#include "mannequin.h"
#include "motion/clips.h"
#include "motion/periodic_curve.h"
#include "motion/pose_controls.h"

// A phase is a share of one stride: the left heel strikes at 0 and the right at 0.5.
namespace kineo::mannequin {
namespace {

/// A foot on the ground, which carries it backwards. It lands on the heel, lies flat, and pushes off from the ball.
struct StancePhase {
    /// Metres a stride.
    double stride;
    /// Where the ball belongs at phase 0.
    Point ground_position;
    double toe_out;
    double strike_pitch, push_pitch;
    /// Phases.
    double flat, heel_off, toe_off;

    FootControls evaluate(double phase) const {
        const double landing = std::max(1 - phase / flat, 0.0);
        const double pushing = std::max(phase - heel_off, 0.0) / (toe_off - heel_off);
        const double pitch = strike_pitch * std::pow(landing, 1.5) + push_pitch * std::pow(pushing, 2.6);
        return make_planted_foot(ground_position - z_axis * stride * phase, toe_out, pitch);
    }
};

/// Where the ankle passes, in the air.
struct Waypoint {
    double phase;
    Point ankle;
    double pitch;
};

/// One foot through a whole stride. The swing leaves and meets the stance at the stance's own speed.
class FootTrajectory {
public:
    FootTrajectory(const StancePhase& stance, std::vector<Waypoint> swing) : stance_(stance) {
        constexpr double phase_epsilon = 1e-4;
        const auto make_stance_waypoint = [&](double phase, double stride_count) {
            const FootControls foot = stance.evaluate(phase);
            return Waypoint{phase + stride_count, foot.ankle, foot.pitch};
        };
        swing.insert(swing.begin(), make_stance_waypoint(stance.toe_off, 0));
        swing.push_back(make_stance_waypoint(0, 1));

        add_key(swing.front(), make_stance_waypoint(stance.toe_off - phase_epsilon, 0), swing.front());
        for (size_t index = 1; index + 1 < swing.size(); ++index)
            add_key(swing[index], swing[index - 1], swing[index + 1]);
        add_key(swing.back(), swing.back(), make_stance_waypoint(phase_epsilon, 1));
    }

    FootControls operator()(double phase) const {
        phase = wrap_time(phase);
        if (phase <= stance_.toe_off) return stance_.evaluate(phase);
        return {ankle_.evaluate(phase), pitch_.evaluate(phase), stance_.toe_out};
    }

private:
    /// The key moves as fast as going straight from `before` to `after` would.
    void add_key(const Waypoint& key, const Waypoint& before, const Waypoint& after) {
        const double phase_span = after.phase - before.phase;
        const Point velocity = (after.ankle - before.ankle) / phase_span;
        const double pitch_rate = (after.pitch - before.pitch) / phase_span;
        ankle_.add(key.phase, key.ankle, velocity, velocity);
        pitch_.add(key.phase, key.pitch, pitch_rate, pitch_rate);
    }

    StancePhase stance_;
    source::Curve<Point> ankle_{.interpolation = source::Interpolation::cubic};
    source::Curve<double> pitch_{.interpolation = source::Interpolation::cubic};
};

/// An arm is furthest forward as the other side's heel strikes. The elbow and wrist trail behind it.
ArmControls compute_walking_arm(double phase) {
    return {.raise = 10 - 1.5 * evaluate_cosine(phase, 0.5),
            .swing = -5 + 17 * evaluate_cosine(phase, 0.51),
            .elbow = 25 + 13 * evaluate_cosine(phase, 0.57),
            .wrist = 6 + 3 * evaluate_cosine(phase, 0.65),
            .wrist_yaw = 6 * evaluate_cosine(phase, 0.68),
            .grip = 0.33};
}

ArmControls compute_running_arm(double phase) {
    return {.raise = 17 - 4 * evaluate_cosine(phase, 0.42),
            .swing = -7 + 38 * evaluate_cosine(phase, 0.43),
            .twist = -13 - 13 * evaluate_cosine(phase, 0.45),
            .elbow = 96 + 13 * evaluate_cosine(phase, 0.5),
            .roll = 5,
            .wrist_yaw = 7 * evaluate_cosine(phase, 0.58),
            .grip = 0.75,
            .shrug = 2 + 1.5 * evaluate_cosine(2 * phase, 0.9)};
}

}  // namespace

source::Clip make_walk_clip() {
    constexpr int frame_count = 32;
    const FootTrajectory foot(
        {.stride = walk_speed * frame_count / frame_rate,
         .ground_position = {0.085, 0, 0.445},
         .toe_out = 6,
         .strike_pitch = -20,
         .push_pitch = 62,
         .flat = 4.0 / frame_count,
         .heel_off = 0.28,
         .toe_off = 19.0 / frame_count},
        {{0.69, {0.08, 0.222, -0.225}, 56}, {0.8, {0.088, 0.147, 0}, 15}, {0.92, {0.08, 0.122, 0.255}, -13}});
    return record_clip("walk", frame_count, [&](double phase) {
        return PoseControls{
            .shift = {0.02 * evaluate_cosine(phase, 0.28), -0.024 + 0.016 * evaluate_cosine(2 * phase, 0.53),
                      0.006 * evaluate_cosine(2 * phase, 0.1)},
            .pelvis = {.forward = 3, .left = -6 * evaluate_cosine(phase), .tilt = 3.2 * evaluate_cosine(phase, 0.16)},
            .chest = {.forward = 2.5 + 0.7 * evaluate_cosine(2 * phase, 0.2),
                      .left = 5.5 * evaluate_cosine(phase, 0.01),
                      .tilt = -1.3 * evaluate_cosine(phase, 0.2)},
            .head = {.forward = 0.6 * evaluate_cosine(2 * phase, 0.35), .left = 0.8 * evaluate_cosine(phase, 0.05)},
            .left_arm = compute_walking_arm(phase),
            .right_arm = compute_walking_arm(phase + 0.5),
            .left_foot = foot(phase),
            .right_foot = foot(phase + 0.5),
            .smile = 0.3,
        };
    });
}

source::Clip make_run_clip() {
    constexpr int frame_count = 22;
    const FootTrajectory foot({.stride = run_speed * frame_count / frame_rate,
                               .ground_position = {0.065, 0, 0.385},
                               .toe_out = 4,
                               .strike_pitch = -11,
                               .push_pitch = 56,
                               .flat = 2.0 / frame_count,
                               .heel_off = 0.11,
                               .toe_off = 7.0 / frame_count},
                              {{0.43, {0.07, 0.34, -0.53}, 88},
                               {0.57, {0.08, 0.48, -0.37}, 96},
                               {0.72, {0.088, 0.34, -0.06}, 48},
                               {0.88, {0.072, 0.2, 0.27}, 0}});
    return record_clip("run", frame_count, [&](double phase) {
        return PoseControls{
            .shift = {0.011 * evaluate_cosine(phase, 0.17), -0.054 + 0.034 * evaluate_cosine(2 * phase, 0.77), 0},
            .pelvis = {.forward = 10 + 2 * evaluate_cosine(2 * phase, 0.7),
                       .left = -7 * evaluate_cosine(phase, -0.1),
                       .tilt = 3.5 * evaluate_cosine(phase, 0.12)},
            .chest = {.forward = 10 + 1.5 * evaluate_cosine(2 * phase, 0.35),
                      .left = 12 * evaluate_cosine(phase, -0.07),
                      .tilt = -1.5 * evaluate_cosine(phase, 0.15)},
            .head = {.forward = 3 + evaluate_cosine(2 * phase, 0.5), .left = 1.5 * evaluate_cosine(phase)},
            .left_arm = compute_running_arm(phase),
            .right_arm = compute_running_arm(phase + 0.5),
            .left_foot = foot(phase),
            .right_foot = foot(phase + 0.5),
            .smile = 0.5,
        };
    });
}

}  // namespace kineo::mannequin

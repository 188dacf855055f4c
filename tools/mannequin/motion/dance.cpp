#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "motion/clips.h"
#include "motion/periodic_curve.h"
#include "motion/pose_controls.h"

// Four bars of disco at 112 beats a minute. Time is counted in beats.
//
//    0 to  8   Step and touch from side to side, swinging the arms for a bar and then rolling them.
//    8 to 16   Feet apart, hips popping, pointing at the sky with one hand for a bar and then with the other.
namespace kineo::mannequin {
namespace {

constexpr int beat_count = 16;
constexpr int frames_per_beat = 16;

using ArmKeys = std::vector<std::pair<double, ArmControls>>;

/// An arm that moves through poses. Each joint arrives a little after the one above it, which loosens the whole.
class ArmCurve {
public:
    explicit ArmCurve(const ArmKeys& poses) {
        for (const auto& [control, lag] : lags) {
            std::vector<std::pair<double, double>> keys;
            keys.reserve(poses.size());
            for (const auto& [beat, arm] : poses) keys.emplace_back(beat + lag, arm.*control);
            curves_.emplace_back(beat_count, keys);
        }
    }

    ArmControls operator()(double beat) const {
        ArmControls arm;
        for (size_t index = 0; index < lags.size(); ++index) arm.*lags[index].first = curves_[index](beat);
        return arm;
    }

private:
    static constexpr std::array<std::pair<double ArmControls::*, double>, 9> lags{{
        {&ArmControls::raise, -0.06},
        {&ArmControls::swing, -0.06},
        {&ArmControls::twist, -0.03},
        {&ArmControls::elbow, 0},
        {&ArmControls::roll, 0.05},
        {&ArmControls::wrist, 0.12},
        {&ArmControls::wrist_yaw, 0.12},
        {&ArmControls::grip, 0},
        {&ArmControls::point, 0},
    }};
    std::vector<PeriodicCurve> curves_;
};

constexpr ArmControls arm_wide{.raise = 58, .swing = 12, .twist = 48, .elbow = 88, .wrist = -18, .grip = 0.15};
constexpr ArmControls arm_lowered{.raise = 24, .swing = 0, .twist = -8, .elbow = 72, .wrist = 12, .grip = 0.6};
constexpr ArmControls arm_crossed{.raise = 24, .swing = 48, .twist = -36, .elbow = 108, .wrist = 14, .grip = 0.85};
constexpr ArmControls arm_rolling{.raise = 20, .swing = 58, .twist = -68, .elbow = 88, .roll = 10, .grip = 0.9};
/// A fist on the hip, and the same when that hip is pushed out.
constexpr ArmControls arm_on_hip{
    .raise = 48, .swing = -22, .twist = -62, .elbow = 92, .roll = 25, .wrist = -8, .grip = 0.85};
constexpr ArmControls arm_on_raised_hip{
    .raise = 64, .swing = -22, .twist = -68, .elbow = 103, .roll = 25, .wrist = -8, .grip = 0.85};
constexpr ArmControls arm_released{.raise = 46, .swing = 2, .twist = -36, .elbow = 92, .grip = 0.7};
constexpr ArmControls arm_pointing_up{
    .raise = 142, .swing = -14, .twist = 45, .elbow = 8, .roll = 10, .grip = 0.9, .point = 1};
constexpr ArmControls arm_bent{
    .raise = 36, .swing = 38, .twist = -5, .elbow = 112, .wrist = 10, .grip = 0.9, .point = 1};
constexpr ArmControls arm_midway{.raise = 34, .swing = 24, .twist = -30, .elbow = 78, .grip = 0.6};
constexpr ArmControls arm_pointing_down{
    .raise = -17, .swing = 56, .twist = -60, .elbow = 20, .roll = 15, .grip = 0.9, .point = 1};

/// One bar of pointing, up on the beat and down on the next.
void add_pointing(double bar, ArmKeys& keys) {
    keys.insert(
        keys.end(),
        {{bar, arm_pointing_up}, {bar + 0.15, arm_pointing_up}, {bar + 0.58, arm_bent}, {bar + 1, arm_pointing_down}});
    keys.insert(keys.end(), {{bar + 1.15, arm_pointing_down},
                             {bar + 1.58, arm_bent},
                             {bar + 2, arm_pointing_up},
                             {bar + 2.15, arm_pointing_up}});
    keys.insert(keys.end(), {{bar + 2.58, arm_bent}, {bar + 3, arm_pointing_down}, {bar + 3.55, arm_midway}});
}

/// What the other arm does meanwhile.
void add_fist_on_hip(double bar, ArmKeys& keys) {
    keys.insert(keys.end(), {{bar + 0.1, arm_on_raised_hip},
                             {bar + 1.1, arm_on_hip},
                             {bar + 2.1, arm_on_raised_hip},
                             {bar + 3.05, arm_on_hip}});
    keys.emplace_back(bar + 3.38, arm_released);
}

ArmCurve make_left_arm_curve() {
    ArmKeys keys{{0, arm_lowered}, {1, arm_wide},    {2, arm_lowered},  {3, arm_crossed},
                 {4, arm_rolling}, {7, arm_rolling}, {7.55, arm_midway}};
    add_fist_on_hip(8, keys);
    keys.emplace_back(11.66, arm_bent);
    add_pointing(12, keys);
    return ArmCurve(keys);
}

ArmCurve make_right_arm_curve() {
    ArmKeys keys{{0, arm_lowered}, {1, arm_crossed}, {2, arm_lowered}, {3, arm_wide},
                 {4, arm_rolling}, {7, arm_rolling}, {7.55, arm_bent}};
    add_pointing(8, keys);
    add_fist_on_hip(12, keys);
    return ArmCurve(keys);
}

/// The forearms circle each other once a beat, half a turn apart.
ArmControls add_forearm_roll(ArmControls arm, double beat, double offset) {
    const double strength = glm::smoothstep(3.4, 4.2, beat) - glm::smoothstep(7.0, 7.6, beat);
    arm.twist += 20 * strength * evaluate_cosine(beat, offset);
    arm.elbow += 20 * strength * evaluate_cosine(beat, offset + 0.25);
    return arm;
}

/// A foot goes to each mark through the air, in the time just before the mark's beat.
struct Footstep {
    double beat;
    /// Out from the midline, and forwards.
    double lateral, forward;
};

FootControls compute_stepping_foot(std::span<const Footstep> footsteps, double beat, double heel_lift) {
    constexpr double air_time = 0.75;
    constexpr double step_height = 0.055;
    Point ground_position(footsteps.back().lateral, 0, footsteps.back().forward);
    double lift = 0;
    for (const Footstep& footstep : footsteps) {
        const double progress = std::clamp((beat - footstep.beat) / air_time + 1, 0.0, 1.0);
        ground_position = glm::mix(ground_position, Point(footstep.lateral, 0, footstep.forward),
                                   glm::smoothstep(0.1, 0.9, progress));
        lift += step_height * (1 - evaluate_cosine(progress)) / 2;
    }
    return make_planted_foot(ground_position + y_axis * lift, 14, heel_lift + 200 * lift);
}

constexpr std::array<Footstep, 4> left_footsteps{
    {{3, -0.09, 0.07}, {4, 0.27, 0.11}, {7, -0.09, 0.07}, {8, 0.27, 0.11}}};
constexpr std::array<Footstep, 4> right_footsteps{
    {{1, -0.09, 0.07}, {2, 0.27, 0.11}, {5, -0.09, 0.07}, {6, 0.27, 0.11}}};

}  // namespace

source::Clip make_dance_clip() {
    const ArmCurve left_arm_curve = make_left_arm_curve();
    const ArmCurve right_arm_curve = make_right_arm_curve();
    // Where the weight is, in metres to the left.
    const PeriodicCurve lateral_offset(beat_count, {{0, 0.02},
                                                    {1, 0.2},
                                                    {2, -0.04},
                                                    {3, -0.2},
                                                    {4, 0.04},
                                                    {5, 0.2},
                                                    {6, -0.04},
                                                    {7, -0.2},
                                                    {8, 0.06},
                                                    {9, -0.06},
                                                    {10, 0.075},
                                                    {11, -0.05},
                                                    {11.5, 0},
                                                    {12, -0.075},
                                                    {13, 0.06},
                                                    {14, -0.075},
                                                    {15, 0.03}});
    // The hip that is pushed out, and the side that the body faces: 1 is left.
    const PeriodicCurve hip_tilt(beat_count, {{0, 0},
                                              {1, 0.7},
                                              {3, -0.7},
                                              {5, 0.7},
                                              {7, -0.7},
                                              {8, 1},
                                              {9, -0.8},
                                              {10, 1},
                                              {11, -0.6},
                                              {11.5, 0.1},
                                              {12, -1},
                                              {13, 0.8},
                                              {14, -1},
                                              {15, 0.5}});
    const PeriodicCurve body_yaw(beat_count, {{1, 1},
                                              {3, -1},
                                              {5, 1},
                                              {7, -0.8},
                                              {8, -0.6},
                                              {9, 0.8},
                                              {10, -0.6},
                                              {11, 0.8},
                                              {12, 0.6},
                                              {13, -0.8},
                                              {14, 0.6},
                                              {15, -0.8}});
    const PeriodicCurve head_pitch(
        beat_count,
        {{0, 0}, {7, 0}, {8.1, -17}, {9.1, 9}, {10.1, -17}, {11.1, 9}, {12.1, -17}, {13.1, 9}, {14.1, -17}, {15.1, 9}});
    const PeriodicCurve left_heel(beat_count, {{0.2, 0},
                                               {1.8, 0},
                                               {3, 32},
                                               {4.2, 0},
                                               {5.8, 0},
                                               {7, 32},
                                               {8.2, 0},
                                               {9, 16},
                                               {10, 0},
                                               {11, 12},
                                               {12, 24},
                                               {13, 0},
                                               {14, 24},
                                               {15, 0}});
    const PeriodicCurve right_heel(beat_count, {{1, 32},
                                                {2.2, 0},
                                                {3.8, 0},
                                                {5, 32},
                                                {6.2, 0},
                                                {7.3, 0},
                                                {8, 24},
                                                {9, 0},
                                                {10, 24},
                                                {11, 0},
                                                {12, 0},
                                                {13, 16},
                                                {14, 0},
                                                {15, 12},
                                                {15.8, 0}});

    return record_clip("dance", beat_count * frames_per_beat, [&](double phase) {
        const double beat = phase * beat_count;
        // The knees give on every beat, and the chest and head nod after them.
        PoseControls controls{
            .shift = {lateral_offset(beat), -0.058 - 0.026 * evaluate_cosine(beat, 0.06), -0.01},
            .pelvis = {.forward = 4 + 3 * evaluate_cosine(beat, 0.06),
                       .left = 9 * body_yaw(beat + 0.1),
                       .tilt = 8 * hip_tilt(beat)},
            .chest = {.forward = 4 + 3 * evaluate_cosine(beat, 0.16) + 0.3 * head_pitch(beat),
                      .left = 19 * body_yaw(beat - 0.08),
                      .tilt = -5 * hip_tilt(beat - 0.12)},
            .head = {.forward = head_pitch(beat) + 4.5 * evaluate_cosine(beat, 0.26),
                     .left = 17 * body_yaw(beat - 0.15),
                     .tilt = -4 * hip_tilt(beat - 0.3)},
            .left_arm = add_forearm_roll(left_arm_curve(beat), beat, 0),
            .right_arm = add_forearm_roll(right_arm_curve(beat), beat, 0.5),
            .left_foot = compute_stepping_foot(left_footsteps, beat, left_heel(beat)),
            .right_foot = compute_stepping_foot(right_footsteps, beat, right_heel(beat)),
            .smile = 0.85 + 0.15 * evaluate_cosine(beat / 8, 0.2),
            .blink = compute_blink_weight((wrap_time(beat, 8) - 3.5) * frames_per_beat / frame_rate),
        };
        controls.left_arm.shrug = controls.right_arm.shrug = 1 + 3 * evaluate_cosine(beat, 0.7);
        return controls;
    });
}

}  // namespace kineo::mannequin

#include "motion/pose_controls.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace kineo::mannequin {
namespace {

using Rotation = glm::dquat;
/// For each joint, relative to its parent.
using Rotations = std::array<Rotation, joint::count>;

constexpr Rotation identity_rotation{1, 0, 0, 0};

Rotation make_rotation(Point axis, double degrees) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

Rotation to_rotation(const Orientation& orientation) {
    return make_rotation(y_axis, orientation.left) * make_rotation(x_axis, orientation.forward) *
           make_rotation(z_axis, orientation.tilt);
}

Rotation mirror_rotation(Side side, const Rotation& left) {
    return side == Side::left ? left : Rotation(left.w, left.x, -left.y, -left.z);
}

void pose_trunk(const PoseControls& controls, Rotations& rotations) {
    const Rotation pelvis = to_rotation(controls.pelvis);
    const Rotation chest = to_rotation(controls.chest);
    rotations[joint::hips] = pelvis;
    for (const uint32_t vertebra : {joint::spine, joint::ribs, joint::chest}) {
        rotations[vertebra] = glm::slerp(identity_rotation, glm::inverse(pelvis) * chest, 1.0 / 3);
    }
    for (const uint32_t vertebra : {joint::neck, joint::head}) {
        rotations[vertebra] = glm::slerp(identity_rotation, glm::inverse(chest) * to_rotation(controls.head), 0.5);
    }
}

void pose_fingers(const ArmControls& arm, Rotations& rotations) {
    const Point thumb = get_rest_direction(joint::thumb);
    const Point across_palm = glm::normalize(glm::cross(thumb, Point(0.5, -0.45, -0.75)));
    const double closure = std::min(3 * arm.grip, 1.0);
    rotations[joint::thumb] =
        make_rotation(x_axis, 30 * arm.grip * arm.grip) * make_rotation(across_palm, 20 * closure);
    rotations[joint::thumb + 1] = make_rotation(across_palm, 26 * arm.grip);
    rotations[joint::thumb + 2] = make_rotation(across_palm, 40 * arm.grip);

    // A loose hand curls more from each finger to the next.
    double curl_exponent = 1.3;
    for (const uint32_t finger : {joint::index, joint::middle, joint::ring, joint::little}) {
        const double curl = std::pow(arm.grip, curl_exponent) * (finger == joint::index ? 1 - arm.point : 1);
        const Point direction = get_rest_direction(finger);
        const Point hinge = glm::cross(y_axis, direction);
        const double splay = glm::degrees(std::asin(direction.z));
        rotations[finger] = make_rotation(-z_axis, 88 * curl) * make_rotation(y_axis, splay * (1.5 * closure - 0.7));
        rotations[finger + 1] = make_rotation(hinge, 108 * curl);
        rotations[finger + 2] = make_rotation(hinge, 66 * curl);
        curl_exponent -= 0.14;
    }
}

void pose_arm(const ArmControls& arm, Rotations& rotations) {
    const Rotation upper_arm =
        make_rotation(-x_axis, arm.swing) * make_rotation(z_axis, arm.raise - 90) * make_rotation(-x_axis, arm.twist);
    // The collarbone follows the arm part of the way, as a real one does. That spares the shoulder's skin.
    const Point arm_direction = upper_arm * x_axis;
    const double lift = arm.shrug + arm_direction.y * (arm_direction.y > 0 ? 22 : 5);
    const double backward_roll = -20 * (upper_arm * y_axis).z;
    const Rotation collar = make_rotation(z_axis, lift) * make_rotation(-y_axis, 10 * arm_direction.z) *
                            make_rotation(-x_axis, backward_roll);
    rotations[joint::collar] = collar;
    rotations[joint::upper_arm] = glm::inverse(collar) * upper_arm;
    // With no twist joints, the elbow and the wrist take half of the roll each.
    const Rotation half_roll = make_rotation(x_axis, arm.roll / 2);
    rotations[joint::forearm] = make_rotation(-y_axis, arm.elbow) * half_roll;
    rotations[joint::hand] = half_roll * make_rotation(-y_axis, arm.wrist_yaw) * make_rotation(-z_axis, arm.wrist);
    pose_fingers(arm, rotations);
}

/// Turns a bone of the leg to lie along `direction`, with its X axis on `hinge`.
Rotation aim_bone(uint32_t bone, Point direction, Point hinge) {
    const auto make_frame_rotation = [](Point x, Point y) {
        return glm::quat_cast(glm::dmat3(x, y, glm::cross(x, y)));
    };
    return make_frame_rotation(hinge, glm::normalize(direction)) *
           glm::inverse(make_frame_rotation(x_axis, get_rest_direction(bone)));
}

Rotation to_rotation(const FootControls& foot) {
    return make_rotation(y_axis, foot.toe_out) * make_rotation(x_axis, foot.pitch);
}

/// Two-bone inverse kinematics, with the knee over the toes.
void pose_leg(const FootControls& foot, Point shift, const Rotation& pelvis, Rotations& rotations) {
    const auto get_offset = [](uint32_t from, uint32_t to) { return get_rest_position(to) - get_rest_position(from); };
    const double upper = glm::length(get_offset(joint::thigh, joint::shin));
    const double lower = glm::length(get_offset(joint::shin, joint::foot));
    const Point hip = get_rest_position(joint::hips) + shift + pelvis * get_offset(joint::hips, joint::thigh);
    const Point down = glm::normalize(foot.ankle - hip);
    const double distance = std::min(glm::distance(foot.ankle, hip), upper + lower);

    const Point forward = glm::normalize(glm::cross(down, make_rotation(y_axis, foot.toe_out) * x_axis));
    const Point hinge = glm::cross(forward, down);
    const double knee_projection = (distance * distance + upper * upper - lower * lower) / (2 * distance);
    const Point to_knee =
        down * knee_projection + forward * std::sqrt(std::max(upper * upper - knee_projection * knee_projection, 0.0));
    const Rotation thigh = aim_bone(joint::thigh, to_knee, hinge);
    const Rotation shin = aim_bone(joint::shin, down * distance - to_knee, hinge);
    rotations[joint::thigh] = glm::inverse(pelvis) * thigh;
    rotations[joint::shin] = glm::inverse(thigh) * shin;
    rotations[joint::foot] = glm::inverse(shin) * to_rotation(foot);

    constexpr double toe_drop_per_metre = 400;
    const Point ball = foot.ankle + to_rotation(foot) * get_offset(joint::foot, joint::toes);
    const double clearance = std::max(ball.y - get_rest_position(joint::toes).y, 0.0);
    rotations[joint::toes] = make_rotation(-x_axis, std::max(foot.pitch - toe_drop_per_metre * clearance, 0.0));
}

Rotations compute_rotations(const PoseControls& controls) {
    Rotations rotations;
    rotations.fill(identity_rotation);
    pose_trunk(controls, rotations);
    for (const Side side : {Side::left, Side::right}) {
        const bool is_left = side == Side::left;
        Rotations left_side_rotations;
        left_side_rotations.fill(identity_rotation);
        pose_arm(is_left ? controls.left_arm : controls.right_arm, left_side_rotations);
        pose_leg(is_left ? controls.left_foot : controls.right_foot, mirror_to_side(side, controls.shift),
                 mirror_rotation(side, rotations[joint::hips]), left_side_rotations);
        for (uint32_t limb = joint::collar; limb <= joint::toe_tip; ++limb) {
            rotations[mirror_to_side(side, limb)] = mirror_rotation(side, left_side_rotations[limb]);
        }
    }
    return rotations;
}

}  // namespace

FootControls make_planted_foot(Point ground_position, double toe_out, double pitch) {
    const Point ball = get_rest_position(joint::toes);
    const Point pivot = pitch > 0 ? ball : heel;
    const Point posed_pivot = ground_position + make_rotation(y_axis, toe_out) * (pivot - Point(ball.x, 0, ball.z));
    FootControls foot{.pitch = pitch, .toe_out = toe_out};
    foot.ankle = posed_pivot + to_rotation(foot) * (get_rest_position(joint::foot) - pivot);
    return foot;
}

source::Clip record_clip(std::string name, int frame_count, const std::function<PoseControls(double)>& controls) {
    source::Clip clip{.name = std::move(name),
                      .duration = frame_count / frame_rate,
                      .morph_tracks = {{.morph = 0}, {.morph = 1}},
                      .frame_rate = frame_rate};
    for (uint32_t node = 0; node < joint::count; ++node) clip.node_tracks.push_back({.node = node});

    for (int frame = 0; frame <= frame_count; ++frame) {
        const double seconds = frame / frame_rate;
        const PoseControls current_controls = controls(static_cast<double>(frame % frame_count) / frame_count);
        const Rotations rotations = compute_rotations(current_controls);
        for (source::NodeTrack& track : clip.node_tracks) {
            // Of a rotation's two quaternions, always the one nearer the rest pose, so that keys never flip sign.
            const Rotation& rotation = rotations[track.node];
            track.rotation.add(seconds, rotation.w < 0 ? -rotation : rotation);
        }
        clip.node_tracks[joint::hips].translation.add(seconds, get_rest_position(joint::hips) + current_controls.shift);
        clip.morph_tracks[0].weight.add(seconds, current_controls.smile);
        clip.morph_tracks[1].weight.add(seconds, current_controls.blink);
    }
    std::erase_if(clip.node_tracks, [](const source::NodeTrack& track) {
        return std::ranges::all_of(track.rotation.values, [](const Rotation& key) { return key == identity_rotation; });
    });
    return clip;
}

}  // namespace kineo::mannequin

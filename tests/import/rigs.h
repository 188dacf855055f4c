#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "kineo/cook/motion.h"
#include "kineo/source/evaluate.h"
#include "mannequin/mannequin_model.h"
#include "support/models.h"
#include "support/unwrap.h"

// Variants of the mannequin as other tools would export it, and measurements of the clips that play on them.
namespace kineo::test {

inline constexpr glm::dvec3 up_axis{0, 1, 0};

inline source::Clip find_clip_by_name(const source::Model& model, const std::string& name) {
    return model.clips.at(
        static_cast<size_t>(std::ranges::find(model.clips, name, &source::Clip::name) - model.clips.begin()));
}

/// Returns the position of the first node whose name ends with `name`, including the clip's root motion.
inline glm::dvec3 compute_joint_position(const source::Model& model, const source::Clip& clip, double seconds,
                                         const std::string& name) {
    const auto match = std::ranges::find_if(model.nodes, [&](const auto& node) { return node.name.ends_with(name); });
    const glm::dvec3 point = compute_world_matrices(model, evaluate_pose(model, clip, seconds))
                                 .at(static_cast<size_t>(match - model.nodes.begin()))[3];
    if (clip.root_path.empty()) return point;
    const RootMotion root_motion = RootMotionTrack(clip.root_path).sample(seconds / clip.duration);
    return root_motion.translation + glm::angleAxis(root_motion.yaw, up_axis) * point;
}

/// Returns the mannequin's walk with forward root motion at which its feet do not slide, turning by `yaw` in total.
inline source::Clip make_root_motion_walk(double yaw = 0) {
    source::Clip clip = find_clip_by_name(get_mannequin(), "walk");
    source::NodeTrack& hips = *std::ranges::find(clip.node_tracks, 0U, &source::NodeTrack::node);
    for (size_t key = 0; key < hips.translation.times.size(); ++key) {
        const double time = hips.translation.times[key];
        glm::dvec3& position = hips.translation.values[key];
        position = glm::angleAxis(yaw * time / clip.duration, up_axis) *
                   (position + glm::dvec3(0, 0, mannequin::walk_speed * time));
    }
    for (size_t key = 0; key < hips.rotation.times.size(); ++key) {
        glm::dquat& rotation = hips.rotation.values[key];
        rotation = glm::angleAxis(yaw * hips.rotation.times[key] / clip.duration, up_axis) * rotation;
    }
    return clip;
}

/// The mannequin's skeleton with short legs and long arms in an A-pose, and random joint frames, in centimetres below
/// a node that turns it by `yaw`. It is bound so, and then left resting in a random pose.
inline source::Model make_altered_rig(double yaw, const std::function<std::string(std::string)>& rename) {
    source::Model body = get_mannequin();
    const auto get_rest_transform = [&](const std::string& name) -> source::Transform& {
        return body.nodes[find_joint(name)].rest;
    };
    for (const std::string side : {"Left", "Right"}) {
        get_rest_transform(side + "Arm").rotation = glm::angleAxis(side == "Left" ? -0.8 : 0.8, glm::dvec3(0, 0, 1));
        get_rest_transform(side + "ForeArm").translation *= 1.3;
        get_rest_transform(side + "UpLeg").translation.x *= 1.3;
        get_rest_transform(side + "Leg").translation.y += 0.16;
        get_rest_transform(side + "Foot").translation.y += 0.09;
    }
    get_rest_transform("Hips").translation.y -= 0.25;
    const std::vector<glm::dmat4> world = compute_world_matrices(body, make_rest_pose(body));

    Rng rng(7);
    source::Model model;
    model.nodes.push_back({.name = "Armature",
                           .rest = {.rotation = glm::angleAxis(yaw, up_axis), .scale = glm::dvec3(0.01)},
                           .kind = source::NodeKind::object});
    std::vector<source::Transform> frames{{}};
    std::vector<uint32_t> joints;
    for (const source::Node& node : body.nodes) {
        if (node.kind != source::NodeKind::joint) break;
        const uint32_t parent = node.parent ? *node.parent + 1 : 0;
        frames.push_back({glm::dvec3(world[joints.size()][3]) * 100.0, rng.next_rotation(3)});
        const glm::dquat inverse_parent_rotation = glm::conjugate(frames[parent].rotation);
        joints.push_back(
            model.add_joint(rename(node.name.substr(node.name.find(':') + 1)), parent,
                            {inverse_parent_rotation * (frames.back().translation - frames[parent].translation),
                             inverse_parent_rotation * frames.back().rotation}));
    }
    source::Mesh& mesh = model.meshes.emplace_back();
    for (const float x : {0.0F, 1.0F, 2.0F}) mesh.indices.push_back(mesh.add_vertex({x, x * x, 0}, {{0, 1}}));
    model.instances.push_back({.bindings = model.bind_at_rest(joints)});
    for (const std::string name : {"Hips", "Spine1", "LeftArm", "RightForeArm", "LeftLeg"}) {
        model.nodes[find_joint(name) + 1].rest.rotation *= rng.next_rotation(0.4);
    }
    return model;
}

inline const std::vector<std::string> mixamo_limbs{"LeftArm",      "LeftForeArm", "LeftHand",  "RightArm",
                                                   "RightForeArm", "RightHand",   "LeftUpLeg", "LeftLeg",
                                                   "LeftFoot",     "RightUpLeg",  "RightLeg",  "RightFoot"};

/// Returns the greatest angle in degrees between a limb in the last clip of `to` and the same limb in the last clip of
/// `from`, which has Mixamo's names. `limbs` has the names in `to`, three joints per limb.
inline double compute_max_limb_angle(const source::Model& from, const source::Model& to,
                                     const std::vector<std::string>& limbs = mixamo_limbs, double yaw = 0) {
    double max_angle = 0;
    for (const double time : make_sample_times(from.clips.back().duration, 401)) {
        const auto get_bone_direction = [&](const source::Model& model, const std::vector<std::string>& names,
                                            size_t index) {
            return glm::normalize(compute_joint_position(model, model.clips.back(), time, names[index + 1]) -
                                  compute_joint_position(model, model.clips.back(), time, names[index]));
        };
        for (size_t index = 0; index < limbs.size(); ++index) {
            if (index % 3 == 2) continue;
            const double cosine = glm::dot(glm::angleAxis(yaw, up_axis) * get_bone_direction(from, mixamo_limbs, index),
                                           get_bone_direction(to, limbs, index));
            if (!(cosine >= std::cos(max_angle))) max_angle = std::acos(std::min(cosine, 1.0));
        }
    }
    return glm::degrees(max_angle);
}

}  // namespace kineo::test

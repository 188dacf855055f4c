#include <gmock/gmock.h>

#include <numbers>

#include "cook/retarget/humanoid/humanoid.h"
#include "retargeting/rig_families.h"
#include "support/models.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

/// Returns the detected joints by landmark.
std::map<std::string, uint32_t> detect_landmarks(const source::Model& model, const JointMap& joint_map = {}) {
    const cooking::Humanoid body = unwrap(cooking::find_humanoid(model, joint_map));
    std::map<std::string, uint32_t> joints;
    const auto add_joint = [&](const std::string& landmark, cooking::OptionalNodeIndex node) {
        if (node) joints[landmark] = *node;
    };
    add_joint("hips", body.hips);
    add_joint("pelvis", body.pelvis);
    add_joint("spine", body.spine.at(0));
    add_joint("chest", body.spine.back());
    add_joint("neck", body.neck.at(0));
    add_joint("head", body.head);
    for (const size_t side : {cooking::left, cooking::right}) {
        const std::string suffix = side == cooking::left ? ".L" : ".R";
        const cooking::Humanoid::BodySide& body_side = body.sides[side];
        add_joint("collar" + suffix, body_side.collar);
        add_joint("upper_arm" + suffix, body_side.upper_arm);
        add_joint("forearm" + suffix, body_side.forearm);
        add_joint("hand" + suffix, body_side.hand);
        add_joint("thigh" + suffix, body_side.thigh);
        add_joint("shin" + suffix, body_side.shin);
        add_joint("foot" + suffix, body_side.foot);
        add_joint("toes" + suffix, body_side.toes);
        const std::array<std::string, 5> finger_names{"thumb", "index", "middle", "ring", "little"};
        for (size_t finger = 0; finger < finger_names.size(); ++finger) {
            for (size_t index = 0; index < body_side.fingers[finger].size(); ++index) {
                add_joint(finger_names[finger] + std::to_string(index + 1) + suffix, body_side.fingers[finger][index]);
            }
        }
    }
    return joints;
}

void replace_names_with_indices(source::Model& model) {
    for (size_t node = 0; node < model.nodes.size(); ++node) model.nodes[node].name = "bone_" + std::to_string(node);
}

TEST(HumanoidDetection, FindsEveryJointOfEveryFamilyByName) {
    ASSERT_FALSE(get_rig_families().empty());
    for (const RigFamily& family : get_rig_families()) {
        const GeneratedRig rig = generate_rig(family, {.arm_angle = 0.7, .axes_seed = 5});
        EXPECT_EQ(detect_landmarks(rig.model), rig.joints) << family.name;
    }
}

TEST(HumanoidDetection, FindsJointsByNamesAndHierarchyWithoutPositions) {
    for (const std::string name : {"Mixamo", "Biped", "Genesis8"}) {
        const GeneratedRig rig = generate_rig(get_rig_family(name), {.size = 0});
        EXPECT_EQ(detect_landmarks(rig.model), rig.joints) << name;
    }
}

TEST(HumanoidDetection, FindsUnnamedJointsForAnyPoseAndFacing) {
    for (const std::string name : {"Mixamo", "Unreal", "CharacterCreator", "Genesis8", "Genesis9", "Biped", "Smpl",
                                   "VRoid", "PelvisBesideSpine"}) {
        for (const int right_angle_count : {0, 1, 2, 3}) {
            GeneratedRig rig = generate_rig(get_rig_family(name), {.size = 0.5 + right_angle_count,
                                                                   .arm_angle = 0.45 * right_angle_count,
                                                                   .yaw = right_angle_count * std::numbers::pi / 2});
            replace_names_with_indices(rig.model);
            EXPECT_EQ(detect_landmarks(rig.model), rig.joints) << name << " " << right_angle_count;
        }
    }
}

TEST(HumanoidDetection, IgnoresHairAndSkirtChains) {
    GeneratedRig rig = generate_rig(get_rig_family(
        "Smpl", {"head %a@(hair1) %b@(hair2) %c@(hair3)", "pelvis %d@(skirt1) %e@(skirt2) %f@(skirt3)"}));
    replace_names_with_indices(rig.model);
    EXPECT_EQ(detect_landmarks(rig.model), rig.joints);
}

TEST(HumanoidDetection, IgnoresAnAccessoryWithTheNamesOfAnArm) {
    for (const std::string chain : {"Spine1 robo_%Arm@(back1) robo_%ForeArm@(back2) robo_%Hand@(back3)",
                                    "Spine1 LeftArm@(back1) LeftForeArm@(back2) LeftHand@(back3)"}) {
        RigFamily family = get_rig_family("Mixamo");
        family.chains.insert(family.chains.begin() + 1, chain);
        const GeneratedRig rig = generate_rig(family);
        EXPECT_EQ(detect_landmarks(rig.model), rig.joints) << chain;
    }
}

TEST(HumanoidDetection, PrefersJointMapThenHumanoidTableThenNames) {
    GeneratedRig rig = generate_rig(get_rig_family("Smpl", {"spine3 %a@(back1) %b@(back2) %c@(back3)"}));
    for (const auto& [side, suffix] : {std::pair("left", ".L"), std::pair("right", ".R")}) {
        const std::string prefix = side;
        for (const auto& [bone, landmark] : std::map<std::string, std::string>{
                 {"UpperLeg", "thigh"}, {"LowerLeg", "shin"}, {"Foot", "foot"}, {"Toes", "toes"}}) {
            rig.model.humanoid_joints[prefix + bone] = rig.joints.at(landmark + suffix);
        }
        rig.model.humanoid_joints[prefix + "UpperArm"] = rig.find_node(prefix + "_a");
        rig.model.humanoid_joints[prefix + "LowerArm"] = rig.find_node(prefix + "_b");
        rig.model.humanoid_joints[prefix + "Hand"] = rig.find_node(prefix + "_c");
    }
    for (const std::string bone : {"hips", "spine", "chest", "neck", "head"})
        rig.model.humanoid_joints[bone] = rig.joints.at(bone);
    EXPECT_EQ(detect_landmarks(rig.model).at("forearm.R"), rig.find_node("right_b"));
    EXPECT_EQ(detect_landmarks(rig.model).at("head"), rig.joints.at("head"));
    EXPECT_FALSE(detect_landmarks(rig.model, {{"right_c", ""}}).contains("hand.R"));
}

TEST(HumanoidDetection, InfersSidesFromFeetWhenNamesAreReversed) {
    RigFamily family = get_rig_family("Mixamo");
    std::swap(family.side_names[0], family.side_names[1]);
    const GeneratedRig rig = generate_rig(family);
    EXPECT_EQ(detect_landmarks(rig.model), rig.joints);
}

TEST(HumanoidDetection, RejectsAQuadrupedAndRandomRigs) {
    GeneratedRig rig = generate_rig(get_rig_family("Mixamo"), {.has_skin = false});
    rig.rotate("spine", std::numbers::pi / 2, x_axis);
    rig.rotate("upper_arm.L", -std::numbers::pi / 2, y_axis);
    rig.rotate("upper_arm.R", std::numbers::pi / 2, y_axis);
    store_frame_as_rest(1, rig.model);
    replace_names_with_indices(rig.model);
    EXPECT_FALSE(cooking::find_humanoid(rig.model, {}));
    for (uint32_t seed = 0; seed < 20; ++seed) {
        Rng rng(seed);
        EXPECT_FALSE(cooking::find_humanoid(make_random_rig({.joint_count = 100}, rng), {})) << seed;
    }
}

TEST(HumanoidDetection, AnatomicalParentsHaveNoCyclesUnderShuffledNames) {
    size_t humanoid_count = 0;
    Rng rng(11);
    for (size_t trial = 0; trial < 240; ++trial) {
        source::Model model = generate_rig(get_rig_families()[trial % get_rig_families().size()]).model;
        for (size_t swap_index = 0; swap_index < 1 + trial % 7; ++swap_index) {
            std::string& first = model.nodes[rng.next_index(model.nodes.size())].name;
            std::swap(first, model.nodes[rng.next_index(model.nodes.size())].name);
        }
        const Result<cooking::Humanoid> body = cooking::find_humanoid(model, {});
        if (!body) continue;
        ++humanoid_count;
        for (uint32_t start = 0; start < model.nodes.size(); ++start) {
            size_t depth = 0;
            for (cooking::OptionalNodeIndex node = start; node; node = body->anatomical_parents[*node])
                ASSERT_LE(++depth, model.nodes.size());
        }
    }
    EXPECT_GT(humanoid_count, 100U);
}

}  // namespace
}  // namespace kineo::test

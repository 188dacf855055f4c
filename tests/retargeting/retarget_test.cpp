#include <gmock/gmock.h>

#include <numbers>

#include "kineo/cook/merge.h"
#include "retargeting/rig_families.h"
#include "source/geometry.h"
#include "support/near.h"

namespace kineo::test {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

testing::AssertionResult is_rotation(const glm::dquat& actual, double radians, const glm::dvec3& axis) {
    const double error = source::compute_angle_between(actual, glm::angleAxis(radians, axis));
    if (error < 1e-4) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the rotation is off by " << error << " radians";
}

/// Returns a Mixamo rig that bends its spine, neck, an arm, a finger and a knee as it moves 2 m forwards.
GeneratedRig make_bending_rig() {
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo"));
    source_rig.translate("hips", {0, 0, 2});
    source_rig.rotate("spine", glm::radians(60.0), x_axis);
    source_rig.rotate("neck", 0.5, z_axis);
    source_rig.rotate("collar.L", 0.2, z_axis);
    source_rig.rotate("upper_arm.R", 0.6, z_axis);
    source_rig.rotate("forearm.R", 1.1, y_axis);
    source_rig.rotate("index1.R", 0.9, z_axis);
    source_rig.rotate("shin.L", 1.2, x_axis);
    return source_rig;
}

void expect_scaled_pose(const GeneratedRig& actual, const GeneratedRig& expected, double size) {
    for (const auto& [landmark, node] : actual.joints) {
        if (!expected.joints.contains(landmark)) continue;
        EXPECT_TRUE(is_near(actual.get_position(landmark), expected.get_position(landmark) * size, 2e-3)) << landmark;
    }
}

TEST(Retargeting, PoseRoundTripsThroughEveryFamily) {
    const GeneratedRig source_rig = make_bending_rig();
    ASSERT_FALSE(get_rig_families().empty());
    for (const RigFamily& family : get_rig_families()) {
        SCOPED_TRACE(family.name);
        const GeneratedRig result = merge_rig_clips(generate_rig(family, {.size = 1.2, .axes_seed = 3}), source_rig);
        expect_scaled_pose(result, source_rig, 1.2);
        GeneratedRig restored = merge_rig_clips(generate_rig(get_rig_family("Mixamo")), result);
        std::erase_if(restored.joints, [&](const auto& entry) { return !result.joints.contains(entry.first); });
        expect_scaled_pose(restored, source_rig, 1);
    }
}

TEST(Retargeting, DetachedJointsOfFlatRigFollowBody) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo"));
    source_rig.translate("hips", {0, 0, 2});
    source_rig.rotate("spine", right_angle, x_axis);
    source_rig.rotate("head", right_angle, y_axis);
    const GeneratedRig result = merge_rig_clips(generate_rig(get_rig_family("FlatRigify")), source_rig);
    // The spine's pivot is at (0, 1.1, 2), and the quarter turn takes +Y to +Z and +Z to -Y.
    EXPECT_TRUE(is_near(result.get_position("upper_arm.L"), {0.2, 1.1, 2.35}));
    EXPECT_TRUE(is_near(result.get_position("DEF-breast.L"), {0.08, 1.0, 2.21}));
    EXPECT_TRUE(is_near(result.get_position("DEF-chin"), {0.09, 1.1, 2.47}));
    EXPECT_TRUE(is_near(result.get_position("root"), {0, 0, 0}));
}

TEST(Retargeting, DetachedLimbsUseBindOffsetsWhenHipsAreDisplaced) {
    GeneratedRig character = generate_rig(get_rig_family("FlatRigify"));
    character.model.nodes[character.find_node("hips")].rest.translation += glm::dvec3(0.05, -0.1, 0);
    const GeneratedRig source_rig = make_bending_rig();
    expect_scaled_pose(merge_rig_clips(character, source_rig), source_rig, 1);
}

TEST(Retargeting, SeparatePelvisRotatesOnlyLegs) {
    GeneratedRig source_rig = generate_rig(get_rig_family("CharacterCreator"));
    source_rig.rotate("pelvis", 0.6, y_axis);
    for (const std::string family : {"Mixamo", "Genesis8"}) {
        const GeneratedRig result = merge_rig_clips(generate_rig(get_rig_family(family)), source_rig);
        expect_scaled_pose(result, source_rig, 1);
        EXPECT_TRUE(is_rotation(result.get_rotation("chest"), 0, y_axis)) << family;
    }
}

TEST(Retargeting, TransfersTwistJointRoll) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Genesis8"));
    source_rig.rotate("lShldrTwist", 0.8, x_axis);
    const GeneratedRig without_twist = merge_rig_clips(generate_rig(get_rig_family("Mixamo")), source_rig);
    EXPECT_TRUE(is_rotation(without_twist.get_rotation("upper_arm.L"), 0.8, x_axis));
    EXPECT_TRUE(is_rotation(without_twist.get_rotation("hand.L"), 0.8, x_axis));
    EXPECT_THAT(without_twist.model.warnings, testing::IsEmpty());

    const GeneratedRig with_twist =
        merge_rig_clips(generate_rig(get_rig_family("Genesis8"), {.arm_length = 1.3}), source_rig);
    EXPECT_TRUE(is_rotation(with_twist.get_rotation("upper_arm.L"), 0, x_axis));
    EXPECT_TRUE(is_rotation(with_twist.get_rotation("lShldrTwist"), 0.8, x_axis));
    EXPECT_TRUE(is_rotation(with_twist.get_rotation("hand.L"), 0.8, x_axis));
}

TEST(Retargeting, IkTargetsStayOnHandsOfOtherProportions) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Unreal"));
    source_rig.rotate("upper_arm.R", right_angle, y_axis);
    source_rig.translate("ik_hand_r", {0.55, 0, 0.55});
    source_rig.translate("root", {0, 0, 1});
    const GeneratedRig result = merge_rig_clips(
        generate_rig(get_rig_family("Unreal"), {.size = 1.2, .arm_length = 1.5, .arm_angle = 0.7, .axes_seed = 2}),
        source_rig);
    EXPECT_TRUE(is_near(result.get_position("hand.R"), glm::dvec3(-0.2, 1.45, 1 + 0.55 * 1.5) * 1.2));
    for (const auto& [target, joint] :
         {std::pair("ik_hand_r", "hand.R"), std::pair("ik_hand_l", "hand.L"), std::pair("ik_foot_l", "foot.L")}) {
        EXPECT_TRUE(is_near(result.get_position(target), result.get_position(joint))) << target;
    }
    EXPECT_TRUE(is_near(result.get_position("root"), {0, 0, 1.2}));
    EXPECT_TRUE(is_near(result.get_position("ik_foot_root"), {0, 0, 1.2}));
    EXPECT_THAT(result.model.warnings, testing::IsEmpty());
}

TEST(Retargeting, SharedJointsOutsideTheHumanoidKeepTheirMotion) {
    GeneratedRig source_rig = generate_rig(
        get_rig_family("Mixamo", {"Head hair@(hair1) hair_tip@(hair2)", "LeftHand sword@(grip)", "- drone@(back3)"}));
    source_rig.rotate("hair", 0.7, x_axis);
    source_rig.rotate("head", 0.4, y_axis);
    source_rig.translate("sword", {0, 0.5, 0});
    source_rig.translate("drone", {1, 0, 0});
    const RigFamily family =
        get_rig_family("Unreal", {"head hair@(hair1) hair_tip@(hair2)", "hand_l sword@(grip)", "root drone@(back3)"});
    const GeneratedRig result =
        merge_rig_clips(generate_rig(family, {.size = 2, .yaw = right_angle, .axes_seed = 4}), source_rig);
    for (const std::string name : {"hair_tip", "sword", "drone"}) {
        EXPECT_TRUE(is_near(result.get_position(name),
                            glm::angleAxis(right_angle, y_axis) * source_rig.get_position(name) * 2.0))
            << name;
    }
}

TEST(Retargeting, WeaponFollowsHandForAnyParent) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo", {"LeftHand sword@(grip)"}));
    source_rig.rotate("upper_arm.L", right_angle, z_axis);
    const GeneratedRig result =
        merge_rig_clips(generate_rig(get_rig_family("Unreal", {"root sword@(grip)"}), {.arm_length = 1.4}), source_rig);
    EXPECT_TRUE(is_near(result.get_position("sword"), result.get_position("hand.L") + glm::dvec3(0.02, 0.06, 0)));
    EXPECT_TRUE(is_rotation(result.get_rotation("sword"), right_angle, z_axis));
}

TEST(Retargeting, TransfersScaleAlongCorrespondingAxes) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo"));
    source_rig.scale("upper_arm.L", glm::dvec3(1.5));
    source_rig.scale("head", {1, 2, 1});
    for (const std::string family : {"Unreal", "FullyFlat"}) {
        GeneratedRig character = generate_rig(get_rig_family(family), {.size = 2, .has_skin = false});
        character.model.nodes[character.find_node("head")].rest.rotation = glm::angleAxis(right_angle, z_axis);
        const GeneratedRig result = merge_rig_clips(character, source_rig);
        EXPECT_TRUE(is_near(result.get_position("hand.L"), glm::dvec3(0.2 + 0.55 * 1.5, 1.45, 0) * 2.0)) << family;
        // The head's X axis points up.
        EXPECT_TRUE(is_near(result.get_matrix("head")[0], {0, 2, 0})) << family;
        EXPECT_TRUE(is_near(result.get_matrix("head")[1], {-1, 0, 0})) << family;
        const GeneratedRig restored = merge_rig_clips(generate_rig(get_rig_family("Mixamo")), result);
        EXPECT_TRUE(is_near(restored.get_matrix("hand.L")[0], {1.5, 0, 0})) << family;
    }
}

TEST(Retargeting, RootScaleIsAppliedAboutGroundPlane) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Unreal"));
    source_rig.scale("root", glm::dvec3(3));
    for (const std::string family : {"Mixamo", "Smpl"}) {
        SCOPED_TRACE(family);
        expect_scaled_pose(merge_rig_clips(generate_rig(get_rig_family(family), {.size = 0.5}), source_rig), source_rig,
                           0.5);
    }
}

TEST(Retargeting, WarningListsEveryOmittedAnimatedJoint) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Mixamo", {"Hips tail@(skirt1)", "Head still@(hair1)"}));
    for (const std::string name : {"tail", "thumb1.L", "index2.R", "spine"}) source_rig.rotate(name, 0.5, x_axis);
    EXPECT_THAT(
        merge_rig_clips(generate_rig(get_rig_family("Smpl")), source_rig).model.warnings,
        testing::ElementsAre(
            R"(the character has no joint "LeftHandThumb1", joint "RightHandIndex2", joint "tail", so that motion is left out)"));
}

TEST(Retargeting, SerialNamesDoNotPairTheJointsOfDifferentRigs) {
    GeneratedRig source_rig = make_bending_rig();
    GeneratedRig character = generate_rig(get_rig_family("Genesis8"));
    for (source::Model* model : {&source_rig.model, &character.model}) {
        for (size_t node = 0; node < model->nodes.size(); ++node) model->nodes[node].name = "j" + std::to_string(node);
    }
    expect_scaled_pose(merge_rig_clips(character, source_rig), source_rig, 1);
}

TEST(Retargeting, UnskinnedSourceUsesTargetBindPose) {
    GeneratedRig source_rig = make_bending_rig();
    source_rig.model.instances.clear();
    store_frame_as_rest(0.5, source_rig.model);
    expect_scaled_pose(merge_rig_clips(generate_rig(get_rig_family("Mixamo"), {.size = 1.2}), source_rig), source_rig,
                       1.2);
}

TEST(Retargeting, RootMotionStartsAtOriginWhenRestPoseIsLaterFrame) {
    GeneratedRig source_rig = generate_rig(get_rig_family("Unreal"));
    source_rig.translate("root", {0, 0, 4});
    store_frame_as_rest(0.5, source_rig.model);
    const GeneratedRig result = merge_rig_clips(generate_rig(get_rig_family("Unreal"), {.size = 1.5}), source_rig);
    EXPECT_TRUE(is_near(result.get_position("root", 0), {0, 0, 0}));
    EXPECT_TRUE(is_near(result.get_position("root"), {0, 0, 6}));
    EXPECT_TRUE(is_near(result.get_position("hips"), {0, 1.5, 6}));
}

TEST(Retargeting, RejectsBipedClipForQuadruped) {
    GeneratedRig quadruped = generate_rig(get_rig_family("Biped"), {.has_skin = false});
    quadruped.rotate("hips", right_angle, x_axis);
    for (const std::string side : {".L", ".R"}) {
        quadruped.rotate("thigh" + side, -right_angle, x_axis);
        quadruped.rotate("upper_arm" + side, side == ".L" ? -right_angle : right_angle, y_axis);
    }
    store_frame_as_rest(1, quadruped.model);
    quadruped.add_mesh("dog", {quadruped.find_node("hips"), quadruped.find_node("spine")});
    const Result<void> result = merge_clips(quadruped.model, make_bending_rig().model);
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, testing::HasSubstr("the character is a quadruped"));
}

}  // namespace
}  // namespace kineo::test

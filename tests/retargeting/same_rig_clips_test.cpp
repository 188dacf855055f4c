#include <gmock/gmock.h>

#include "kineo/cook/merge.h"
#include "retargeting/rig_families.h"
#include "support/near.h"

namespace kineo::test {
namespace {

const RigFamily non_humanoid_family{
    "Critter",
    {"Left", "Right"},
    {"- Root@(root) Hips@hips Spine@spine Top@chest", "Hips %UpLeg@thigh %Leg@shin %Heel@foot"}};

/// Adds a clip that rotates, translates and scales, and stores its middle frame as the rest pose.
GeneratedRig add_posed_clip(GeneratedRig rig) {
    rig.translate("hips", {0.1, -0.2, 0.3});
    rig.rotate("hips", 2.6, y_axis);
    rig.rotate("spine", 0.8, x_axis);
    rig.translate("chest", {0, 0.1, 0});
    rig.scale("spine", glm::dvec3(1.4));
    rig.rotate("shin.R", 0.1, x_axis);
    store_frame_as_rest(0.5, rig.model);
    return rig;
}

/// Expects the character's mesh to deform as `reference`, which has the same mesh, does in its clip.
void expect_same_deformation(const source::Model& actual, const source::Model& reference) {
    for (const double seconds : {0.0, 0.25, 1.0}) {
        const auto compute_positions = [&](const source::Model& model) {
            const source::Pose pose = evaluate_pose(model, model.clips.back(), seconds);
            return compute_deformed_positions(model, 0, pose, compute_world_matrices(model, pose));
        };
        const std::vector<glm::dvec3> positions = compute_positions(actual);
        const std::vector<glm::dvec3> expected = compute_positions(reference);
        ASSERT_EQ(positions.size(), expected.size());
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
            ASSERT_TRUE(is_near(positions[vertex], expected[vertex]))
                << "vertex " << vertex << " at " << seconds << " s";
        }
    }
}

TEST(SameRigClips, MergeExactlyFromAPosedRestWithOrWithoutASkin) {
    for (const RigFamily& family : {non_humanoid_family, get_rig_family("Mixamo"), get_rig_family("Biped")}) {
        for (const bool has_skin : {true, false}) {
            SCOPED_TRACE(family.name + (has_skin ? " with a skin" : " without a skin"));
            const GeneratedRig character = generate_rig(family);
            const GeneratedRig reference = add_posed_clip(character);
            GeneratedRig source_rig = reference;
            if (!has_skin) source_rig.model.instances.clear();
            const GeneratedRig result = merge_rig_clips(character, source_rig);
            expect_same_deformation(result.model, reference.model);
            EXPECT_THAT(result.model.warnings, testing::IsEmpty());
        }
    }
}

TEST(SameRigClips, KeepSourceRestPoseForUnanimatedJoints) {
    for (const bool has_skin : {true, false}) {
        GeneratedRig reference = generate_rig(non_humanoid_family);
        reference.model.nodes[reference.find_node("chest")].rest = {.translation = {0, 0.3, 0.1}, .scale = {1, 0.5, 1}};
        reference.model.nodes[reference.find_node("hips")].rest.translation.y = 0.7;
        reference.rotate("spine", 1, x_axis);
        GeneratedRig source_rig = reference;
        if (!has_skin) source_rig.model.instances.clear();
        expect_same_deformation(merge_rig_clips(generate_rig(non_humanoid_family), source_rig).model, reference.model);
    }
}

TEST(SameRigClips, MergeFromAPosedRestOntoOtherJointAxes) {
    for (const RigFamily& family : {non_humanoid_family, get_rig_family("Mixamo")}) {
        const GeneratedRig source_rig = add_posed_clip(generate_rig(family));
        expect_same_deformation(merge_rig_clips(generate_rig(family, {.axes_seed = 9}), source_rig).model,
                                source_rig.model);
    }
}

TEST(SameRigClips, MergeOntoCharacterWithPosedRest) {
    GeneratedRig character = add_posed_clip(generate_rig(non_humanoid_family));
    character.model.clips.clear();
    GeneratedRig source_rig = generate_rig(non_humanoid_family);
    source_rig.rotate("thigh.L", 1, x_axis);
    expect_same_deformation(merge_rig_clips(character, source_rig).model, source_rig.model);
}

TEST(SameRigClips, PreserveTargetBoneLength) {
    GeneratedRig character = generate_rig(non_humanoid_family, {.has_skin = false});
    character.model.nodes[character.find_node("chest")].rest.translation.y = 0.5;
    character.add_mesh("body",
                       {character.find_node("hips"), character.find_node("spine"), character.find_node("chest")});
    GeneratedRig source_rig = generate_rig(non_humanoid_family);
    source_rig.translate("chest", {0.1, 0, 0});
    EXPECT_TRUE(is_near(merge_rig_clips(character, source_rig).get_position("chest"), {0.1, 1.6, 0}));
}

TEST(SameRigClips, RejectOtherAxesWithoutReferencePose) {
    GeneratedRig source_rig = generate_rig(non_humanoid_family, {.has_skin = false});
    source_rig.rotate("spine", 1, x_axis);
    store_frame_as_rest(0.5, source_rig.model);
    // Only the hips have other axes, so most bones still match.
    GeneratedRig character = generate_rig(non_humanoid_family, {.has_skin = false});
    const glm::dquat roll = glm::angleAxis(1.0, y_axis);
    character.model.nodes[character.find_node("hips")].rest.rotation = roll;
    for (const std::string name : {"spine", "thigh.L", "thigh.R"}) {
        source::Transform& rest = character.model.nodes[character.find_node(name)].rest;
        rest = {glm::conjugate(roll) * rest.translation, glm::conjugate(roll)};
    }
    const Result<void> result = merge_clips(character.model, source_rig.model);
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, testing::HasSubstr("has other axes in the character"));
}

TEST(SameRigClips, RejectOtherSkeletonWithSameNames) {
    GeneratedRig character = generate_rig(non_humanoid_family, {.size = 2});
    const Result<void> result = merge_clips(character.model, add_posed_clip(generate_rig(non_humanoid_family)).model);
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, testing::HasSubstr("is placed differently in the character"));
    EXPECT_EQ(result.error().code, ErrorCode::invalid_argument);
    EXPECT_TRUE(character.model.clips.empty());
}

}  // namespace
}  // namespace kineo::test

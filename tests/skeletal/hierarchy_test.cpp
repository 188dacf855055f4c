#include <algorithm>

#include "kineo/runtime.h"
#include "kineo/source/evaluate.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(Hierarchy);

/// Keeps the model's own order of joints, which need not be breadth-first.
Skeleton make_skeleton(const source::Model& model) {
    std::vector<Joint> joints;
    Pose rest(model.nodes.size(), 0);
    for (const source::Node& node : model.nodes) {
        rest.set_joint(joints.size(), {Vec3(node.rest.translation), Quat(node.rest.rotation), Vec3(node.rest.scale)});
        joints.push_back({node.name, node.parent});
    }
    return {joints, rest};
}

testing::AssertionResult is_matrix_near(const Mat3x4& actual, const glm::dmat4& expected, double tolerance) {
    for (int column = 0; column < 4; ++column) {
        const double length = std::max(glm::length(expected[column]), 1.0);
        auto result = is_near(actual.to_mat4()[column], expected[column], tolerance * length);
        if (!result) return result << " in column " << column;
    }
    return testing::AssertionSuccess();
}

void expect_model_space(const RigOptions& options, double tolerance) {
    Rng rng(static_cast<uint32_t>(options.joint_count));
    const source::Model model = make_random_rig(options, rng);
    const Skeleton skeleton = make_skeleton(model);
    ModelPose actual(skeleton);
    to_model_space(skeleton, skeleton.get_rest_pose(), actual);
    const std::vector<glm::dmat4> expected = source::compute_world_matrices(model, source::make_rest_pose(model));
    for (size_t joint = 0; joint < options.joint_count; ++joint) {
        ASSERT_TRUE(is_matrix_near(actual.matrix(joint), expected[joint], tolerance))
            << joint << " of " << options.joint_count;
    }
}

TEST_P(Hierarchy, SolvesChainsTreesAndForestsUpTo50Joints) {
    for (size_t joint_count = 0; joint_count <= 50; ++joint_count) {
        expect_model_space({.joint_count = joint_count, .max_parent_distance = 1}, 1e-5);
        expect_model_space({.joint_count = joint_count, .max_parent_distance = 50}, 1e-5);
        expect_model_space({.joint_count = joint_count, .max_parent_distance = 9, .root_count = 19}, 1e-5);
    }
}

TEST_P(Hierarchy, SolvesThousandsOfJoints) {
    expect_model_space({.joint_count = 5000, .max_parent_distance = 400}, 1e-5);
    expect_model_space({.joint_count = 1000, .max_parent_distance = 1, .has_scale = false}, 1e-4);
}

TEST_P(Hierarchy, WritesExtraPaletteEntriesWithoutOverrun) {
    for (const size_t joint_count : {1, 3, 4, 15, 16, 17, 35}) {
        Rng rng(2);
        const Skeleton skeleton = make_skeleton(make_random_rig({.joint_count = joint_count}, rng));
        const auto make_random_matrix = [&] {
            return Mat3x4::from(source::Transform{rng.next_vector(1), rng.next_rotation(3)}.to_matrix());
        };
        std::vector<Mat3x4> inverse_binds(joint_count);
        std::ranges::generate(inverse_binds, make_random_matrix);
        std::vector<SkinEntry> extra_entries(joint_count + 2);
        for (SkinEntry& entry : extra_entries) entry = {rng.next_index(joint_count), make_random_matrix()};
        const Skin skin(inverse_binds, extra_entries);

        ModelPose model(skeleton);
        to_model_space(skeleton, skeleton.get_rest_pose(), model);
        std::vector<Mat3x4> palette(skin.size() + 1);
        to_skinning(skin, model, palette);
        for (uint32_t index = 0; index < skin.size(); ++index) {
            const SkinEntry entry =
                index < joint_count ? SkinEntry{index, inverse_binds[index]} : extra_entries[index - joint_count];
            EXPECT_EQ(skin.entry(index).inverse_bind, entry.inverse_bind);
            EXPECT_TRUE(is_matrix_near(palette[index],
                                       model.matrix(entry.joint).to_mat4() * entry.inverse_bind.to_mat4(), 1e-5));
        }
        EXPECT_EQ(palette.back(), Mat3x4());
    }
}

TEST_P(Hierarchy, BatchMatchesSingleCharacterExactly) {
    Rng rng(3);
    source::Model model = make_random_rig({.joint_count = 37}, rng);
    model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
    const Character character = cook_or_throw(model);
    std::vector<ClipSample> samples(66);
    for (ClipSample& clip_sample : samples)
        clip_sample = {&character.clips[rng.next_index(2)], rng.next_uniform(0, 1),
                       1.0f + static_cast<float>(rng.next_index(3))};

    for (const size_t clips_each : {1, 2, 3}) {
        PoseWorkspace workspace(character.skeleton);
        std::vector<Mat3x4> batch(samples.size() / clips_each * 37);
        to_skinning(character, samples, clips_each, workspace, batch);
        for (size_t index = 0; index < samples.size() / clips_each; ++index) {
            std::vector<Mat3x4> expected_matrices(37);
            sample(std::span(samples).subspan(index * clips_each, clips_each), workspace.pose);
            to_model_space(character.skeleton, workspace.pose, workspace.model);
            to_skinning(character.skin, workspace.model, expected_matrices);
            ASSERT_TRUE(std::ranges::equal(expected_matrices, std::span(batch).subspan(index * 37, 37))) << index;
        }
    }
}

TEST(Skeleton, NameLookupPrefersBoneToObject) {
    const Skeleton skeleton({{"Head", {}, JointKind::object}, {"Head", 0}, {"scale", 1, JointKind::helper}},
                            Pose(3, 0));
    EXPECT_EQ(skeleton.joint("Head").value(), 1);
    EXPECT_EQ(skeleton.joint("scale").error().message, R"(there is no joint "scale"; there are "Head", "Head")");
}

}  // namespace
}  // namespace kineo::test

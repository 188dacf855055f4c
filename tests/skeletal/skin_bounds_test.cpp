#include "kineo/skeletal/skin_bounds.h"

#include "kineo/skeletal/ik.h"
#include "skeletal/skinned_vertices.h"
#include "support/allocations.h"
#include "support/arm.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

/// A blend of the character's two clips, then IK, morphs past both ends, and joints turned and moved at random.
Pose make_random_pose(const Character& character, Rng& rng) {
    const Skeleton& skeleton = character.skeleton;
    Pose pose(skeleton);
    const auto make_random_sample = [&](const Clip& clip) {
        return ClipSample{&clip, rng.next_uniform(0, 1), static_cast<float>(rng.next_uniform(0, 1))};
    };
    sample(std::array{make_random_sample(character.clips[0]), make_random_sample(character.clips[1])}, pose);
    const auto end = static_cast<uint32_t>(skeleton.get_joint_count() - 1);
    const uint32_t lower = skeleton.get_joints()[end].parent.value_or(0);
    reach(skeleton, {skeleton.get_joints()[lower].parent.value_or(0), lower, end}, {.target = rng.next_vector(1)},
          pose);
    for (float& weight : pose.morph_weights()) weight *= static_cast<float>(rng.next_uniform(-20, 20));
    for (uint32_t count = rng.next_index(4); count-- > 0;) {
        const uint32_t joint = rng.next_index(skeleton.get_joint_count());
        Transform transform = pose.get_joint(joint);
        transform.rotation = rng.next_rotation(6.28);
        if (rng.next_index(4) == 0) transform.translation = rng.next_vector(rng.next_index(2) == 0 ? 1 : 1000);
        if (rng.next_index(8) == 0) transform.scale = rng.next_vector(3);
        pose.set_joint(joint, transform);
    }
    return pose;
}

TEST(SkinBoundsTest, ContainsAllVerticesOfRandomPoses) {
    for (uint32_t seed = 0; seed < 60; ++seed) {
        Rng rng(seed);
        // With few vertices the boxes have no slack to hide a fault in.
        source::Model model = make_random_rig(
            {.joint_count = 3 + rng.next_index(10), .max_parent_distance = 1 + seed / 30, .has_scale = seed % 2 == 0},
            rng);
        model.nodes[2].parent = 1;
        add_random_mesh(model, seed % 3 == 0 ? 100 : 1 + rng.next_index(3), 1 + seed % 7, seed % 4, rng);
        model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
        model.clips[1].name = "other";
        const Character character = cook_or_throw(model);
        const SkinBounds bounds(character);
        for (int trial = 0; trial < 40; ++trial) {
            const Pose pose = make_random_pose(character, rng);
            const std::vector<Mat3x4> matrices = compute_palette(character, pose);
            const auto blending = static_cast<Blending>(trial % 2);
            const auto quality = static_cast<Quality>(trial / 2 % 4);
            const Bounds box = bounds.at(matrices, pose.morph_weights(), blending);
            for (const Vec3 vertex :
                 SkinnedVertices(character, matrices, pose.morph_weights(), blending, quality).positions) {
                ASSERT_TRUE(is_near(vertex, glm::clamp(vertex, box.min, box.max), 0)) << seed << ", " << trial;
            }
        }
    }
}

TEST(SkinBoundsTest, IsTightAndDoesNotAllocate) {
    source::Model model = make_arm_model();
    add_point_mesh(model, "upper", {1, 0, 0}, {{0, 1}});
    add_point_mesh(model, "lower", {3, 0, 0}, {{1, 1}});
    model.meshes[1].morphs.push_back({"reach", {0}, {{1, 0, 0}}});
    const Character character = cook_or_throw(model);
    Pose pose(character.skeleton);
    pose.set_joint(1, {{2, 0, 0}, glm::angleAxis(glm::radians(90.0f), Vec3(0, 0, 1))});
    const std::vector<Mat3x4> matrices = compute_palette(character, pose);
    const SkinBounds bounds(character);

    const size_t initial_allocation_count = get_allocation_count();
    const Bounds box = bounds.at(matrices, std::array{0.5f}, Blending::dual_quaternion);
    EXPECT_EQ(get_allocation_count(), initial_allocation_count);
    EXPECT_TRUE(is_near(box.min, {1, 0, 0}, 1e-3));
    EXPECT_TRUE(is_near(box.max, {2, 1.5, 0}, 1e-3));
}

TEST(SkinBoundsTest, IsEmptyWithoutMeshes) {
    EXPECT_TRUE(SkinBounds(cook_or_throw(make_arm_model())).at(std::array<Mat3x4, 3>{}, {}).empty());
}

}  // namespace
}  // namespace kineo::test

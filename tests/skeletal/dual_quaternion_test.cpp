#include <glm/gtx/dual_quaternion.hpp>
#include <numbers>

#include "skeletal/skinned_vertices.h"
#include "support/allocations.h"
#include "support/arm.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(DualQuaternions);

constexpr float pi = std::numbers::pi_v<float>;

/// Where a vertex that the shoulder and the elbow share goes when the elbow is posed so.
Vec3 skin_elbow_vertex(Vec3 vertex, float elbow_weight, const Transform& elbow, Blending blending) {
    source::Model model = make_arm_model();
    add_point_mesh(model, "skin", vertex, {{0, 1 - elbow_weight}, {1, elbow_weight}});
    const Character character = cook_or_throw(model);
    Pose pose(character.skeleton);
    pose.set_joint(1, elbow);
    return SkinnedVertices(character, compute_palette(character, pose), {}, blending).positions[0];
}

TEST_P(DualQuaternions, PreserveDistanceToRotatedJoint) {
    const Transform bent{{2, 0, 0}, glm::angleAxis(-pi / 2, Vec3(0, 0, 1))};
    EXPECT_NEAR(glm::distance(skin_elbow_vertex({3, 0, 0}, 0.6f, bent, Blending::linear), bent.translation), 0.7211,
                1e-4);
    const double angle = 2 * std::atan2(0.6 * std::sqrt(0.5), 0.4 + 0.6 * std::sqrt(0.5));
    EXPECT_TRUE(is_near(skin_elbow_vertex({3, 0, 0}, 0.6f, bent, Blending::dual_quaternion),
                        {2 + std::cos(angle), -std::sin(angle), 0}));
}

TEST_P(DualQuaternions, PreserveRadiusUnder180DegreeTwist) {
    const Transform twisted{{2, 0, 0}, glm::angleAxis(pi, Vec3(1, 0, 0))};
    EXPECT_TRUE(is_near(skin_elbow_vertex({2, 1, 0}, 0.5f, twisted, Blending::linear), {2, 0, 0}));
    EXPECT_TRUE(is_near(glm::abs(skin_elbow_vertex({2, 1, 0}, 0.5f, twisted, Blending::dual_quaternion)), {2, 0, 1}));
}

TEST_P(DualQuaternions, BlendByShorterArc) {
    for (int degrees = -355; degrees < 360; degrees += 10) {
        const Transform twisted{{2, 0, 0}, glm::angleAxis(glm::radians(static_cast<float>(degrees)), Vec3(1, 0, 0))};
        const double half_angle = glm::radians(std::remainder(degrees, 360.0)) / 2;
        EXPECT_TRUE(is_near(skin_elbow_vertex({2, 1, 0}, 0.5f, twisted, Blending::dual_quaternion),
                            {2, std::cos(half_angle), std::sin(half_angle)}))
            << degrees;
    }
}

TEST_P(DualQuaternions, BlendScaleLinearly) {
    for (const Vec3 scale : {Vec3(2), Vec3(3, 1, 0.5f), Vec3(1, 1, 0)}) {
        const Vec3 expected = Vec3(2, 0, 0) + (scale + 1.0f) / 2.0f;
        EXPECT_TRUE(is_near(
            skin_elbow_vertex({3, 1, 1}, 0.5f, {.translation = {2, 0, 0}, .scale = scale}, Blending::dual_quaternion),
            expected));
    }
}

TEST_P(DualQuaternions, MatchLinearSkinningForSingleInfluence) {
    Rng rng(3);
    source::Model model = make_random_rig({}, rng);
    add_random_mesh(model, 300, 1, 2, rng);
    const Character character = cook_or_throw(model);
    std::vector<Mat3x4> matrices = compute_palette(character, character.skeleton.get_rest_pose());
    for (Mat3x4& matrix : matrices) {
        const glm::dvec3 scale = glm::sign(rng.next_vector(1)) + rng.next_vector(0.7);
        const source::Transform inner{.rotation = rng.next_rotation(6)};
        matrix = Mat3x4::from(source::Transform{rng.next_vector(1), rng.next_rotation(6), scale}.to_matrix() *
                              inner.to_matrix());
    }
    matrices[5].rows.fill(Vec4(0, 0, 0, 1));
    const std::array weights{0.5f, -1.0f};
    const SkinnedVertices linear(character, matrices, weights);
    const SkinnedVertices dual(character, matrices, weights, Blending::dual_quaternion);
    for (size_t vertex = 0; vertex < linear.positions.size(); ++vertex) {
        ASSERT_TRUE(is_near(dual.positions[vertex], linear.positions[vertex]));
        ASSERT_TRUE(is_near(dual.normals[vertex], linear.normals[vertex]));
        ASSERT_TRUE(is_near(dual.tangents[vertex], linear.tangents[vertex]));
        if (Vec3(linear.tangents[vertex]) != Vec3(0)) {
            ASSERT_EQ(dual.tangents[vertex].w, linear.tangents[vertex].w);
        }
    }
}

/// The reference is the textbook method in double precision, with glm's dual quaternions. A scale or a mirror that all
/// joints share must apply to its result.
TEST_P(DualQuaternions, MatchReferenceUnderUniformScaleAndMirroring) {
    for (const glm::dvec3 scale : {glm::dvec3(1), glm::dvec3(0.01), glm::dvec3(-3, 3, 3)}) {
        Rng rng(7);
        source::Model model = make_random_rig({}, rng);
        add_random_mesh(model, 501, 8, 0, rng);
        const Character character = cook_or_throw(model);
        const glm::dquat heading = rng.next_rotation(6);
        std::vector<glm::ddualquat> motions;
        std::vector<Mat3x4> matrices(character.skin.size());
        for (const uint32_t matrix : character.instances[0].matrices) {
            const source::Transform motion{rng.next_vector(1), heading * rng.next_rotation(1.5)};
            motions.emplace_back(motion.rotation, motion.translation);
            matrices[matrix] = Mat3x4::from(source::Transform{.scale = scale}.to_matrix() * motion.to_matrix());
        }

        const SkinnedVertices actual(character, matrices, {}, Blending::dual_quaternion);
        const source::Mesh& mesh = model.meshes[0];
        for (size_t vertex = 0; vertex < actual.positions.size(); ++vertex) {
            const uint32_t source = character.meshes[0].source_vertices[vertex];
            glm::ddualquat sum = motions[0] * 0.0;
            for (const auto [binding, weight] : mesh.get_influences(source))
                sum = sum + motions[binding] * double{weight};
            sum = glm::normalize(sum);
            const glm::dvec3 signs = glm::sign(scale);
            ASSERT_TRUE(
                is_near(glm::dvec3(actual.positions[vertex]) / scale, sum * glm::dvec3(mesh.positions[source])));
            ASSERT_TRUE(is_near(actual.normals[vertex], signs * (sum.real * glm::dvec3(mesh.normals[source]))));
            ASSERT_TRUE(is_near(actual.tangents[vertex], signs * (sum.real * glm::dvec3(mesh.tangents[source]))));
            ASSERT_EQ(actual.tangents[vertex].w, signs.x);
        }
    }
}

TEST_P(DualQuaternions, DoNotAllocate) {
    source::Model model = make_arm_model();
    add_point_mesh(model, "skin", {3, 0, 0}, {{0, 1}, {1, 1}});
    const Character character = cook_or_throw(model);
    std::array<DualQuaternion, 3> joints;
    std::array<Vec3, 1> positions{};
    const size_t initial_allocation_count = get_allocation_count();
    to_dual_quaternions(std::array<Mat3x4, 3>{}, joints);
    deform(character.meshes[0], character.instances[0], joints, {}, {positions});
    EXPECT_EQ(get_allocation_count(), initial_allocation_count);
    EXPECT_TRUE(is_near(positions[0], {3, 0, 0}));
}

}  // namespace
}  // namespace kineo::test

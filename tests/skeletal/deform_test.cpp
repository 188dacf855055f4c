#include "kineo/runtime.h"
#include "kineo/source/evaluate.h"
#include "skeletal/skinned_vertices.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(Deform);

/// One vertex on one joint, on a surface that slopes at 45 degrees.
source::Model make_sloped_vertex_model() {
    source::Model model;
    model.meshes.push_back({.positions = {{1, 1, 0}},
                            .normals = {glm::normalize(Vec3(1, 1, 0))},
                            .tangents = {Vec4(glm::normalize(Vec3(1, -1, 0)), 1)}});
    model.instances.push_back({.bindings = {{model.add_joint("joint")}}});
    return model;
}

std::array<Mat3x4, 1> make_scale_palette(glm::dvec3 scale) {
    return {Mat3x4::from(source::Transform{.scale = scale}.to_matrix())};
}

/// What makes a matrix's inverse transpose equal to the matrix, if that scales evenly.
float compute_normal_scale(const glm::mat3& m) {
    return std::abs(glm::determinant(m)) / std::sqrt((dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])) / 3);
}

TEST_P(Deform, SkinsTwoJointArm) {
    source::Model model;
    const uint32_t shoulder = model.add_joint("shoulder");
    const uint32_t elbow = model.add_joint("elbow", shoulder, {.translation = {2, 0, 0}});
    source::Mesh& mesh = model.meshes.emplace_back();
    mesh.add_vertex({3, 0, 0}, {{0, 0.4f}, {1, 0.6f}});
    mesh.add_vertex({3, 0, 0}, {{1, 1}});
    model.instances.push_back({.bindings = model.bind_at_rest({shoulder, elbow})});
    const Character arm = cook_or_throw(model);

    Pose pose(arm.skeleton);
    pose.set_joint(elbow, {{2, 0, 0}, glm::angleAxis(glm::radians(-90.0f), Vec3(0, 0, 1))});
    const std::vector<Vec3> positions = compute_deformed_positions(arm, pose);
    EXPECT_TRUE(is_near(positions[0], {2.4, -0.6, 0}));
    EXPECT_TRUE(is_near(positions[1], {2, -1, 0}));
    EXPECT_TRUE(is_near(arm.skin.bind_pose(elbow).get_translation(), {2, 0, 0}));
    EXPECT_TRUE(is_near(arm.skin.entry(elbow).inverse_bind.transform_point({3, 0, 0}), {1, 0, 0}));
}

TEST_P(Deform, KeepsNormalsPerpendicularUnderNonUniformScale) {
    const SkinnedVertices stretched(cook_or_throw(make_sloped_vertex_model()), make_scale_palette({2, 1, 1}), {});
    EXPECT_TRUE(is_near(stretched.normals[0], glm::normalize(glm::dvec3(1, 2, 0))));
    EXPECT_TRUE(is_near(stretched.tangents[0], glm::normalize(glm::dvec3(2, -1, 0))));
    EXPECT_EQ(stretched.tangents[0].w, 1);
}

TEST_P(Deform, KeepsNormalsOutwardUnderNegativeScale) {
    const SkinnedVertices mirrored(cook_or_throw(make_sloped_vertex_model()),
                                   make_scale_palette({-0.001, 0.001, 0.001}), {});
    EXPECT_TRUE(is_near(mirrored.normals[0], glm::normalize(glm::dvec3(-1, 1, 0))));
    EXPECT_EQ(mirrored.tangents[0].w, -1);
}

TEST_P(Deform, GivesZeroNormalsAtZeroScale) {
    const SkinnedVertices collapsed(cook_or_throw(make_sloped_vertex_model()), make_scale_palette({0, 0, 0}), {});
    EXPECT_EQ(collapsed.normals[0], Vec3(0));
    EXPECT_EQ(Vec3(collapsed.tangents[0]), Vec3(0));
}

TEST_P(Deform, AppliesMorphsBeforeSkinning) {
    source::Model model = make_sloped_vertex_model();
    const float diagonal = std::sqrt(0.5f);
    model.meshes[0].morphs.push_back({"level", {0}, {{0, 2, 0}}, {{-2 * diagonal, 0, 0}}, {{0, 2 * diagonal, 0}}});
    const SkinnedVertices morphed(cook_or_throw(model), make_scale_palette({3, 3, 3}), std::array{0.5f});
    EXPECT_TRUE(is_near(morphed.positions[0], {3, 6, 0}));
    EXPECT_TRUE(is_near(morphed.normals[0], {0, 1, 0}));
    EXPECT_TRUE(is_near(morphed.tangents[0], {1, 0, 0}));
}

TEST_P(Deform, MatchesReferenceForAnyVertexAndInfluenceCount) {
    for (const size_t vertex_count : {1, 3, 5, 8, 15, 16, 17, 31, 500, 501}) {
        const double stretch = vertex_count % 2 == 0 ? 0 : 0.5;
        Rng rng(5);
        source::Model model = make_random_rig({}, rng);
        add_random_mesh(model, vertex_count, 24, 0, rng);
        const Character character = cook_or_throw(model);
        std::vector<Mat3x4> matrices(character.skin.size());
        for (Mat3x4& matrix : matrices) {
            const glm::dvec3 scale = (1 + rng.next_vector(0.5).x) * (1.0 + rng.next_vector(stretch));
            matrix = Mat3x4::from(source::Transform{rng.next_vector(1), rng.next_rotation(1), scale}.to_matrix());
        }

        const SkinnedVertices actual(character, matrices, {});
        const source::Mesh& mesh = model.meshes[0];
        for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
            const uint32_t source = character.meshes[0].source_vertices[vertex];
            glm::mat4 sum(0);
            Vec3 normal(0);
            for (const auto [binding, weight] : mesh.get_influences(source)) {
                const glm::mat4 matrix = matrices[character.instances[0].matrices[binding]].to_mat4();
                sum += matrix * weight;
                normal +=
                    mesh.normals[source] * glm::inverse(glm::mat3(matrix)) * compute_normal_scale(matrix) * weight;
            }
            sum /= sum[3][3];
            const glm::mat3 linear(sum);
            ASSERT_TRUE(is_near(actual.positions[vertex], sum * Vec4(mesh.positions[source], 1)));
            ASSERT_TRUE(is_near(actual.normals[vertex], glm::normalize(normal)));
            ASSERT_TRUE(is_near(actual.tangents[vertex], glm::normalize(linear * Vec3(mesh.tangents[source]))));
        }
    }
}

}  // namespace
}  // namespace kineo::test

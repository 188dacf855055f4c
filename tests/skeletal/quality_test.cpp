#include "skeletal/skinned_vertices.h"
#include "support/arm.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

TEST(SkinQuality, KeepsStrongestInfluencesAndRenormalizes) {
    Rng rng(9);
    source::Model model = make_random_rig({}, rng);
    add_random_mesh(model, 333, 7, 0, rng);
    const Character character = cook_or_throw(model);
    std::vector<Mat3x4> matrices(character.skin.size());
    for (Mat3x4& matrix : matrices)
        matrix = Mat3x4::from(source::Transform{rng.next_vector(1), rng.next_rotation(3)}.to_matrix());

    for (const auto& [quality, max_count] :
         {std::pair<Quality, size_t>(Quality::one, 1), {Quality::two, 2}, {Quality::four, 4}, {Quality::all, 7}}) {
        const SkinnedVertices actual(character, matrices, {}, Blending::linear, quality);
        for (size_t vertex = 0; vertex < actual.positions.size(); ++vertex) {
            const uint32_t source = character.meshes[0].source_vertices[vertex];
            const std::span<const Influence> influences = model.meshes[0].get_influences(source);
            std::vector<Influence> strongest(std::min(max_count, influences.size()));
            std::ranges::partial_sort_copy(influences, strongest, std::greater(), &Influence::weight,
                                           &Influence::weight);
            Vec4 sum(0);
            for (const auto [binding, weight] : strongest) {
                const Mat3x4& matrix = matrices[character.instances[0].matrices[binding]];
                sum += weight * Vec4(matrix.transform_point(model.meshes[0].positions[source]), 1);
            }
            ASSERT_TRUE(is_near(actual.positions[vertex], sum / sum.w)) << max_count;
        }
    }
}

TEST(SkinQuality, RemovesUnusedBindings) {
    source::Model model = make_arm_model();
    add_point_mesh(model, "skin", {3, 0, 0}, {{0, 0.4f}, {1, 0.4f}, {2, 0.2f}});
    const Mesh mesh = cook_or_throw(model).meshes[0];
    const Mesh rigid = with_quality(mesh, Quality::one);
    ASSERT_EQ(rigid.blocks.weights.size(), 1);
    EXPECT_EQ(rigid.influences(0)[0].binding, 0);
    EXPECT_EQ(rigid.influences(0)[0].weight, 1);
    EXPECT_EQ(rigid.blocks.bind.data(), mesh.blocks.bind.data());
    EXPECT_EQ(with_quality(mesh, Quality::four).blocks.weights.data(), mesh.blocks.weights.data());
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include "kineo/archive/write.h"
#include "kineo/runtime.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;

/// A triangle in the XY plane, and a fourth vertex that nothing uses.
source::Model make_triangle_model() {
    source::Model model;
    model.meshes.push_back({.positions = {{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                            .uvs = {{9, 9}, {0, 0}, {1, 0}, {0, 1}},
                            .indices = {1, 2, 3}});
    model.instances.push_back({.bindings = {{model.add_joint("joint")}}});
    return model;
}

TEST(Cook, OutputIsIndependentOfThreadCount) {
    Rng rng(1);
    source::Model model = make_random_rig({.joint_count = 10}, rng);
    for (int clip = 0; clip < 8; ++clip) model.clips.push_back(make_random_clip(model, rng));
    const auto cook_with_threads = [&](size_t threads) {
        const Character character = cook_or_throw(model, {.threads = threads});
        return write_archive({&character}).value();
    };
    EXPECT_EQ(cook_with_threads(3), cook_with_threads(1));
}

TEST(Cook, DropsUnusedVerticesAndShadesFlatWithoutNormals) {
    const Character character = cook_or_throw(make_triangle_model());
    const Mesh& mesh = character.meshes[0];
    ASSERT_EQ(mesh.vertex_count, 3);
    for (const uint32_t vertex : mesh.indices) {
        EXPECT_EQ(mesh.get_normal(vertex), Vec3(0, 0, 1));
        EXPECT_EQ(mesh.uvs[vertex], Vec2(mesh.position(vertex)));
    }
    EXPECT_EQ(character.materials.at(character.instances[0].materials.at(0)).name, "default");
}

TEST(Cook, MergesAndNormalizesWeights) {
    source::Model model;
    model.meshes.emplace_back().add_vertex({}, {{0, 1}, {2, 0}, {1, 4}, {0, 1}, {1, 2}});
    model.instances.push_back({.bindings = {{model.add_joint("a")}, {model.add_joint("b")}, {model.add_joint("c")}}});
    EXPECT_THAT(cook_or_throw(model).meshes[0].influences(0),
                ElementsAre(testing::FieldsAre(1, 0.75f), testing::FieldsAre(0, 0.25f)));
}

TEST(Cook, SharesMatricesBetweenEqualBindingsOnly) {
    source::Model model = make_triangle_model();
    model.instances.push_back({.bindings = {{0, source::Transform{.translation = {0, 0, 2}}.to_matrix()}}});
    model.instances.push_back(model.instances[0]);
    const Character character = cook_or_throw(model);
    EXPECT_EQ(character.skin.size(), 2);
    const std::vector<Vec3> positions = compute_deformed_positions(character, character.skeleton.get_rest_pose());
    EXPECT_TRUE(is_near(positions.at(4), {1, 0, 2}));
    EXPECT_TRUE(is_near(positions.at(7), {1, 0, 0}));
}

TEST(Cook, OrdersJointsBreadthFirst) {
    source::Model model;
    model.add_joint("left hand", model.add_joint("left", model.add_joint("root")));
    model.add_joint("right", 0);
    const Character character = cook_or_throw(model);
    std::vector<std::string> names;
    for (const Joint& joint : character.skeleton.get_joints()) names.push_back(joint.name);
    EXPECT_THAT(names, ElementsAre("root", "left", "right", "left hand"));
    EXPECT_EQ(character.skeleton.get_joints()[3].parent, 1);
}

TEST(Cook, MakesClipNamesUnique) {
    source::Model model;
    for (const char* name : {"walk", "", "walk", "walk (2)", "clip 1"}) model.clips.push_back({.name = name});
    const Character character = cook_or_throw(model);
    std::vector<std::string> names;
    for (const Clip& clip : character.clips) names.push_back(clip.get_name());
    EXPECT_THAT(names, ElementsAre("walk", "clip 1 (2)", "walk (3)", "walk (2)", "clip 1"));
    EXPECT_THAT(character.clip("run").error().message,
                testing::StartsWith(R"(there is no clip "run"; there are "walk", )"));
}

}  // namespace
}  // namespace kineo::test

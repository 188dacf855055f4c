#include "kineo/bake/meshes.h"

#include <gmock/gmock.h>

#include "bake/mesh_deformer.h"
#include "bake/test_models.h"
#include "support/near.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

std::vector<std::string> list_remaining_meshes(const std::vector<std::string>& patterns) {
    const Character character =
        cook_or_throw(make_named_triangles({"Body", "1H_Sword", "2H_Sword", "Cape[1]", "Cape1"}));
    return bake::list_mesh_names(unwrap(bake::hide_meshes(character, patterns)));
}

TEST(BakeMeshes, HidesByNameOrWildcard) {
    EXPECT_THAT(list_remaining_meshes({"*Sword", "1H_Sword"}), ElementsAre("Body", "Cape[1]", "Cape1"));
    EXPECT_THAT(list_remaining_meshes({"?H_*", "Cape*"}), ElementsAre("Body"));
    EXPECT_THAT(list_remaining_meshes({"Cape[1]", "[12]H_Sword"}), ElementsAre("Body", "Cape1"));
}

TEST(BakeMeshes, UnknownNameIsAnErrorThatListsTheNames) {
    const Character character = cook_or_throw(make_named_triangles({"Body", "Sword"}));
    EXPECT_EQ(bake::hide_meshes(character, std::vector<std::string>{"Swor"}).error().message,
              R"(no mesh name matches "Swor"; the meshes are "Body", "Sword")");
}

TEST(BakeMeshes, PropKeepsScaleMaterialAndRestMorphsOnScaledRig) {
    source::Model model = make_spinning_triangle(1);
    model.nodes[0].rest.scale = glm::dvec3(0.01);
    model.add_joint("rig:hand", 0, {.translation = {100, 0, 0}});
    model.meshes[0].morphs.push_back({.name = "long", .vertices = {0}, .positions = {{0, 0, 1}}});
    source::Model prop = make_named_triangles({"Sword"});
    prop.nodes[0].rest.translation = {0, 0.5, 0};
    prop.meshes[0].morphs = model.meshes[0].morphs;
    prop.instances[0].morph_weights = {0.25};
    prop.materials = {{.name = "steel"}};
    prop.instances[0].materials = {0};
    const Character with_prop =
        unwrap(bake::attach_prop(cook_or_throw(model), "hand", cook_or_throw(prop), {.translation = {0, 2, 0}}));
    EXPECT_EQ(with_prop.materials[with_prop.instances.at(1).materials[0]].name, "steel");

    // A quarter turn takes +X to -Z, and +Z to +X.
    const std::array<glm::dvec3, 3> expected{{{0.25, 2.5, -1}, {0, 2.5, -2}, {0, 3.5, -1}}};
    bake::MeshDeformer deformer(with_prop, {});
    deformer.deform_pose(unwrap(bake::make_plan(with_prop, {.fps = 4})).clips[0], 1);
    const Mesh& mesh = with_prop.meshes[with_prop.instances[1].mesh];
    for (size_t vertex = 0; vertex < 3; ++vertex) {
        EXPECT_TRUE(is_near(deformer.get_positions()[3 + vertex], expected[mesh.source_vertices[vertex]], 1e-3));
    }
}

TEST(BakeMeshes, PropRequiresJointAndMesh) {
    const Character character = cook_or_throw(make_named_triangles({"Body"}));
    EXPECT_THAT(bake::attach_prop(character, "shoulder", character).error().message, HasSubstr("\"root\""));
    EXPECT_THAT(bake::attach_prop(character, "root", cook_or_throw(make_named_triangles({}))).error().message,
                HasSubstr("no mesh"));
}

}  // namespace
}  // namespace kineo::test

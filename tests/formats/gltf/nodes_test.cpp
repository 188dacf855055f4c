#include <fmt/format.h>
#include <fmt/ranges.h>

#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/gltf_file.h"
#include "kineo/core/limits.h"
#include "kineo/source/evaluate.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using source::NodeKind;
using testing::ElementsAre;
using testing::HasSubstr;

/// Expects the last node to have this matrix, and returns how many nodes that took.
size_t count_nodes_for_matrix(const glm::dmat3& axes) {
    glm::dmat4 matrix(axes);
    matrix[3] = {1, 2, 3, 1};
    const std::string numbers = fmt::format("[{}]", fmt::join(std::span(glm::value_ptr(matrix), 16), ","));
    const source::Model model = GltfFile().set("/nodes/0/matrix", numbers).read();
    const glm::dmat4 world = source::compute_world_matrices(model, source::make_rest_pose(model)).back();
    for (int column = 0; column < 4; ++column) EXPECT_TRUE(is_near(world[column], matrix[column], 1e-9)) << numbers;
    EXPECT_EQ(model.nodes.front().kind, model.nodes.size() == 1 ? NodeKind::object : NodeKind::helper);
    EXPECT_EQ(model.nodes.back().source_index, 0);
    return model.nodes.size();
}

TEST(GltfNodes, MirroredAndSingularMatricesNeedNoHelperNode) {
    Rng rng(1);
    for (const double x : {-2, 0, 3}) {
        for (const double y : {-1, 0, 3}) {
            for (const double z : {-5, 0, 1}) {
                EXPECT_EQ(count_nodes_for_matrix(source::Transform{.scale = {x, y, z}}.to_matrix()), 1);
                EXPECT_EQ(count_nodes_for_matrix(
                              source::Transform{.rotation = rng.next_rotation(3), .scale = {x, y, z}}.to_matrix()),
                          1);
            }
        }
    }
}

TEST(GltfNodes, ShearAddsHelperNode) {
    Rng rng(2);
    EXPECT_EQ(count_nodes_for_matrix({1, 0, 0, 0.5, 1, 0, 0, 0, 1}), 2);
    for (int trial = 0; trial < 50; ++trial) {
        const glm::dvec3 a = rng.next_vector(2);
        const glm::dvec3 b = rng.next_vector(2);
        EXPECT_EQ(count_nodes_for_matrix({a, b, rng.next_vector(2)}), 2);
        EXPECT_EQ(count_nodes_for_matrix({a, b, a + b}), 2);
        EXPECT_EQ(count_nodes_for_matrix({a, a, -a}), 2);
    }
}

TEST(GltfNodes, ParentsComeFirstAndKeepTheirSourceIndex) {
    const source::Model model = GltfFile()
                                    .set("/nodes/-", R"({"name": "根", "children": [0], "translation": [5, 0, 0],
                                                         "rotation": [0, 0, 2, 2], "scale": [3, 1, 1]})")
                                    .read();
    EXPECT_EQ(model.nodes.at(0).name, "根");
    EXPECT_EQ(model.nodes.at(0).source_index, 1);
    EXPECT_EQ(model.nodes.at(1).source_index, 0);
    EXPECT_TRUE(is_near(compute_posed_vertices(model)[1], {5, 3, 0}));
}

TEST(GltfNodes, OnlyTheDefaultSceneIsRead) {
    GltfFile file;
    file.set("/nodes/-", R"({"mesh": 0, "name": "shown"})").set("/scenes", R"([{"nodes": [0]}, {"nodes": [1]}])");
    const source::Model model = file.set("/scene", 1).read();
    EXPECT_THAT(model.nodes, testing::SizeIs(1));
    EXPECT_THAT(model.instances, ElementsAre(testing::Field(&source::MeshInstance::name, "shown")));
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("only scenes[1]")));
}

TEST(GltfNodes, RejectsCyclesAndMultipleParents) {
    EXPECT_EQ(GltfFile().set("/nodes/0/children", "[0]").read_error_message(),
              "nodes[0]: the node hierarchy has a cycle through this node");
    EXPECT_THAT(GltfFile().set("/nodes", R"([{}, {"children": [0, 2]}, {"children": [1]}])").read_error_message(),
                HasSubstr("has a cycle"));
    EXPECT_EQ(GltfFile().set("/nodes", R"([{}, {"children": [0]}, {"children": [0]}])").read_error_message(),
              "nodes[2].children[0]: nodes[0] is already a child of nodes[1]");
}

TEST(GltfNodes, AcceptsChainAtNodeLimit) {
    std::string nodes = "[{}";
    for (size_t child = 0; child + 1 < limits::max_node_count; ++child)
        nodes += fmt::format(R"(,{{"children":[{}]}})", child);
    GltfFile file;
    EXPECT_EQ(file.set("/nodes", nodes + "]").read().nodes.back().source_index, 0);
    EXPECT_THAT(file.set("/nodes/-", "{}").read_error_message(), HasSubstr("limit of 65536 nodes"));
}

TEST(GltfInstances, ShareTheirMesh) {
    GltfFile file;
    file.set("/nodes/-", R"({"mesh": 0, "translation": [0, 0, 4]})");
    file.set("/nodes/1/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", file.add(3, {2, 2, 2, 3, 3, 3}));
    const source::Model model = file.read();
    EXPECT_EQ(model.meshes.size(), 1);
    ASSERT_EQ(model.instances.size(), 3);
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 0)[1], {1, 0, 0}));
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 1)[1], {2, 0, 4}));
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 2)[1], {3, 0, 4}));
}

/// The mesh's node is at x = 100. Two joints, at z = 1 and z = 3, hang from a node outside the scene.
GltfFile make_skinned_file() {
    GltfFile file;
    file.set("/nodes",
             R"([{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"translation": [0, 0, 1], "children": [2, 3]},
                           {}, {"translation": [0, 0, 2]}])");
    file.set("/scenes", R"([{"nodes": [0]}])").set("/skins", R"([{"joints": [2, 3]}])");
    file.add_attribute<uint8_t>("JOINTS_0", 4, {0, 255, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    file.add_attribute("WEIGHTS_0", 4, {1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0});
    return file;
}

TEST(GltfSkins, UseJointsOutsideSceneAndIgnoreMeshNode) {
    const source::Model model = make_skinned_file().read();
    EXPECT_EQ(model.nodes.at(1).kind, NodeKind::object);
    EXPECT_EQ(model.nodes.at(2).kind, NodeKind::joint);
    EXPECT_THAT(compute_posed_vertices(model),
                ElementsAre(glm::dvec3(0, 0, 1), glm::dvec3(1, 0, 2), glm::dvec3(0, 1, 3)));
}

TEST(GltfSkins, ReadInverseBindMatricesAndExtraWeightSets) {
    GltfFile file = make_skinned_file();
    file.set("/skins/0/inverseBindMatrices", file.add(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1,  //
                                                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3,  0}));
    for (const std::string set : {"1", "2"}) {
        file.add_attribute("JOINTS_" + set, 4, std::vector<uint16_t>(12, 1));
        file.add_attribute("WEIGHTS_" + set, 4, std::vector<uint8_t>(12, 51), true);
    }
    const source::Model model = file.read();
    EXPECT_EQ(model.meshes.at(0).get_influences(0).size(), 9);
    EXPECT_TRUE(is_near(compute_posed_vertices(model)[0], {0, 0, 6 * 1.6 / 2.6}));
}

TEST(GltfSkins, ShareMeshAcrossSkinsAndRigidInstances) {
    GltfFile file = make_skinned_file();
    file.set("/skins/-", R"({"joints": [3, 2]})").set("/nodes/-", R"({"mesh": 0, "skin": 1})");
    const source::Model model = file.set("/nodes/-", R"({"mesh": 0})").set("/scenes/0/nodes", "[0, 4, 5]").read();
    EXPECT_EQ(model.instances.at(0).mesh, model.instances.at(1).mesh);
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 1)[0], {0, 0, 3}));
    EXPECT_TRUE(is_near(compute_posed_vertices(model, {}, 2)[0], {0, 0, 0}));
}

TEST(GltfSkins, BindUnweightedPrimitiveToMeshNode) {
    const auto positions = compute_posed_vertices(
        make_skinned_file().set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0}})").read());
    EXPECT_TRUE(is_near(positions.at(0), {0, 0, 1}));
    EXPECT_TRUE(is_near(positions.at(3), {100, 0, 0}));
}

TEST(GltfSkins, RejectOutOfRangeJointIndex) {
    EXPECT_EQ(make_skinned_file().set("/skins/0/joints", "[2]").read_error_message(),
              "meshes[0].primitives[0].attributes: joint index is 1; expected less than the skin's joint count of 1");
}

}  // namespace
}  // namespace kineo::test

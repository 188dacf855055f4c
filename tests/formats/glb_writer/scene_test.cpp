#include <glm/gtc/matrix_transform.hpp>

#include "round_trip.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

/// Animates every node, so that wrong weights or bindings change the poses.
void add_motion(source::Model& model) {
    source::Clip& clip = model.clips.emplace_back(source::Clip{.name = "move", .duration = 1});
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        source::NodeTrack& track = clip.node_tracks.emplace_back(source::NodeTrack{.node = node});
        track.translation.add(0, {0, 0, 0});
        track.translation.add(1, {std::sin(node), 1, std::cos(node)});
    }
}

TEST(WriteGlb, WritesAnEmptyModel) {
    EXPECT_THAT(write_and_read({}).instances, testing::IsEmpty());
    EXPECT_EQ(write_and_read({.clips = {{.name = "nothing", .duration = 2}}}).clips.at(0).name, "nothing");
}

TEST(WriteGlb, RejectsInvalidModel) {
    source::Model model = make_small_model();
    model.meshes[0].indices[2] = 7;
    EXPECT_THAT(get_write_error(model), HasSubstr("vertex index is 7"));
}

TEST(WriteGlb, EncodesNamesAsUtf8) {
    source::Model model = make_small_model();
    model.nodes[0].name = "\"骨\"\\\n";
    model.nodes[1].name = "caf\xE9!";
    const source::Model read = write_and_read(model);
    EXPECT_EQ(read.nodes[0].name, model.nodes[0].name);
    EXPECT_EQ(read.nodes[1].name, "caf\uFFFD!");
    EXPECT_EQ(read.meshes.at(0).morphs.at(1).name, "lean");
}

TEST(WriteGlb, PreservesJointsWithoutMesh) {
    source::Model model{.nodes = make_small_model().nodes};
    model.nodes.push_back({.name = "prop", .kind = source::NodeKind::object});
    const source::Model read = write_and_read(model);
    EXPECT_EQ(read.nodes[1].kind, source::NodeKind::joint);
    EXPECT_EQ(read.nodes[2].kind, source::NodeKind::object);
}

TEST(WriteGlb, NormalizesAnyInfluenceCountAndOrder) {
    source::Model model;
    source::Mesh& mesh = model.meshes.emplace_back(source::Mesh{.indices = {0, 1, 2}});
    std::vector<uint32_t> joints;
    for (uint32_t joint = 0; joint < 11; ++joint) {
        joints.push_back(model.add_joint("root"));
        mesh.influences.push_back({joint, static_cast<float>(joint + 1)});
    }
    mesh.positions = {{0, 0, 0}};
    mesh.influence_ends = {11};
    mesh.add_vertex({1, 0, 0}, {{3, 0.2f}, {5, 0}, {3, 0.3f}, {4, 0.1f}});
    mesh.add_vertex({0, 1, 0}, {{6, 0}});
    model.instances.push_back({.bindings = model.bind_at_rest(joints)});
    add_motion(model);

    const source::Model read = write_and_read(model);
    EXPECT_EQ(read.meshes.at(0).get_influences(0).size(), 11);
    EXPECT_EQ(read.meshes.at(0).get_influences(1).size(), 2);
    EXPECT_TRUE(read.nodes[read.instances.at(0).bindings.at(0).node].parent)
        << "the joints of a skin need a common root";
}

TEST(WriteGlb, BindsToOneNodeTwice) {
    source::Model model = make_small_model();
    model.instances[0].bindings[0].node = 1;
    add_motion(model);
    const auto bindings = write_and_read(model).instances.at(0).bindings;
    EXPECT_NE(bindings.at(0).node, bindings.at(1).node);
}

TEST(WriteGlb, SupportsAnyRigidInstanceMatrix) {
    source::Model model = make_small_model();
    model.meshes[0].influences = {};
    model.meshes[0].influence_ends = {};
    const glm::dmat4 rotated = glm::rotate(glm::translate(glm::dmat4(1), {1, 2, 3}), 1.0, {0, 1, 0});
    glm::dmat4 sheared(1);
    sheared[1].x = 0.5;
    model.instances.clear();
    for (const glm::dmat4& matrix : {glm::dmat4(1), glm::dmat4(1), rotated, glm::scale(rotated, {1, -2, 3}), sheared,
                                     glm::scale(rotated, {1, 0, 1})}) {
        const auto weight = static_cast<double>(model.instances.size());
        model.instances.push_back({.bindings = {{1, matrix}}, .morph_weights = {weight}});
    }
    add_motion(model);
    EXPECT_EQ(write_and_read(model).instances.size(), 6);
}

TEST(WriteGlb, SumsUnsortedAndRepeatedMorphOffsets) {
    source::Model model = make_small_model();
    model.meshes[0].morphs = {{.vertices = {2, 0, 2}, .positions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                              {.name = "none"}};
    model.instances[0].morph_weights = {0.5, 1};
    EXPECT_THAT(write_and_read(model).meshes.at(0).morphs.at(0).vertices, testing::ElementsAre(0, 2));
}

TEST(WriteGlb, SanitizesAttributes) {
    source::Model model = make_small_model();
    model.meshes[0].normals = {{0, 0, 2}, {0, 0, 0}, {0, 0, 1}};
    model.meshes[0].tangents.assign(3, {3, 0, 0, -1});
    model.meshes[0].colours.assign(3, {2, -1, 0.5f, 1});
    const source::Mesh read = write_and_read(model).meshes.at(0);
    EXPECT_EQ(read.normals.at(0), Vec3(0, 0, 1));
    EXPECT_EQ(glm::length(read.normals.at(1)), 1);
    EXPECT_EQ(read.tangents.at(0), Vec4(1, 0, 0, -1));
    EXPECT_EQ(read.colours.at(0), Vec4(1, 0, 0.5f, 1));
}

TEST(WriteGlb, Writes32BitIndices) {
    source::Model model = make_small_model();
    for (int vertex = 3; vertex <= 65536; ++vertex) model.meshes[0].add_vertex(Vec3(vertex % 7, 0, 1), {});
    model.meshes[0].indices = {0, 65535, 65536};
    EXPECT_EQ(write_and_read(model).meshes.at(0).indices.size(), 3);
}

TEST(WriteGlb, OmitsMeshesWithoutTriangles) {
    source::Model model = make_small_model();
    model.meshes[0].indices = {};
    model.clips = {{.duration = 1, .morph_tracks = {{.weight = {.times = {0}, .values = {1}}}}}};
    EXPECT_THAT(write_and_read(model).instances, testing::IsEmpty());
}

TEST(WriteGlb, DoesNotGrowWhenRewritten) {
    const source::Model first_copy = write_and_read(make_small_model());
    EXPECT_EQ(write_and_read(first_copy).nodes.size(), first_copy.nodes.size());
}

}  // namespace
}  // namespace kineo::test

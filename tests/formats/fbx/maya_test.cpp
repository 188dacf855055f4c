// Where Maya's meaning of a file differs from that of other tools.
#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

Doubles make_translation_matrix(double x, double y, double z) {
    return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1};
}

class FbxMaya : public FbxTest {
protected:
    void set_application(const std::string& name) {
        file.root["FBXHeaderExtension"]["SceneInfo"].set("LastSaved|ApplicationName", {name});
    }

    /// Binds a triangle to `joint`, with the mesh's node at (4, 0, 0) and the joint at (4, 1, 0).
    Record& add_skinned_triangle(const Record& mesh_node, const Record& joint) {
        Record& geometry = file.add_triangle(mesh_node);
        Record& cluster =
            file.add_object("Deformer", "", "Cluster", &file.add_object("Deformer", "", "Skin", &geometry));
        file.connect(joint, cluster);
        cluster.add("Indexes", {Ints{0, 1, 2}});
        cluster.add("Weights", {Doubles{1, 1, 1}});
        cluster.add("Transform", {make_translation_matrix(0, -1, 0)});
        cluster.add("TransformLink", {make_translation_matrix(4, 1, 0)});
        return geometry;
    }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxMaya);

TEST_P(FbxMaya, ASkinnedMeshFollowsItsNodeAndItsJoints) {
    set_application("Maya");
    Record& mesh_node = file.add_object("Model", "holder", "Mesh").set("Lcl Translation", {4, 0, 2});
    mesh_node.set("Lcl Rotation", {0, 0, 90});
    const Record& joint = file.add_joint("joint", nullptr, {4, 1, 0});
    add_skinned_triangle(mesh_node, joint);
    file.add_stack("move", 0, 1);
    file.add_curve(joint, "Lcl Translation", "X", {{0, 4}, {1, 7}});
    file.add_curve(mesh_node, "Lcl Translation", "Z", {{0, 2}, {1, 6}});
    read();
    // The joint moves corner (1, 0, 0) to (4, 0, 0) in the node's space, whose X axis points up.
    EXPECT_THAT(get_vertices()[1], is_near_point(4, 1, 2));
    EXPECT_THAT(get_vertices(1)[1], is_near_point(4, 4, 6));
    EXPECT_THAT(get_position("joint", 1), is_near_point(7, 1, 0));

    set_application("3ds Max");
    read();
    EXPECT_THAT(get_vertices(1)[1], is_near_point(8, 0, 0));
}

TEST_P(FbxMaya, EachInstanceOfASkinHasItsOwnTransform) {
    const Record& mesh_node = file.add_object("Model", "first", "Mesh").set("Lcl Translation", {4, 0, 0});
    Record& second = file.add_object("Model", "second", "Mesh").set("Lcl Translation", {0, 0, 3});
    second.set("Lcl Scaling", {1.0, 0.5, 1.0});
    file.connect(add_skinned_triangle(mesh_node, file.add_joint("joint", nullptr, {4, 2, 0})), second);
    read();
    EXPECT_THAT(get_vertices({}, 0)[2], is_near_point(4, 2, 0));
    EXPECT_THAT(get_vertices({}, 1)[2], is_near_point(0, 1, 3));
}

TEST_P(FbxMaya, MotionThatMeshAndJointsShareAppliesOnce) {
    const Record& group = file.add_object("Model", "group", "Null");
    const Record& mesh_node = file.add_object("Model", "holder", "Mesh", &group).set("Lcl Translation", {4, 0, 0});
    add_skinned_triangle(mesh_node, file.add_joint("joint", &group, {4, 1, 0}));
    file.add_stack("move", 0, 1);
    file.add_curve(group, "Lcl Translation", "Z", {{0, 0}, {1, 5}});
    EXPECT_EQ(read().nodes.size(), 3U);
    EXPECT_THAT(get_vertices(1)[0], is_near_point(4, 0, 5));
}

TEST_P(FbxMaya, LayersBlendAsXyzAnglesInEveryRotationOrder) {
    constexpr int zyx_order = 5;
    const Record& joint = file.add_joint("joint").set("RotationOrder", {zyx_order});
    file.add_joint("tip", &joint, {0, 1, 0});
    file.add_stack("turn", 0, 1);
    file.add_curve(joint, "Lcl Rotation", "Z", {{0, 90}, {1, 90}});
    file.add_layer().set("BlendMode", {0});
    file.add_curve(joint, "Lcl Rotation", "Z", {{0, 0}, {1, 0}});
    file.add_curve(joint, "Lcl Rotation", "X", {{0, 90}, {1, 90}});

    // As XYZ angles, Z(90) * X(90) is (90, 0, 90). In the order ZYX those are X(90) * Z(90).
    set_application("Maya");
    read();
    EXPECT_THAT(get_position("tip", 0.5), is_near_point(-1, 0, 0));
    set_application("MotionBuilder");
    read();
    EXPECT_THAT(get_position("tip", 0.5), is_near_point(0, 0, 1));
}

}  // namespace
}  // namespace kineo::test::fbx

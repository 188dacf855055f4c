#include <glm/ext/matrix_transform.hpp>

#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

using source::NodeKind;
using testing::HasSubstr;

using FbxNodes = FbxTest;
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxNodes);

glm::dmat4 make_translation(double x, double y, double z) {
    return glm::translate(glm::dmat4(1), {x, y, z});
}

/// Turns about the fixed axes in the order that they are named.
glm::dmat4 make_rotation(const glm::dvec3& degrees, std::string_view order = "XYZ") {
    glm::dmat4 matrix(1);
    for (const char axis_name : order) {
        const int axis = axis_name - 'X';
        matrix = glm::rotate(glm::dmat4(1), glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * matrix;
    }
    return matrix;
}

void expect_matrices_near(const glm::dmat4& actual, const glm::dmat4& expected) {
    for (int column = 0; column < 4; ++column)
        EXPECT_THAT(glm::dvec3(actual[column]), is_near_point(expected[column], 5e-5));
}

auto count_helper_nodes(const source::Model& model) {
    return std::ranges::count(model.nodes, NodeKind::helper, &source::Node::kind);
}

TEST_P(FbxNodes, SortsParentsFirstAndKeepsSourceIndex) {
    const Record& child = file.add_joint("child", nullptr, {1, 0, 0});
    file.connect(child, file.add_object("Model", "group", "Null").set("Lcl Translation", {0, 2, 0}));
    read();
    EXPECT_EQ(model.nodes[0].kind, NodeKind::object);
    EXPECT_EQ(model.nodes[1].kind, NodeKind::joint);
    EXPECT_EQ(model.nodes[1].source_index, 0U);
    EXPECT_THAT(get_position("child"), is_near_point(1, 2, 0));
    EXPECT_TRUE(model.meshes.empty());
}

TEST_P(FbxNodes, ReadsDefaultsFromTemplate) {
    file.root["Definitions"]
        .add("ObjectType", {"Model"})
        .add("PropertyTemplate", {"FbxNode"})
        .set("Lcl Translation", {7, 0, 0});
    file.add_object("Model", "plain", "Null");
    file.add_joint("own", nullptr, {1, 0, 0});
    read();
    EXPECT_THAT(get_position("plain"), is_near_point(7, 0, 0));
    EXPECT_THAT(get_position("own"), is_near_point(1, 0, 0));
}

TEST_P(FbxNodes, EvaluatesEveryRotationOrderOverSeveralRevolutions) {
    const std::array orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    file.add_stack("tumble", 0, 1);
    for (int order = 0; order < 6; ++order) {
        const Record& joint =
            file.add_joint(orders[order]).set("RotationOrder", {order}).set("Lcl Rotation", {10, 20, 30});
        file.add_curve(joint, "Lcl Rotation", "X", {{0, 0}, {1, 720}});
        file.add_curve(joint, "Lcl Rotation", "Z", {{0, 3600}, {0.5, 3550}, {1, 3500}});
    }
    read();
    for (const char* order : orders) {
        expect_matrices_near(get_world_matrix(order), make_rotation({10, 20, 30}, order));
        for (int step = 0; step <= 97; ++step) {
            const double t = step / 97.0;
            expect_matrices_near(get_world_matrix(order, t), make_rotation({720 * t, 20, -100 * t}, order));
        }
    }
}

TEST_P(FbxNodes, EvaluatesFullTransformStack) {
    Record& joint = file.add_joint("joint", nullptr, {1, 2, 3});
    joint.set("RotationOffset", {0.1, 0.2, 0.3}).set("RotationPivot", {1, 0, -1}).set("PreRotation", {10, 20, 30});
    joint.set("PostRotation", {-40, 50, 60}).set("ScalingOffset", {0.5, 0, 0}).set("ScalingPivot", {0, 1, 2});
    joint.set("Lcl Rotation", {5, 0, 15}).set("Lcl Scaling", {1, 2, -1}).set("RotationOrder", {4});
    file.add_stack("swing", 0, 1);
    file.add_curve(joint, "Lcl Rotation", "Y", {{0, 0}, {1, 170}});
    file.add_curve(joint, "Lcl Scaling", "X", {{0, 1}, {1, 3}});
    read();
    for (const double t : {0.0, 0.13, 0.6, 1.0}) {
        expect_matrices_near(get_world_matrix("joint", t),
                             make_translation(1, 2, 3) * make_translation(0.1, 0.2, 0.3) * make_translation(1, 0, -1) *
                                 make_rotation({10, 20, 30}) * make_rotation({5, 170 * t, 15}, "ZXY") *
                                 glm::inverse(make_rotation({-40, 50, 60})) * make_translation(-1, 0, 1) *
                                 glm::scale(make_translation(0.5, 1, 2), {1 + 2 * t, 2, -1}) *
                                 make_translation(0, -1, -2));
    }
}

TEST_P(FbxNodes, IgnoresPreRotationAndOrderUnlessActive) {
    file.add_joint("joint")
        .set("RotationActive", {0})
        .set("PreRotation", {90, 0, 0})
        .set("RotationOrder", {5})
        .set("Lcl Rotation", {10, 20, 30});
    read();
    expect_matrices_near(get_world_matrix("joint"), make_rotation({10, 20, 30}));
}

TEST_P(FbxNodes, ConvertsUnitsAndAxesWithoutAnExtraNode) {
    file.get_settings()
        .set("UnitScaleFactor", {2.54})
        .set("UpAxis", {2})
        .set("FrontAxis", {1})
        .set("FrontAxisSign", {-1});
    file.add_triangle(file.add_joint("child", &file.add_joint("top", nullptr, {0, 0, 100}), {100, 200, 0}));
    read();
    EXPECT_EQ(model.nodes.size(), 2U);
    EXPECT_EQ(model.nodes[0].rest.scale, glm::dvec3(1));
    EXPECT_THAT(get_position("child"), is_near_point(2.54, 2.54, -5.08));
    EXPECT_THAT(get_vertices()[2], is_near_point(2.54, 2.54, -5.08 - 0.0254));
}

TEST_P(FbxNodes, MirrorsLeftHandedFileAndPreservesWinding) {
    file.get_settings().set("FrontAxisSign", {-1});
    const Record& root_joint = file.add_joint("top", nullptr, {1, 2, 3});
    file.add_triangle(file.add_joint("child", &root_joint, {1, 0, 0}));
    file.add_stack("turn", 0, 1);
    file.add_curve(root_joint, "Lcl Rotation", "Y", {{0, 0}, {1, 90}});
    read();
    EXPECT_THAT(get_position("child", 1), is_near_point(1, 2, -2));
    EXPECT_GT(glm::determinant(get_world_matrix("child")), 0);
    const auto get_corner = [&](size_t index) { return get_vertices()[model.meshes[0].indices[index]]; };
    EXPECT_THAT(glm::cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0)), is_near_point(0, 0, -1));
}

TEST_P(FbxNodes, NeedsNoHelperUnderUniformScale) {
    const Record& root_joint = file.add_joint("top").set("Lcl Scaling", {2, 2, 2});
    for (const int mode : {0, 1, 2})
        file.add_joint(std::to_string(mode), &root_joint, {1, 0, 0}).set("InheritType", {mode});
    file.add_stack("grow", 0, 1);
    for (const char* axis : {"X", "Y", "Z"}) file.add_curve(root_joint, "Lcl Scaling", axis, {{0, 2}, {1, 4}});
    EXPECT_EQ(count_helper_nodes(read()), 0);
    expect_matrices_near(get_world_matrix("0", 0.3), glm::scale(make_translation(2.6, 0, 0), glm::dvec3(2.6)));
    expect_matrices_near(get_world_matrix("1", 0.3), glm::scale(make_translation(2.6, 0, 0), glm::dvec3(2.6)));
    expect_matrices_near(get_world_matrix("2", 0.3), make_translation(2.6, 0, 0));
}

TEST_P(FbxNodes, InheritsNonUniformScaleInEachMode) {
    const Record& root_joint = file.add_joint("top");
    for (const int mode : {0, 1, 2}) {
        file.add_joint(std::to_string(mode), &root_joint, {1, 1, 0})
            .set("InheritType", {mode})
            .set("Lcl Rotation", {0, 0, 90});
    }
    file.add_triangle(root_joint);
    file.add_stack("stretch", 0, 1);
    file.add_curve(root_joint, "Lcl Scaling", "X", {{0, 1}, {1, 5}});
    EXPECT_EQ(count_helper_nodes(read()), 1);
    const glm::dmat4 scale_matrix = glm::scale(glm::dmat4(1), {3, 1, 1});
    expect_matrices_near(get_world_matrix("0", 0.5),
                         make_translation(3, 1, 0) * make_rotation({0, 0, 90}) * scale_matrix);
    expect_matrices_near(get_world_matrix("1", 0.5),
                         make_translation(3, 1, 0) * scale_matrix * make_rotation({0, 0, 90}));
    expect_matrices_near(get_world_matrix("2", 0.5), make_translation(3, 1, 0) * make_rotation({0, 0, 90}));
    EXPECT_THAT(get_vertices(0.5)[1], is_near_point(3, 0, 0));
}

TEST_P(FbxNodes, ScaleCompensatedChildIgnoresZeroParentScale) {
    file.add_joint("child", &file.add_joint("top").set("Lcl Scaling", {0, 0, 0}), {1, 0, 0}).set("InheritType", {2});
    read();
    expect_matrices_near(get_world_matrix("child"), glm::dmat4(1));
}

TEST_P(FbxNodes, ReadsAVeryDeepChain) {
    const Record* parent_joint = nullptr;
    for (int depth = 1; depth <= 20'000; ++depth)
        parent_joint = &file.add_joint(std::to_string(depth), parent_joint, {1, 0, 0}).set("InheritType", {2});
    read();
    EXPECT_THAT(get_position("20000"), is_near_point(20'000, 0, 0));
}

TEST_P(FbxNodes, RejectsHierarchyCycle) {
    const Record& first = file.add_joint("first");
    file.connect(first, file.add_joint("second", &first));
    EXPECT_THAT(get_read_error(), HasSubstr("is its own ancestor"));
}

TEST_P(FbxNodes, RejectsNanTransform) {
    file.add_joint("knee", nullptr, {NAN, 0, 0});
    EXPECT_THAT(get_read_error(), HasSubstr("node \"knee\": Lcl Translation is (nan, 0, 0)"));
}

}  // namespace
}  // namespace kineo::test::fbx

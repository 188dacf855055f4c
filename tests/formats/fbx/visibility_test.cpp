#include "formats/fbx/file.h"

namespace kineo::test::fbx {
namespace {

class FbxVisibility : public FbxTest {
protected:
    Record& group = file.add_object("Model", "group", "Null");
    Record& mesh_node = file.add_object("Model", "holder", "Mesh", &group);
    Record& geometry = file.add_triangle(mesh_node);

    /// In the first clip, or at rest without `seconds`.
    bool is_hidden(std::optional<double> seconds = {}, size_t index = 0) const {
        const source::MeshInstance& instance = model.instances.at(index);
        if (!instance.hiding_morph) return instance.hidden;
        return evaluate_pose(seconds).morph_weights.at(index).at(*instance.hiding_morph) >= 0.5;
    }
};
KINEO_INSTANTIATE_FOR_ENCODINGS(FbxVisibility);

TEST_P(FbxVisibility, HidesAMeshWithVisibilityZero) {
    EXPECT_FALSE(read().instances.at(0).hidden);
    mesh_node.set("Visibility", {0.0});
    EXPECT_TRUE(read().instances.at(0).hidden);
    EXPECT_FALSE(model.instances[0].hiding_morph);
}

TEST_P(FbxVisibility, InheritsVisibilityUnlessTheNodeOptsOut) {
    group.set("Visibility", {0.0});
    EXPECT_TRUE(read().instances.at(0).hidden);
    mesh_node.set("Visibility Inheritance", {0});
    EXPECT_FALSE(read().instances.at(0).hidden);
}

TEST_P(FbxVisibility, DoesNotInheritInABlenderFile) {
    file.root["FBXHeaderExtension"].add("Creator", {"Blender (stable FBX IO) - 4.2.0 - 5.12.3"});
    group.set("Visibility", {0.0});
    EXPECT_FALSE(read().instances.at(0).hidden);
}

TEST_P(FbxVisibility, DoesNotInheritShow) {
    group.set("Show", {0});
    EXPECT_FALSE(read().instances.at(0).hidden);
    mesh_node.set("Show", {0});
    EXPECT_TRUE(read().instances.at(0).hidden);
}

TEST_P(FbxVisibility, HidesTheMembersOfAHiddenDisplayLayer) {
    Record& layer = file.add_object("CollectionExclusive", "colliders", "DisplayLayer");
    file.connect(group, layer);
    EXPECT_FALSE(read().instances.at(0).hidden);
    layer.set("Show", {0});
    EXPECT_TRUE(read().instances.at(0).hidden);
}

TEST_P(FbxVisibility, CombinesAnimatedVisibilityWithTheParents) {
    file.add_stack("blink", 0, 5);
    file.add_curve(mesh_node, "Visibility", "Visibility", {{0, 1, constant}, {1, 0, constant}, {2, 1, constant}});
    // This passes 0.5 at 3.5 s.
    file.add_curve(group, "Visibility", "Visibility", {{3, 1}, {4, 0}});
    ASSERT_EQ(read().clips.size(), 1U);
    EXPECT_EQ(model.meshes[0].morphs.at(model.instances[0].hiding_morph.value()).name, "hidden");
    EXPECT_FALSE(is_hidden());
    for (const double seconds : {0.0, 0.999, 2.0, 3.499}) EXPECT_FALSE(is_hidden(seconds)) << seconds;
    for (const double seconds : {1.0, 1.999, 3.501, 5.0}) EXPECT_TRUE(is_hidden(seconds)) << seconds;
}

TEST_P(FbxVisibility, AClipShowsOneInstanceOfAMeshThatIsHiddenAtRest) {
    group.set("Visibility", {1.0});
    mesh_node.set("Visibility", {0.0});
    file.connect(geometry, file.add_object("Model", "second", "Mesh"));
    file.add_stack("appear", 0, 2);
    file.add_curve(mesh_node, "Visibility", "Visibility", {{0, 0, constant}, {1, 1, constant}});
    EXPECT_FALSE(read().instances.at(0).hidden);
    EXPECT_TRUE(is_hidden());
    EXPECT_TRUE(is_hidden(0.5));
    EXPECT_FALSE(is_hidden(1.5));
    EXPECT_FALSE(is_hidden(0.5, 1));
}

TEST_P(FbxVisibility, ConstantKeysAddNoMorphAndNoClip) {
    file.add_stack("empty", 0, 1);
    file.add_curve(mesh_node, "Visibility", "Visibility", {{0, 1}, {1, 1}});
    EXPECT_TRUE(read().clips.empty());
    EXPECT_TRUE(model.meshes.at(0).morphs.empty());
}

}  // namespace
}  // namespace kineo::test::fbx

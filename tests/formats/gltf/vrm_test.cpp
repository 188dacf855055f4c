#include "formats/gltf/exported_glb.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

/// The model's nodes are the file's in the order 3, 0, 1, 2, since node 3 is the parent of the others.
GltfFile make_vrm_file(const std::string& extension, std::string_view bones) {
    GltfFile file;
    file.set("/nodes", R"([{"mesh": 0}, {}, {}, {"children": [0, 1, 2]}])");
    file.set("/extensionsRequired", fmt::format(R"(["{}"])", extension));
    file.set("/extensions/" + extension + "/humanoid/humanBones", bones);
    return file;
}

constexpr std::string_view vrm0_bones = R"([{"bone": "hips", "node": 3}, {"bone": "leftThumbProximal", "node": 1},
    {"bone": "leftThumbIntermediate", "node": 2}, {"bone": "jaw", "node": -1}])";

TEST(GltfVrm, ReadsTheTableOfVersion1) {
    const source::Model model =
        make_vrm_file("VRMC_vrm", R"({"hips": {"node": 3}, "leftThumbProximal": {"node": 1}, "jaw": {"node": 9}})")
            .read();
    EXPECT_THAT(model.humanoid_joints, ElementsAre(Pair("hips", 0), Pair("leftThumbProximal", 2)));
    EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST(GltfVrm, RenamesTheThumbsOfVersion0) {
    EXPECT_THAT(make_vrm_file("VRM", vrm0_bones).read().humanoid_joints,
                ElementsAre(Pair("hips", 0), Pair("leftThumbMetacarpal", 2), Pair("leftThumbProximal", 3)));
}

TEST(GltfVrm, PreservesBoneTableAfterAppending) {
    GltfFile file = make_vrm_file("VRM", vrm0_bones);
    source::Model model =
        file.set("/materials/0", "{}").set("/extensions/VRM/materialProperties/0/shader", R"("VRM/MToon")").read();
    model.add_joint("tail", 0);
    model.materials.push_back({.name = "fur"});
    const ExportedGlb output(model);
    EXPECT_THAT(output.get("/extensions/VRM/humanoid/humanBones"), equals_json(vrm0_bones));
    EXPECT_THAT(output.get("/nodes/3/children"), equals_json("[0, 1, 2, 4]"));
    EXPECT_EQ(output.get("/extensions/VRM/materialProperties/0/shader"), "VRM/MToon");
    EXPECT_EQ(output.get("/extensions/VRM/materialProperties/1/name"), "fur");
}

TEST(GltfVrm, ExportsBoneTableEdits) {
    for (const GltfFile& file : {make_vrm_file("VRM", vrm0_bones),
                                 make_vrm_file("VRMC_vrm", R"({"hips": {"node": 3}, "head": {"node": 0}})")}) {
        source::Model model = file.read();
        model.humanoid_joints = {{"hips", 1}, {"rightThumbMetacarpal", 3}};
        EXPECT_EQ(ExportedGlb(model).read().humanoid_joints, model.humanoid_joints);
    }
}

}  // namespace
}  // namespace kineo::test

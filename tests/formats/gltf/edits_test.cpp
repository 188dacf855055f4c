#include <glm/gtc/matrix_transform.hpp>

#include "formats/gltf/exported_glb.h"
#include "formats/gltf/full_featured_file.h"
#include "kineo/formats/image.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;

class GltfEdits : public testing::Test {
protected:
    /// The model's nodes, whose order differs from the file's.
    enum NodeIndex : uint32_t { rig, visor, eye, lamp };

    GltfFile file = make_full_featured_file();
    source::Model model = file.read();
    nlohmann::json input = nlohmann::json::parse(file.to_text());
};

TEST_F(GltfEdits, RenameAndMoveNodes) {
    model.nodes[eye].name = "camera";
    model.nodes[rig].rest.translation = {1, 2, 3};
    model.nodes[lamp].parent = eye;
    const ExportedGlb output(model);
    EXPECT_THAT(output.get("/nodes/1"), equals_json(R"({"name": "camera", "camera": 0, "children": [2]})"));
    EXPECT_THAT(output.get("/nodes/3"),
                equals_json(R"({"name": "rig", "children": [0, 1], "translation": [1, 2, 3]})"));
    EXPECT_EQ(output.get("/nodes/2"), input["nodes"][2]);
}

TEST_F(GltfEdits, NodeRemovalPreservesIndicesUsedByExtensions) {
    model.nodes.erase(model.nodes.begin() + eye);
    const ExportedGlb pinned_output(model);
    EXPECT_THAT(pinned_output.get("/nodes/1"), equals_json("{}")) << "ACME_rig has the value 1";
    EXPECT_THAT(pinned_output.get("/nodes/3/children"), equals_json("[2, 0]"));

    model = file.read();
    model.nodes.pop_back();
    const ExportedGlb compacted(model);
    EXPECT_THAT(compacted.get("/nodes/2/children"), equals_json("[0, 1]"));
    EXPECT_THAT(compacted.get("/scenes/1/nodes"), equals_json("[3]"));
}

TEST_F(GltfEdits, WritesOnlyChangedMaterialProperties) {
    model.materials[0].metallic = 0.5f;
    model.materials[0].emissive = {4, 2, 0};
    model.materials[0].colour_map->uv_set = 1;
    nlohmann::json expected = input["materials"][0];
    expected.merge_patch(nlohmann::json::parse(R"({"emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"metallicFactor": 0.5, "baseColorTexture": {"texCoord": 1}},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}})"));
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/materials/0"), expected);
    EXPECT_THAT(output.get("/extensionsUsed").get<std::vector<std::string>>(),
                testing::Contains("KHR_materials_emissive_strength"));
}

TEST_F(GltfEdits, ReorderedMaterialsKeepTheirExtensions) {
    std::swap(model.materials[0], model.materials[1]);
    model.materials[1].two_sided = true;
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/materials/0/extensions"), input["materials"][0]["extensions"]);
    EXPECT_EQ(output.get("/materials/0/doubleSided"), true);
    EXPECT_EQ(output.get("/meshes/0/primitives/0/material"), 1) << "the instance's material 0 is now red";
}

TEST_F(GltfEdits, AChangedSurfaceReplacesSpecularGlossiness) {
    file.set("/materials/1/extensions/KHR_materials_pbrSpecularGlossiness", R"({"glossinessFactor": 0.75})");
    model = file.read();
    EXPECT_EQ(ExportedGlb(model).get("/materials/1/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor"),
              0.75);
    model.materials[1].colour = {0, 1, 0, 1};
    const Material material = ExportedGlb(model).read().materials.at(1);
    EXPECT_EQ(material.colour, Vec4(0, 1, 0, 1));
    EXPECT_EQ(material.roughness, 0.25);
}

TEST_F(GltfEdits, ReplaceAnImageAtItsIndex) {
    model.textures[0].image = Image(1, 1, {10, 0, 0, 255});
    EXPECT_EQ(ExportedGlb(model).get_view("/images/0/bufferView"), make_png(10));
    model.textures[0].image.at(0, 0).r = 20;
    EXPECT_EQ(ExportedGlb(model).get_view("/images/0/bufferView"), make_png(20));
    model.textures[0].image = {};
    model.textures[0].file = make_ktx2();
    const ExportedGlb output(model);
    EXPECT_THAT(output.get("/textures/0"),
                equals_json(R"({"sampler": 0, "extensions": {"KHR_texture_basisu": {"source": 0}}})"));
    EXPECT_THAT(output.get("/extensionsRequired"), equals_json(R"(["KHR_texture_basisu"])"));
}

TEST_F(GltfEdits, ChangedGeometryKeepsOtherAttributesPointsAndVariants) {
    model.meshes[0].positions[1].x = 3;
    model.meshes[0].morphs.push_back({.name = "frown"});
    model.instances[0].morph_weights = {0, 0.5};
    const ExportedGlb output(model);
    const source::Mesh mesh = output.read().meshes.at(0);
    EXPECT_EQ(mesh.positions.at(1), Vec3(3, 0, 0));
    EXPECT_EQ(mesh.extra_uv_sets.at(0).at(2), Vec2(0.75));
    EXPECT_EQ(mesh.extra_color_sets.at(0).at(2), Vec4(0.2f));
    EXPECT_THAT(output.get_floats("/meshes/0/primitives/0/attributes/_HEAT"), ElementsAre(7, 8, 9));
    EXPECT_THAT(output.get("/meshes/0/extras"), equals_json(R"({"lod": "near", "targetNames": ["smile", "frown"]})"));
    EXPECT_EQ(output.get("/meshes/0/primitives/0/extensions"), input["meshes"][0]["primitives"][0]["extensions"]);
    EXPECT_EQ(output.get("/meshes/0/primitives/1/mode"), 0);
    EXPECT_EQ(output.get("/meshes/0/primitives/1/targets").size(), 2);
    EXPECT_THAT(output.get("/nodes/0/weights"), equals_json("[0, 0.5]"));
}

TEST_F(GltfEdits, RemoveAndMoveInstances) {
    model.instances[0].bindings = {{eye, glm::translate(glm::dmat4(1), {0, 4, 0})}};
    const source::Model moved = ExportedGlb(model).read();
    ASSERT_EQ(moved.instances.size(), 1);
    EXPECT_TRUE(is_near(compute_posed_vertices(moved, 2)[0], {0, 4, 5}));
    model.instances.clear();
    EXPECT_THAT(ExportedGlb(model).get("/nodes/0"), equals_json(R"({"name": "visor", "extras": {"collider": "box"}})"));
}

TEST_F(GltfEdits, AChangedCopyOfAClipKeepsItsExtrasAndUnplayedChannels) {
    source::Clip copy = model.clips[0];
    copy.name = "move mirrored";
    copy.node_tracks[0].translation.values[1].x = -2;
    copy.events = {{"step", 1}};
    model.clips.insert(model.clips.begin(), copy);
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/animations/0/name"), "move mirrored");
    EXPECT_EQ(output.get("/animations/0/channels"), input["animations"][0]["channels"]);
    EXPECT_THAT(output.get("/animations/0/extras"),
                equals_json(R"({"author": "A", "wrap": "once", "events": [{"name": "step", "seconds": 1}]})"));
    EXPECT_THAT(output.get_floats("/animations/0/samplers/0/output"), ElementsAre(0, 0, 0, -2, 0, 0));
    EXPECT_THAT(output.get_floats("/animations/0/samplers/1/output"), ElementsAre(0, 1));
    EXPECT_EQ(output.get("/animations/1"), input["animations"][0]);
}

TEST_F(GltfEdits, ChangeTheDurationOfAClip) {
    model.clips[0].duration = 0.5;
    const ExportedGlb shortened(model);
    EXPECT_EQ(shortened.read().clips.at(0).duration, 0.5);
    EXPECT_THAT(shortened.get_floats("/animations/0/samplers/1/output"), ElementsAre(0, 0.25));
    model.clips[0].duration = 3;
    EXPECT_EQ(ExportedGlb(model).read().clips.at(0).duration, 3);
}

TEST_F(GltfEdits, BakesRootPathIntoTracks) {
    model.clips[0].root_path = {{0, 0, 0, 0}, {0, 0, 4, 0}};
    const ExportedGlb output(model);
    EXPECT_TRUE(is_near(compute_posed_vertices(output.read(), 1)[0], {1, 0, 7}, 1e-4));
    EXPECT_EQ(output.get("/animations/0/channels/1"), input["animations"][0]["channels"][1]);
}

TEST_F(GltfEdits, DecomposesMatrixOfAnimatedNode) {
    model.clips[0].node_tracks.push_back({.node = rig, .scale = {.times = {0}, .values = {glm::dvec3(2)}}});
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/nodes/3/matrix"), nullptr);
    EXPECT_TRUE(is_near(compute_posed_vertices(output.read(), 1)[0], {2, 0, 5}));
}

TEST_F(GltfEdits, RemovesUnreferencedData) {
    model.clips[0].node_tracks[0].translation.values[1].x = 3;
    EXPECT_EQ(ExportedGlb(model).get("/accessors").size(), input["accessors"].size());
    model.clips.clear();
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/bufferViews").size(), input["bufferViews"].size() - 4);
    EXPECT_THAT(output.get("/extensionsUsed").get<std::vector<std::string>>(),
                testing::Not(testing::Contains("KHR_animation_pointer")));
}

TEST_F(GltfEdits, ElementsOfAnotherFileAreAppendedWithTheirExtensions) {
    GltfFile donor_file = make_full_featured_file();
    donor_file.set("/asset/copyright", R"("Tailor")").set("/images/0/bufferView", donor_file.add_view(make_png(30)));
    const source::Model donor =
        donor_file.set("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", "0.75").read();
    model.nodes.push_back(donor.nodes[visor]);
    model.meshes.push_back(donor.meshes[0]);
    model.textures.push_back(donor.textures[0]);
    model.materials.emplace_back(donor.materials[0]).colour_map->texture = 1;
    source::MeshInstance& instance = model.instances.emplace_back(donor.instances[0]);
    instance.mesh = 1;
    instance.bindings = {{4}};
    instance.materials = {2};
    model.clips.push_back(donor.clips[0]);
    const ExportedGlb output(model);

    for (const char* array : {"meshes", "materials", "textures", "images", "animations"}) {
        EXPECT_EQ(output.get(fmt::format("/{}/0", array)), input[array][0]) << array;
    }
    EXPECT_EQ(output.get("/asset/copyright"), "CC-BY Example; Tailor");
    EXPECT_THAT(output.get("/nodes/3/children"), equals_json("[2, 0, 1, 5]"));
    EXPECT_EQ(output.get("/nodes/5/extras/collider"), "box");
    EXPECT_EQ(output.get("/meshes/1/primitives/0/material"), 2);
    EXPECT_THAT(output.get("/materials/2/extensions/KHR_materials_clearcoat"),
                equals_json(R"({"clearcoatFactor": 0.75, "clearcoatTexture": {"index": 2}})"));
    EXPECT_EQ(output.get("/textures/2/extensions/KHR_texture_basisu/source"), 3);
    EXPECT_EQ(output.get_view("/images/3/bufferView"), make_ktx2());
    EXPECT_EQ(output.read().textures.at(1).file, make_png(30));
    EXPECT_EQ(output.get("/animations/1/extras/author"), "A");
}

TEST(GltfSkinEdits, AChangedBindingReplacesTheSkinAndKeepsTheMesh) {
    GltfFile file;
    file.add_attribute("JOINTS_0", 4, std::vector<uint8_t>(12, 0));
    file.add_attribute("WEIGHTS_0", 4, std::vector<uint8_t>{255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, true);
    file.set("/nodes", R"([{"mesh": 0, "skin": 0}, {}])").set("/skins/0", R"({"joints": [1], "extras": {"a": "b"}})");
    source::Model model = file.read();
    model.instances[0].bindings[0].inverse_bind[3].y = 2;
    const ExportedGlb output(model);
    EXPECT_TRUE(is_near(compute_posed_vertices(output.read())[0], {0, 2, 0}));
    EXPECT_EQ(output.get("/skins").size(), 1);
    EXPECT_EQ(output.get("/skins/0/extras/a"), "b");
    EXPECT_EQ(output.get("/meshes"), nlohmann::json::parse(file.to_text())["meshes"]);
}

TEST(GltfInstancingEdits, PreservesInstancingUntilInstanceChanges) {
    GltfFile file;
    file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", file.add(3, {0, 0, 1, 0, 0, 2}));
    source::Model model = file.read();
    EXPECT_EQ(ExportedGlb(model).get("/nodes"), nlohmann::json::parse(file.to_text())["nodes"]);
    model.instances[1].bindings[0].inverse_bind[3].z = 7;
    const source::Model read = ExportedGlb(model).read();
    ASSERT_EQ(read.instances.size(), 2);
    EXPECT_TRUE(is_near(compute_posed_vertices(read, {}, 0)[0], {0, 0, 1}));
    EXPECT_TRUE(is_near(compute_posed_vertices(read, {}, 1)[0], {0, 0, 7}));
}

}  // namespace
}  // namespace kineo::test

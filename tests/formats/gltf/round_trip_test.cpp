#include "formats/gltf/exported_glb.h"
#include "formats/gltf/full_featured_file.h"
#include "kineo/formats/glb_writer.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;

TEST(GltfRoundTrip, KeepsEverythingOfAnUnchangedModel) {
    const GltfFile file = make_full_featured_file();
    const ExportedGlb output(file.read());
    nlohmann::json expected = nlohmann::json::parse(file.to_text());
    expected["asset"]["generator"] = "Kineo";
    for (const nlohmann::json& sampler : expected["animations"][0]["samplers"]) {
        expected["accessors"][sampler["input"].get<size_t>()].update({{"min", {0}}, {"max", {2}}});
    }
    EXPECT_THAT(nlohmann::json::diff(expected, output.get("")), equals_json("[]"));
    EXPECT_EQ(output.get_view("/images/1/bufferView"), make_ktx2());
    EXPECT_THAT(output.get_floats("/meshes/0/primitives/0/attributes/_HEAT"), ElementsAre(7, 8, 9));
    EXPECT_EQ(ExportedGlb(output.read()).get_bytes(), output.get_bytes());
}

TEST(GltfRoundTrip, APlaybackModelRetainsNothing) {
    const source::Model model = formats::read_gltf_for_playback(make_full_featured_file().to_glb()).value();
    EXPECT_FALSE(model.retained_file);
    const ExportedGlb output(model);
    EXPECT_EQ(output.get("/cameras"), nullptr);
    EXPECT_TRUE(is_near(compute_posed_vertices(output.read(), 1)[0], {1, 0, 5}));
}

TEST(GltfRoundTrip, EmbedsUnusedExternalFiles) {
    GltfFile file = make_full_featured_file();
    file.set("/images/1", R"({"uri": "coat.ktx2"})");
    const ExportedGlb with_image(file.read(make_single_file_resolver("coat.ktx2", make_ktx2())));
    EXPECT_EQ(with_image.get_view("/images/1/bufferView"), make_ktx2());
    EXPECT_EQ(with_image.get("/images/1/mimeType"), "image/ktx2");
    EXPECT_EQ(with_image.get("/images/1/uri"), nullptr);

    file.set("/buffers/1", R"({"uri": "extra.bin", "byteLength": 4})");
    file.set("/extensions/ACME_rig/view", file.add_view(to_bytes("....")));
    const size_t view = nlohmann::json::parse(file.to_text())["bufferViews"].size() - 1;
    file.set(fmt::format("/bufferViews/{}", view), R"({"buffer": 1, "byteLength": 4})");
    const ExportedGlb with_buffer(file.read(make_single_file_resolver("extra.bin", to_bytes("data"))));
    EXPECT_EQ(with_buffer.get_view("/extensions/ACME_rig/view"), to_bytes("data"));
    EXPECT_THAT(formats::write_glb(file.read()).error().message, testing::HasSubstr("buffers[1]: \"extra.bin\""));
}

TEST(GltfRoundTrip, PreservesUriOfMissingOrInvalidImage) {
    GltfFile file = make_full_featured_file();
    file.set("/images/0", R"({"uri": "glow.png"})")
        .set("/materials/1", R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}})");
    for (const formats::Neighbours& file_resolver :
         {formats::Neighbours(), make_single_file_resolver("glow.png", to_bytes("notes"))}) {
        const ExportedGlb output(file.read(file_resolver));
        EXPECT_THAT(output.get("/images/0"), equals_json(R"({"uri": "glow.png"})"));
        EXPECT_EQ(output.get("/materials/1/emissiveTexture/index"), 0);
    }
}

TEST(GltfRoundTrip, StoresOverlappingBufferViewsOnce) {
    GltfFile file;
    const size_t offset = file.get_buffer().size();
    file.add_view(std::vector<float>(1000, 1));
    file.set("/bufferViews/-", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": 3996}})", offset + 4));
    const ExportedGlb output(file.read());
    EXPECT_EQ(output.get("/buffers/0/byteLength"), offset + 4000);
    EXPECT_EQ(output.get("/bufferViews/2/byteOffset"), offset + 4);
}

TEST(GltfRoundTrip, RepairsToleratedSpecificationViolations) {
    GltfFile file;
    file.add_attribute("NORMAL", 3, {0, 0, 2, 0, 0, 1, NAN, 0, 0});
    file.add_attribute("JOINTS_0", 4, std::vector<uint8_t>{0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0});
    file.add_attribute("WEIGHTS_0", 4, {3, 1, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0});
    file.set("/nodes", R"([{"mesh": 0, "skin": 0, "camera": -1, "children": []}, {"rotation": [0, 0, 2, 0]}, {}])");
    file.set("/skins/0/joints", "[1, 2]").set("/meshes/0/primitives/0/material", "-1");
    file.add_channel(R"({"node": 2, "path": "translation"})", {0, 1, 1}, file.add(3, {0, 0, 0, 1, 0, 0, 2, 0, 0}));
    const ExportedGlb output(file.read());

    EXPECT_THAT(output.get("/nodes/0"), equals_json(R"({"mesh": 0, "skin": 0})"));
    EXPECT_THAT(output.get("/nodes/1/rotation"), equals_json("[0, 0, 1, 0]"));
    EXPECT_THAT(output.get("/nodes/3/children"), equals_json("[0, 1, 2]")) << "the joints need a common root";
    EXPECT_EQ(output.get("/meshes/0/primitives/0/material"), nullptr);
    EXPECT_THAT(output.get("/accessors/0/max"), equals_json("[1, 1, 0]"));
    const std::string attributes = "/meshes/0/primitives/0/attributes/";
    EXPECT_THAT(output.get_floats(attributes + "NORMAL"), ElementsAre(0, 0, 1, 0, 0, 1, 0, 1, 0));
    EXPECT_THAT(output.get_floats(attributes + "WEIGHTS_0"), ElementsAre(0.75, 0.25, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
    EXPECT_THAT(output.get_floats("/animations/0/samplers/0/input"), ElementsAre(0, std::nextafter(1.0f, 0.0f), 1));
}

TEST(GltfRoundTrip, AlwaysWritesWrapMode) {
    GltfFile file;
    file.add_channel(R"({"node": 0, "path": "translation"})", {0, 1, 2}, 0);
    const source::Model model = file.read();
    EXPECT_FALSE(model.clips.at(0).has_explicit_wrap);
    const ExportedGlb output(model);
    EXPECT_THAT(output.get("/animations/0/extras"), equals_json(R"({"wrap": "loop"})"));
    EXPECT_TRUE(output.read().clips.at(0).has_explicit_wrap);
}

TEST(GltfRoundTrip, ReportsUnusedJsonOfTheWrongType) {
    const auto bytes = formats::write_glb(GltfFile().set("/extensionsUsed", "[3]").read());
    ASSERT_FALSE(bytes);
    EXPECT_THAT(bytes.error().message, testing::StartsWith("extensionsUsed[0] is 3; expected a string"));
}

}  // namespace
}  // namespace kineo::test

#include "formats/gltf/exported_glb.h"
#include "kineo/source/evaluate.h"

namespace kineo::test {
namespace {

using testing::ElementsAre;

std::string get_visibility_pointer(size_t node) {
    return fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node);
}

/// Nodes 0 to 2 are a chain and node 3 is a root. Each shows the triangle and is named by its index.
GltfFile make_chain_file() {
    GltfFile file;
    file.set("/nodes", R"([{"name": "0", "mesh": 0, "children": [1]}, {"name": "1", "mesh": 0, "children": [2]},
                           {"name": "2", "mesh": 0}, {"name": "3", "mesh": 0}])");
    return file;
}

/// Node 1 is hidden from 1 s to 3 s. Node 2 is hidden at rest, and in the clip from 2 s to 4 s.
GltfFile make_blinking_file() {
    GltfFile file = make_chain_file();
    file.set(get_visibility_pointer(1), "true").set(get_visibility_pointer(2), "false");
    file.add_channel(make_pointer_target(get_visibility_pointer(1)), {0, 1, 3}, file.add<uint8_t>(1, {1, 0, 255}),
                     "STEP");
    file.add_channel(make_pointer_target(get_visibility_pointer(2)), {0, 2, 4}, file.add<uint8_t>(1, {1, 0, 1}),
                     "STEP");
    return file;
}

/// The sorted names of the instances that are visible at rest, or at `seconds` in the first clip.
std::string get_visible_names(const source::Model& model, std::optional<double> seconds = {}) {
    std::string names;
    for (uint32_t index = 0; index < model.instances.size(); ++index) {
        const source::MeshInstance& instance = model.instances[index];
        double weight = instance.hiding_morph ? instance.morph_weights.at(*instance.hiding_morph) : 0;
        for (const source::MorphTrack& track :
             seconds ? model.clips.at(0).morph_tracks : std::vector<source::MorphTrack>()) {
            if (track.instance == index && track.morph == instance.hiding_morph)
                weight = track.weight.evaluate(*seconds);
        }
        if (!instance.hidden && weight < 0.5) names += instance.name;
    }
    std::ranges::sort(names);
    return names;
}

/// `get_visible_names` at rest, and at 0.5 s, 1.5 s and so on to 4.5 s.
std::vector<std::string> get_visibility_timeline(const source::Model& model) {
    std::vector<std::string> timeline{get_visible_names(model)};
    for (const double seconds : {0.5, 1.5, 2.5, 3.5, 4.5}) timeline.push_back(get_visible_names(model, seconds));
    return timeline;
}

TEST(GltfVisibility, IsInherited) {
    GltfFile file = make_chain_file();
    file.set(get_visibility_pointer(1), "false").set(get_visibility_pointer(2), "true");
    const source::Model model = file.set("/extensionsRequired", R"(["KHR_node_visibility"])").read();
    EXPECT_EQ(get_visible_names(model), "03");
    EXPECT_TRUE(model.instances.at(2).hidden);
    EXPECT_THAT(model.meshes.at(0).morphs, testing::IsEmpty());
    EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST(GltfVisibility, AnimatedAncestorsCombine) {
    const source::Model model = make_blinking_file().read();
    EXPECT_THAT(get_visibility_timeline(model), ElementsAre("013", "0123", "03", "03", "013", "0123"));
    EXPECT_THAT(model.meshes.at(0).morphs, ElementsAre(testing::Field(&source::Morph::name, "hidden")));
    EXPECT_FALSE(model.instances.at(0).hiding_morph);
    EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST(GltfVisibility, AStaticAncestorOverridesAnimation) {
    const source::Model model = make_blinking_file().set(get_visibility_pointer(0), "false").read();
    EXPECT_THAT(get_visibility_timeline(model), testing::Each("3"));
    EXPECT_TRUE(model.instances.at(2).hidden);
}

TEST(GltfVisibility, IsPreservedOnExport) {
    const GltfFile file = make_blinking_file();
    const nlohmann::json input = nlohmann::json::parse(file.to_text());
    const ExportedGlb output(file.read());
    EXPECT_EQ(output.get("/nodes"), input["nodes"]);
    EXPECT_EQ(output.get("/meshes"), input["meshes"]);
    EXPECT_EQ(output.get("/animations/0/channels"), input["animations"][0]["channels"]);
}

TEST(GltfVisibility, AnEditAffectsOnlyItsInstance) {
    source::Model model = make_blinking_file().read();
    model.instances[0].hidden = true;
    std::erase_if(model.clips[0].morph_tracks, [](const source::MorphTrack& track) { return track.instance == 1; });
    EXPECT_THAT(get_visibility_timeline(ExportedGlb(model).read()), ElementsAre("13", "123", "13", "13", "13", "123"));
}

TEST(GltfVisibility, IsWrittenForAModelWithoutARetainedFile) {
    source::Model model = formats::read_gltf_for_playback(make_blinking_file().to_glb()).value();
    model.instances[0].hidden = true;
    const ExportedGlb output(model);
    EXPECT_THAT(get_visibility_timeline(output.read()), ElementsAre("13", "123", "3", "3", "13", "123"));
    EXPECT_EQ(output.get("/meshes/0/primitives/0/targets"), nullptr) << "a hiding morph is not a target";
    EXPECT_THAT(output.get("/extensionsUsed"), equals_json(R"(["KHR_animation_pointer", "KHR_node_visibility"])"));
    EXPECT_EQ(output.get("/animations/0/samplers/0/interpolation"), "STEP");
    const size_t accessor = output.get("/animations/0/samplers/0/output");
    EXPECT_EQ(output.get(fmt::format("/accessors/{}/componentType", accessor)), component_type<uint8_t>);
}

TEST(GltfVisibility, InterpolatedWeightUsesThresholdOfOneHalf) {
    source::Model model = formats::read_gltf_for_playback(make_blinking_file().to_glb()).value();
    model.clips[0].morph_tracks = {{1, 0, {.times = {0, 1, 4}, .values = {0, 2, 0}}}};
    EXPECT_THAT(ExportedGlb(model).get_floats("/animations/0/samplers/0/input"), ElementsAre(0, 0.25, 3.25, 4));
}

}  // namespace
}  // namespace kineo::test

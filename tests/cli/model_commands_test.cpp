#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "command.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/load/character.h"
#include "kineo/source/evaluate.h"
#include "support/corpus.h"
#include "support/near.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

glm::dvec3 to_point(const json& xyz) {
    return {xyz[0].get<double>(), xyz[1].get<double>(), xyz[2].get<double>()};
}

/// A triangle on a joint that rests at y = 5 and rises from 0 to 2 in two seconds.
class ModelCommands : public testing::Test {
protected:
    static constexpr const char* clip_name = "上升 \"up\"";

    ModelCommands() {
        source::Model model;
        source::NodeTrack track{model.add_joint("platform", model.add_joint("base"), {.translation = {0, 5, 0}})};
        track.translation.add(0, {0, 0, 0});
        track.translation.add(2, {0, 2, 0});
        model.clips.push_back({.name = clip_name, .duration = 2, .node_tracks = {track}});
        source::Mesh& mesh = model.meshes.emplace_back(source::Mesh{.indices = {0, 1, 2}});
        for (const Vec3 corner : {Vec3(0, 5, 0), Vec3(1, 5, 0), Vec3(0, 5, 1)}) mesh.add_vertex(corner, {{1, 1}});
        model.instances.push_back({.bindings = model.bind_at_rest({0, 1})});
        file = directory.write("my lift.GLB", formats::write_glb(model).value());
    }

    TemporaryDirectory directory;
    std::string file;
};

TEST_F(ModelCommands, InfoListsTheClips) {
    const json clip = run_kineo({"info", file, "--json"}).parse_json()["clips"].at(0);
    EXPECT_EQ(clip["name"], clip_name);
    EXPECT_EQ(clip["source_index"], 0);
    EXPECT_EQ(clip["duration"], 2);
    EXPECT_THAT(run_kineo({"info", file}).stdout_text, testing::AllOf(HasSubstr("2 joints"), HasSubstr(clip_name)));
}

TEST_F(ModelCommands, PoseDefaultsToRestPoseAndClampsTime) {
    const json rest = run_kineo({"pose", file}).parse_json();
    EXPECT_EQ(rest["joints"][1]["name"], "platform");
    EXPECT_EQ(rest["aabb"], json::parse("[[0, 5, 0], [1, 5, 1]]"));
    EXPECT_FALSE(rest.contains("vertices"));
    for (const auto& [time, y] : {std::pair("0.5", 0.5), {"-3", 0.0}, {"99", 2.0}}) {
        const json pose = run_kineo({"pose", file, "--clip", clip_name, "--time", time, "--vertices"}).parse_json();
        EXPECT_TRUE(is_near(to_point(pose["joints"][1]["position"]), {0, y, 0}, 1e-4));
        EXPECT_TRUE(is_near(to_point(pose["vertices"].at(1)), {1, y, 0}, 1e-4));
    }
}

TEST_F(ModelCommands, InvalidInputExitsWithStatus1) {
    const CommandResult result = run_kineo({"pose", file, "--clip", "fall"});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_EQ(result.stdout_text, "");
    EXPECT_THAT(result.stderr_text, HasSubstr("my lift.GLB: there is no clip \"fall\""));
    EXPECT_EQ(run_kineo({"info", file + ".missing"}).exit_status, 1);
}

TEST_F(ModelCommands, EscapesControlCharactersInNames) {
    source::Model model;
    source::NodeTrack track{model.add_joint("base")};
    track.translation.add(0, {0, 1, 0});
    model.clips.push_back({.name = "wipe\x1b[2J", .node_tracks = {track}});
    file = directory.write("wipe.glb", formats::write_glb(model).value());
    EXPECT_THAT(run_kineo({"info", file}).stdout_text, HasSubstr(R"(wipe\x1b[2J)"));
}

TEST_F(ModelCommands, InvalidUsageExitsWithStatus2) {
    const std::vector<std::vector<std::string>> commands{{},
                                                         {"dance"},
                                                         {"pose"},
                                                         {"pose", file, "--time", "soon"},
                                                         {"pose", file, "--time", "nan"},
                                                         {"info", file, "--jsn"}};
    for (const auto& arguments : commands) {
        const CommandResult result = run_kineo(arguments);
        EXPECT_EQ(result.exit_status, 2) << result.stderr_text;
        EXPECT_NE(result.stderr_text, "");
    }
    EXPECT_EQ(run_kineo({"pose", "--help"}).exit_status, 0);
}

TEST_F(ModelCommands, SuggestsCorrectionForMisspelledArgument) {
    using testing::StartsWith;
    EXPECT_THAT(run_kineo({"pose", file, "--clp", "up"}).stderr_text,
                StartsWith(R"(there is no option "--clp"; did you mean "--clip"?)"));
    EXPECT_THAT(run_kineo({"improt", file}).stderr_text,
                StartsWith(R"(there is no command "improt"; did you mean "import"?)"));
    EXPECT_THAT(run_kineo({"bake", "sprite", file}).stderr_text,
                StartsWith(R"(there is no command "sprite"; did you mean "sprites"?)"));
    EXPECT_THAT(run_kineo({"info", file, "more"}).stderr_text, StartsWith(R"(unexpected argument "more")"));
}

/// The references include hidden meshes, which `pose` omits.
void append_hidden_vertices(const source::Model& model, std::optional<uint32_t> clip_index, double seconds,
                            WorldPose& posed) {
    source::Pose pose = make_rest_pose(model);
    for (const source::Clip& clip : model.clips) {
        if (clip_index && clip.source_index == clip_index) source::apply_clip(clip, seconds, pose);
    }
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        if (!model.instances[instance].hidden) continue;
        posed.vertices.append_range(
            compute_deformed_positions(model, instance, pose, compute_world_matrices(model, pose)));
    }
}

using CorpusModel = testing::TestWithParam<std::filesystem::path>;
INSTANTIATE_TEST_SUITE_P(, CorpusModel, testing::ValuesIn(list_corpus_models()), make_test_name_from_path);

TEST_P(CorpusModel, PoseMatchesTheReference) {
    KINEO_SKIP_WITHOUT(GetParam());
    const json clips = run_kineo({"info", GetParam(), "--json"}).parse_json()["clips"];
    const source::Model model = load_model(GetParam(), {.textures = false}).value();
    expect_matches_reference(GetParam(), [&](std::optional<uint32_t> index, double seconds) {
        std::vector<std::string> arguments{"pose", GetParam(), "--vertices", "--time", fmt::format("{}", seconds)};
        for (const json& clip : clips) {
            if (index && clip["source_index"] == *index) arguments.insert(arguments.end(), {"--clip", clip["name"]});
        }
        const json pose = run_kineo(arguments).parse_json();
        WorldPose posed;
        for (const json& joint : pose["joints"]) {
            posed.joints.push_back({joint["name"], joint["source_node"].get<uint32_t>(), to_point(joint["position"])});
        }
        for (const json& vertex : pose["vertices"]) posed.vertices.push_back(to_point(vertex));
        append_hidden_vertices(model, index, seconds, posed);
        return posed;
    });
}

}  // namespace
}  // namespace kineo::test

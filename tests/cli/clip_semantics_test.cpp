#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "command.h"
#include "kineo/formats/glb_writer.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::ContainsRegex;

/// A pole with a flag. In one second, `slide_track` carries it 3 m along +Z, and `topple_track` lays it down 2 m along
/// +X.
class ClipSemantics : public testing::Test {
protected:
    ClipSemantics() {
        source::Model model;
        const uint32_t base = model.add_joint("base");
        const uint32_t top = model.add_joint("top", base, {.translation = {0, 1, 0}});
        source::Mesh& mesh = model.meshes.emplace_back(source::Mesh{.indices = {0, 1, 2}});
        mesh.positions = {{0, 0, 0}, {0.5, 0, 0}, {0, 0.5, 0}};
        model.instances.push_back({.name = "flag", .bindings = {{top}}});
        source::NodeTrack slide_track{base};
        slide_track.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {0, 0, 3}}};
        source::NodeTrack topple_track{base};
        topple_track.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {2, 0, 0}}};
        topple_track.rotation = {.times = {0, 1},
                                 .values = {{1, 0, 0, 0}, glm::angleAxis(-std::numbers::pi / 2, glm::dvec3(0, 0, 1))}};
        model.clips = {{.name = "slide", .duration = 1, .node_tracks = {slide_track}},
                       {.name = "topple", .duration = 1, .node_tracks = {topple_track}, .wrap = Wrap::once}};
        model_file = directory.write("pole.glb", formats::write_glb(model).value());
    }

    TemporaryDirectory directory;
    std::string model_file;
    std::string cooked_file = directory.path() / "pole.kineo";
};

TEST_F(ClipSemantics, PoseIsInWorldSpaceForSourceAndCookedFiles) {
    ASSERT_EQ(run_kineo({"import", model_file, "-o", cooked_file}).exit_status, 0);
    for (const std::string& file : {model_file, cooked_file}) {
        const nlohmann::json slide_track = run_kineo({"pose", file, "--clip", "slide", "--time", "0.5"}).parse_json();
        EXPECT_NEAR(slide_track["joints"][1]["position"][2].get<double>(), 1.5, 1e-3) << file;
        EXPECT_NEAR(slide_track["aabb"][0][2].get<double>(), 1.5, 1e-3) << file;
        const nlohmann::json topple_track = run_kineo({"pose", file, "--clip", "topple", "--time", "9"}).parse_json();
        EXPECT_NEAR(topple_track["joints"][1]["position"][0].get<double>(), 3, 1e-3) << file;
    }
}

TEST_F(ClipSemantics, ImportAndInfoListWrapAndRootMotion) {
    for (const std::string& output : {cooked_file, (directory.path() / "out.glb").string()}) {
        const CommandResult result = run_kineo({"import", model_file, "-o", output});
        EXPECT_THAT(result.stdout_text, ContainsRegex(R"(slide +1.000 s  loop  root motion \(0.00, 0.00, 3.00\) m)"));
        EXPECT_THAT(result.stdout_text, ContainsRegex("topple +1.000 s  once  no root motion"));
        const nlohmann::json clips = run_kineo({"info", output, "--json"}).parse_json()["clips"];
        EXPECT_EQ(clips[0]["wrap"], "loop");
        EXPECT_NEAR(clips[0]["root_motion"][2].get<double>(), 3, 1e-5);
        EXPECT_EQ(clips[1]["wrap"], "once");
        EXPECT_TRUE(clips[1]["root_motion"].is_null());
    }
}

TEST_F(ClipSemantics, LoopOptionOverridesStoredWrap) {
    EXPECT_THAT(run_kineo({"import", model_file, "--loop", "topple", "-o", cooked_file}).stdout_text,
                ContainsRegex("topple +1.000 s  loop"));
}

TEST_F(ClipSemantics, RendersLocomotionInPlace) {
    for (const std::string time : {"0", "0.75"}) {
        const CommandResult result = run_kineo({"render", model_file, "--clip", "slide", "--time", time, "--size",
                                                "32x32", "-o", directory.path() / (time + ".png")});
        ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    }
    EXPECT_EQ(directory.read("0.png"), directory.read("0.75.png"));
}

}  // namespace
}  // namespace kineo::test

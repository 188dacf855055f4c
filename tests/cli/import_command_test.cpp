#include <gmock/gmock.h>

#include "command.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/load/character.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

/// Two files of a cart, each with a clip that rolls it 2 m.
class ImportCommand : public testing::Test {
protected:
    ImportCommand() {
        source::Model model;
        source::NodeTrack track{model.add_joint("cart")};
        track.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {0, 0, 2}}};
        model.clips.push_back({.name = "Take 001", .duration = 1, .node_tracks = {track}});
        roll_file = directory.write("roll.glb", formats::write_glb(model).value());
        drift_file = directory.write("slow drift.glb", formats::write_glb(model).value());
    }

    TemporaryDirectory directory;
    std::string roll_file;
    std::string drift_file;
    std::string output = directory.path() / "out.glb";
};

TEST_F(ImportCommand, ClipOptionsSelectOneOrAllClips) {
    const CommandResult result =
        run_kineo({"import", "--in-place", "slow drift", roll_file, drift_file, "--once", "-o", output});
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    const source::Model model = load_model(std::filesystem::path(output)).value();
    ASSERT_EQ(model.clips.size(), 2U);
    for (const source::Clip& clip : model.clips) {
        EXPECT_EQ(clip.wrap, Wrap::once);
        EXPECT_NEAR(clip.node_tracks.at(0).translation.evaluate(1).z, clip.name == "roll" ? 2 : 0, 1e-6) << clip.name;
    }
}

TEST_F(ImportCommand, CookedOutputIsValidInputForOtherCommands) {
    const std::string cooked = directory.path() / "cart.kineo";
    const std::string sheet = directory.write("sheet.png", formats::write_png(Image(4, 2, {9, 8, 7, 255})).value());
    const std::string effect = directory.write("red.json", R"({"nodes": {}, "colour": [1, 0, 0]})");
    const auto import_with_clip = [&](const std::string& clip) {
        const std::string controller =
            directory.write("moves.json", R"({"states": {"Go": {"clip": ")" + clip + "\"}}}");
        return run_kineo({"import", controller, sheet, roll_file, effect, drift_file, "--grid", "2x1", "-o", cooked});
    };
    EXPECT_EQ(import_with_clip("swim").exit_status, 1);
    EXPECT_FALSE(std::filesystem::exists(cooked));
    const CommandResult result = import_with_clip("roll");
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;

    for (const char* part : {"slow drift", "2 frames of 2x2", "An effect", "plays \"roll\""}) {
        EXPECT_THAT(run_kineo({"info", cooked}).stdout_text, testing::HasSubstr(part));
    }
    EXPECT_EQ(run_kineo({"pose", cooked, "--clip", "roll"}).exit_status, 0);
    EXPECT_THAT(run_kineo({"trace", cooked, "--dt", "0.1", "--steps", "1"}).stdout_text, testing::HasSubstr("\"Go\""));
    EXPECT_EQ(run_kineo({"effect", cooked, "--emit", "glsl"}).stdout_text,
              run_kineo({"effect", effect, "--emit", "glsl"}).stdout_text);
    EXPECT_EQ(run_kineo({"frames", cooked, "-o", directory.path() / "frames"}).exit_status, 0);
    EXPECT_TRUE(std::filesystem::exists(directory.path() / "frames/001.png"));

    EXPECT_EQ(run_kineo({"import", cooked, "-o", directory.path() / "again.kineo"}).exit_status, 0);
    EXPECT_EQ(directory.read("again.kineo"), directory.read("cart.kineo"));
    EXPECT_EQ(run_kineo({"import", cooked, "-o", cooked}).exit_status, 1);
}

TEST_F(ImportCommand, WritesNothingOnFailureAndNeverReplacesAnInput) {
    EXPECT_EQ(run_kineo({"import", roll_file, "-o", output, "--mirror"}).exit_status, 1);
    EXPECT_EQ(run_kineo({"import", roll_file, "-o", output + ".txt"}).exit_status, 2);
    const std::string controller = directory.write("cart.json", R"({"states": {"roll": "roll"}})");
    EXPECT_THAT(run_kineo({"import", roll_file, controller, "-o", output}).stderr_text,
                testing::HasSubstr("write a .kineo file"));
    EXPECT_FALSE(std::filesystem::exists(output));
    EXPECT_THAT(run_kineo({"import", directory.path(), "-o", drift_file}).stderr_text,
                testing::HasSubstr("would replace an input"));
}

TEST_F(ImportCommand, RejectsSceneInput) {
    const std::string scene = directory.write("yard.json", R"({"objects": []})");
    EXPECT_THAT(run_kineo({"import", roll_file, scene, "-o", directory.path() / "cart.kineo"}).stderr_text,
                testing::HasSubstr("yard.json: a scene cannot be cooked"));
}

TEST_F(ImportCommand, ReportsUtf16JointMapAndEffect) {
    const std::string text = directory.write("text.json", std::string_view("\xFF\xFE{\0}\0", 6));
    const auto names_encoding = testing::HasSubstr("text.json: this is UTF-16 text");
    EXPECT_THAT(run_kineo({"import", roll_file, "--map", text, "-o", output}).stderr_text, names_encoding);
    EXPECT_THAT(run_kineo({"effect", text, "--emit", "glsl"}).stderr_text, names_encoding);
    EXPECT_THAT(run_kineo({"effect", roll_file, "--emit", "glsl"}).stderr_text,
                testing::HasSubstr("not an effect graph"));
}

}  // namespace
}  // namespace kineo::test

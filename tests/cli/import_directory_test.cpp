#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "command.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

/// A directory with a character, a clip, clothes, a controller, sprite frames and two files of no use.
class ImportDirectory : public testing::Test {
protected:
    ImportDirectory() {
        source::Model rig;
        const uint32_t base = rig.add_joint("base");
        const uint32_t top = rig.add_joint("top", base, {.translation = {0, 1, 0}});
        const auto write_mesh = [&](const std::string& name, float width) {
            source::Model model = rig;
            source::Mesh& mesh = model.meshes.emplace_back(source::Mesh{.name = name});
            for (const Vec3 position : {Vec3(0), Vec3(width, 0, 0), Vec3(0, 1, 0)}) {
                mesh.indices.push_back(mesh.add_vertex(position, {{position.y > 0 ? 1U : 0U, 1}}));
            }
            model.instances.push_back({.name = name, .bindings = model.bind_at_rest({base, top})});
            directory.write("in/" + name + ".glb", formats::write_glb(model).value());
        };
        write_mesh("body", 1);
        write_mesh("cape", 2);
        source::NodeTrack nod_track{top};
        nod_track.translation = {.times = {0, 1}, .values = {{0, 1, 0}, {0, 0.5, 0}}};
        rig.clips.push_back({.name = "mixamo.com", .duration = 1, .node_tracks = {nod_track}});
        directory.write("in/clips/nod.glb", formats::write_glb(rig).value());
        directory.write("in/moves.json", R"({"states": {"Go": {"clip": "nod"}}})");
        directory.write("in/notes.txt", "to do");
        for (const char* image : {"in/preview.png", "in/fx/spark_1.png", "in/fx/spark_2.png"}) {
            directory.write(image, formats::write_png(Image(2, 2, {9, 8, 7, 255})).value());
        }
    }

    std::string get_path(const std::string& name) const { return directory.path() / name; }

    TemporaryDirectory directory;
};

TEST_F(ImportDirectory, ImportsSupportedFilesAndListsSkippedFiles) {
    const CommandResult result = run_kineo({"import", get_path("in"), "-o", get_path("out.kineo")});
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    EXPECT_THAT(result.stderr_text, HasSubstr("skipped " + get_path("in/notes.txt")));
    EXPECT_THAT(result.stderr_text, HasSubstr("skipped " + get_path("in/preview.png")));
    EXPECT_EQ(std::ranges::count(result.stderr_text, '\n'), 2) << result.stderr_text;

    const nlohmann::json info = run_kineo({"info", get_path("out.kineo"), "--json"}).parse_json();
    EXPECT_EQ(info["clips"][0]["name"], "nod");
    EXPECT_EQ(info["meshes"][1]["name"], "cape");
    EXPECT_EQ(info["sprites"]["clips"][0]["name"], "spark");
    EXPECT_TRUE(info.contains("controller"));
}

TEST_F(ImportDirectory, GlobOutputEqualsDirectoryOutput) {
    for (const std::string extension : {".kineo", ".glb"}) {
        std::vector<std::string> arguments{"import", "-o", get_path("glob" + extension)};
        for (const char* name : {"body.glb", "cape.glb", "clips", "fx", "moves.json", "notes.txt", "preview.png"}) {
            arguments.push_back(get_path("in/") + name);
        }
        ASSERT_EQ(run_kineo(arguments).exit_status, 0);
        ASSERT_EQ(run_kineo({"import", get_path("in"), "-o", get_path("directory" + extension)}).exit_status, 0);
        EXPECT_EQ(directory.read("glob" + extension), directory.read("directory" + extension));
    }
}

TEST_F(ImportDirectory, NamedFilesOverrideTheirDirectory) {
    directory.write("in/other.json", R"({"states": {"Idle": {"clip": "nod"}}})");
    const CommandResult result = run_kineo(
        {"import", get_path("in"), get_path("in/other.json"), get_path("in/body.glb"), "-o", get_path("out.kineo")});
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    const nlohmann::json info = run_kineo({"info", get_path("out.kineo"), "--json"}).parse_json();
    EXPECT_EQ(info["controller"]["layers"][0]["states"][0], "Idle");
}

TEST_F(ImportDirectory, SkipsPreviousOutput) {
    ASSERT_EQ(run_kineo({"import", get_path("in"), "-o", get_path("in/out.kineo")}).exit_status, 0);
    const auto first_output = directory.read("in/out.kineo");
    ASSERT_EQ(run_kineo({"import", get_path("in"), "-o", get_path("in/out.kineo")}).exit_status, 0);
    EXPECT_EQ(directory.read("in/out.kineo"), first_output);
}

TEST_F(ImportDirectory, RejectsInvalidNamedFileAndCorruptModel) {
    EXPECT_EQ(
        run_kineo({"import", get_path("in/body.glb"), get_path("in/notes.txt"), "-o", get_path("a.glb")}).exit_status,
        1);
    directory.write("in/clips/broken.glb", "not a model");
    EXPECT_THAT(run_kineo({"import", get_path("in"), "-o", get_path("a.glb")}).stderr_text, HasSubstr("broken.glb"));
    EXPECT_FALSE(std::filesystem::exists(get_path("a.glb")));
}

}  // namespace
}  // namespace kineo::test

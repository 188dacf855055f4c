// The options that every kind of bake takes, and the defaults that the command derives from the model.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bake/test_models.h"
#include "cli/command.h"
#include "kineo/formats/glb_writer.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

class BakeCommand : public testing::Test {
protected:
    std::string write_model(const std::string& name, const source::Model& model) const {
        return directory.write(name, unwrap(formats::write_glb(model)));
    }
    CommandResult run_bake(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"bake"});
        arguments.insert(arguments.end(), {"-o", directory.path() / "out"});
        return run_kineo(arguments);
    }
    /// Runs a bake of `model` as hero.glb, and returns its sidecar.
    nlohmann::json bake_sidecar(const std::string& kind, const source::Model& model,
                                std::vector<std::string> options) const {
        options.insert(options.begin(), {kind, write_model("hero.glb", model)});
        const CommandResult result = run_bake(options);
        EXPECT_EQ(result.exit_status, 0) << result.stderr_text;
        return nlohmann::json::parse(directory.read("out/hero." + kind + ".json"));
    }

    TemporaryDirectory directory;
};

TEST_F(BakeCommand, HidesMeshesAttachesPropsAndListsTheResult) {
    const std::string character_file = write_model("hero.glb", make_named_triangles({"Body", "1H_Sword", "2H_Sword"}));
    const std::string prop = write_model("a=b.glb", make_named_triangles({"Long_Sword"}));
    for (const char* kind : {"sprites", "bones", "vat"}) {
        const CommandResult result = run_bake({kind, character_file, "--hide", "*Sword", "--attach", "root=" + prop});
        EXPECT_EQ(result.exit_status, 0) << result.stderr_text;
        EXPECT_THAT(result.stdout_text, HasSubstr("meshes: \"Body\", \"Long_Sword\"\n"));
    }
}

TEST_F(BakeCommand, WritesNothingForInvalidMeshOrProp) {
    const std::string character_file = write_model("hero.glb", make_named_triangles({"Body", "Sword"}));
    EXPECT_THAT(run_bake({"sprites", character_file, "--hide", "Shield"}).stderr_text, HasSubstr(R"("Body", "Sword")"));
    EXPECT_THAT(run_bake({"sprites", character_file, "--hide", "*"}).stderr_text, HasSubstr("every mesh"));
    EXPECT_THAT(run_bake({"bones", character_file, "--attach", "shoulder=" + character_file}).stderr_text,
                HasSubstr("\"root\""));
    EXPECT_THAT(run_bake({"bones", character_file, "--attach", "root=absent.glb"}).stderr_text,
                HasSubstr("absent.glb"));
    EXPECT_EQ(run_bake({"vat", character_file, "--attach", character_file.substr(0, 4)}).exit_status, 2);
    EXPECT_FALSE(std::filesystem::exists(directory.path() / "out"));
}

TEST_F(BakeCommand, PropDoesNotChangePivotPoint) {
    source::Model offset_prop = make_named_triangles({"Spear"});
    offset_prop.nodes[0].rest.translation.y = -5;
    const std::string prop = "root=" + write_model("spear.glb", offset_prop);
    EXPECT_EQ(bake_sidecar("sprites", make_named_triangles({"Body"}), {"--attach", prop})["foot"],
              nlohmann::json({0, 0, 0}));
}

TEST_F(BakeCommand, NamesAStockClipAfterItsFileAndAcceptsBothNames) {
    source::Model model = make_sliding_triangle({0, 1, 0});
    model.clips[0].name = "mixamo.com";
    for (const char* kind : {"sprites", "bones"}) {
        EXPECT_EQ(bake_sidecar(kind, model, {})["clips"][0]["name"], "hero");
        for (const char* name : {"hero", "mixamo.com"}) {
            const nlohmann::json clip = bake_sidecar(kind, model, {"--clip", name, "--once", name})["clips"][0];
            EXPECT_EQ(clip["name"], "hero");
            EXPECT_EQ(clip["wrap"], "once");
        }
    }
}

TEST_F(BakeCommand, LoopOverridesTheWrapMode) {
    source::Model model = make_sliding_triangle({0, 1, 2});
    model.clips[0].wrap = Wrap::once;
    EXPECT_EQ(bake_sidecar("bones", model, {})["clips"][0]["wrap"], "once");
    EXPECT_EQ(bake_sidecar("bones", model, {"--loop", "slide"})["clips"][0]["wrap"], "loop");
}

TEST_F(BakeCommand, ForwardIsIndependentOfClipSelection) {
    source::Model model = make_sliding_triangle({0, 1, 2});
    model.clips[0].name = "walk";
    add_spin_clip(model, "spin", 1);
    const std::vector<std::vector<std::string>> selections{{}, {"--clip", "spin"}, {"--in-place", "walk"}};
    for (const std::vector<std::string>& options : selections) {
        EXPECT_NEAR(bake_sidecar("sprites", model, options)["yaws"][0].get<double>(), -std::numbers::pi / 2, 1e-6);
    }
    EXPECT_EQ(bake_sidecar("sprites", model, {"--forward", "0,0,1"})["yaws"][0], 0);
}

TEST_F(BakeCommand, DerivesFrameRateFromErrorBoundByDefault) {
    // The chords of a turn at 1.5 m are 0.91 mm from the arc in 90 steps, and 3.2 mm in 48.
    const source::Model model = make_spinning_triangle(1.5f);
    EXPECT_EQ(bake_sidecar("bones", model, {})["clips"][0]["steps"], 90);
    EXPECT_EQ(bake_sidecar("vat", model, {"--max-error", "4"})["clips"][0]["steps"], 48);
    EXPECT_EQ(bake_sidecar("vat", model, {"--fps", "10"})["clips"][0]["steps"], 10);

    const std::string character_file = write_model("hero.glb", model);
    EXPECT_THAT(run_bake({"bones", character_file}).stdout_text, HasSubstr("90 to 90 fps, for an error bound of 1 mm"));
    EXPECT_THAT(run_bake({"bones", character_file, "--max-error", "0.01"}).stderr_text,
                HasSubstr("exceeds the bound of 0.01 mm"));
    EXPECT_EQ(run_bake({"bones", character_file, "--max-error", "0"}).exit_status, 2);
    EXPECT_EQ(run_bake({"bones", character_file, "--max-error", "1", "--fps", "10"}).exit_status, 2);
}

}  // namespace
}  // namespace kineo::test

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

class BakeTextures : public testing::Test {
protected:
    CommandResult run_bake(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "bake");
        arguments.insert(arguments.end(), {"-o", out});
        return run_kineo(arguments);
    }

    TemporaryDirectory directory;
    std::string out = directory.path() / "out";
    std::string model = directory.write("走 \"a\".glb", unwrap(formats::write_glb(make_sliding_triangle({0, 1, 2}))));
    std::string wave = directory.write("wave.json", R"({"position": "moved",
        "nodes": {"moved": {"add": ["position", "swell"]}, "swell": {"wave": {}}}})");
};

TEST_F(BakeTextures, WritesSidecarFilesAndPrintsMaxError) {
    for (const std::string kind : {"bones", "vat"}) {
        const CommandResult result = run_bake({kind, model, "--fps", "10", "--once", "slide", "--socket", "root"});
        ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
        EXPECT_THAT(result.stdout_text, HasSubstr("3 frames"));
        EXPECT_THAT(result.stdout_text, HasSubstr("worst error: 0.000 mm"));
        const auto sidecar = nlohmann::json::parse(directory.read("out/走 \"a\"." + kind + ".json"));
        EXPECT_EQ(sidecar["clips"][0]["wrap"], "once");
        EXPECT_EQ(sidecar["clips"][0]["sockets"]["root"].size(), 3);
        for (const char* key : {"mesh", "textures", "decoders"}) {
            for (const std::string name : sidecar.at(key)) EXPECT_FALSE(directory.read("out/" + name).empty()) << name;
        }
    }
}

TEST_F(BakeTextures, RootMotionOptionWritesRootMotionToSidecar) {
    ASSERT_EQ(run_bake({"bones", model, "--root-motion", "slide"}).exit_status, 0);
    const auto clip = nlohmann::json::parse(directory.read("out/走 \"a\".bones.json"))["clips"][0];
    EXPECT_NEAR(clip["root_motion"].back()[0].get<double>(), 2, 1e-3);
    EXPECT_NEAR(clip["bounds"][1][0].get<double>(), 1, 1e-3);
}

TEST_F(BakeTextures, BakesAnEffectOnAPlaneOrOnAModel) {
    EXPECT_THAT(run_bake({"vat", wave, "--size", "1.5x2", "--divisions", "4x1", "--duration", "1"}).stdout_text,
                HasSubstr("30 frames in 10x30 texels"));
    EXPECT_THAT(run_bake({"vat", model, "--effect", wave, "--duration", "2"}).stdout_text,
                HasSubstr("60 frames in 3x60"));
}

TEST_F(BakeTextures, WritesNothingForInvalidInput) {
    EXPECT_THAT(run_bake({"bones", model, "--clip", "run"}).stderr_text, HasSubstr("slide"));
    EXPECT_THAT(run_bake({"vat", model, "--duration", "2"}).stderr_text, HasSubstr("no effect"));
    EXPECT_THAT(run_bake({"vat", wave, "--divisions", "0x4"}).stderr_text, HasSubstr("divisions"));
    EXPECT_EQ(run_bake({"vat", model, "--fps", "1e6"}).exit_status, 1);
    EXPECT_EQ(run_bake({"bones", wave}).exit_status, 1);
    for (const char* invalid_option :
         {"--size=-1x1", "--size=1e38x1", "--divisions=1025x1", "--duration=nan", "--duration=-1"}) {
        EXPECT_EQ(run_bake({"vat", wave, invalid_option}).exit_status, 2) << invalid_option;
    }
    EXPECT_EQ(run_bake({"bones", model, "--influences", "9"}).exit_status, 2);
    EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(BakeTextures, NeverReplacesAnInput) {
    std::filesystem::create_directory(out);
    const std::string effect = directory.write("out/走 \"a\".vat.json", directory.read("wave.json"));
    EXPECT_THAT(run_bake({"vat", model, "--effect", effect}).stderr_text, HasSubstr("would replace an input"));
    EXPECT_EQ(directory.read(effect), directory.read("wave.json"));
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "cli/command.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Trace : public testing::Test {
protected:
    CommandResult run_trace(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"trace", controller, "--dt", "0.25", "--steps", "4"});
        return run_kineo(arguments);
    }

    /// Returns the value of `key` on each line of the output.
    static json collect_values(const CommandResult& result, const std::string& key) {
        EXPECT_EQ(result.exit_status, 0) << result.stderr_text;
        json values = json::array();
        std::istringstream lines(result.stdout_text);
        for (std::string line; std::getline(lines, line);) values.push_back(json::parse(line).at(key));
        return values;
    }

    TemporaryDirectory directory;
    std::string controller = directory
                                 .write("hero.json", R"({
        "parameters": {"speed": 0, "armed": false},
        "states": {"idle": {"clip": "sheet", "transitions": {"to": "moving", "when": "speed > 0.1 && armed", "duration": 0.4}},
                   "moving": {"states": {"walk": "sheet"}}},
        "clips": {"sheet": {"events": {"step": 0.6}}}})")
                                 .string();
};

TEST_F(Trace, PrintsStateAfterSettingsAndUpdate) {
    const CommandResult result = run_trace({"--set", "1:speed=2", "--set", "0:armed=true"});
    EXPECT_EQ(collect_values(result, "step"), json::parse("[0, 1, 2, 3]"));
    EXPECT_EQ(collect_values(result, "time"), json::parse("[0.25, 0.5, 0.75, 1]"));
    EXPECT_EQ(collect_values(result, "state"), json::parse(R"(["idle", "idle", "walk", "walk"])"));
    EXPECT_EQ(collect_values(result, "next"), json::parse(R"([null, "walk", null, null])"));
    EXPECT_EQ(collect_values(result, "events")[3], json::parse(R"(["step"])"));
    EXPECT_EQ(collect_values(result, "sprite")[0], nullptr);
    EXPECT_EQ(collect_values(result, "root_motion")[0], json::parse("[0, 0, 0]"));
    EXPECT_EQ(collect_values(result, "layers")[1][0]["next"], "moving/walk");
}

TEST_F(Trace, PrintsSpriteName) {
    const std::string sheet = directory.write("sheet.png", encode_ascii_png("rgb")).string();
    EXPECT_EQ(collect_values(run_trace({"--model", sheet, "--grid", "3x1", "--fps", "3.5"}), "sprite"),
              json::parse(R"(["sheet_0", "sheet_1", "sheet_2", "sheet_0"])"));
}

TEST_F(Trace, ReportsBlockedTransitionReason) {
    EXPECT_EQ(collect_values(run_trace({"--why", "--set", "0:speed=1"}), "why")[0][0]["reason"], "armed is false");
}

TEST_F(Trace, DistinguishesUsageErrorFromInputError) {
    for (const char* setting : {"speed=1", "1:speed", "-1:speed=1", "1:speed=fast", "1x:speed=1"})
        EXPECT_EQ(run_trace({"--set", setting}).exit_status, 2) << setting;
    EXPECT_THAT(run_trace({"--set", "1:sped=1"}).stderr_text, HasSubstr(R"(did you mean "speed")"));

    directory.write("hero.json", R"({"states": {"idle": {"transitions": "wlak"}, "walk": {}}})");
    const CommandResult result = run_trace({});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_EQ(result.stdout_text, "");
    EXPECT_THAT(result.stderr_text,
                HasSubstr(R"(hero.json: layer "base": state "idle": transition to "wlak": there is no state)"));
}

TEST_F(Trace, InfoListsAController) {
    const json info = run_kineo({"info", controller, "--json"}).parse_json();
    EXPECT_EQ(info["layers"][0]["states"], json::parse(R"(["idle", "moving/walk"])"));
    EXPECT_EQ(info["parameters"][1]["type"], "bool");
}

TEST_F(Trace, ParsesDecimalAndRejectsEmptyValues) {
    const auto run_with_steps = [&](const char* dt, const char* steps) {
        return run_kineo({"trace", controller, "--dt", dt, "--steps", steps});
    };
    EXPECT_EQ(collect_values(run_with_steps("1", "010"), "step").size(), 10U);
    EXPECT_EQ(collect_values(run_with_steps("1e-320", "1"), "time")[0], 1e-320);
    EXPECT_EQ(run_with_steps("", "1").exit_status, 2);
    EXPECT_EQ(run_with_steps("1", "").exit_status, 2);
}

TEST_F(Trace, WarnsAboutUnusedBinding) {
    EXPECT_EQ(run_trace({"--bind", "sheet=walk"}).stderr_text, "");
    EXPECT_THAT(run_trace({"--bind", "shet=walk"}).stderr_text,
                HasSubstr(R"(hero.json: the binding of "shet" is not used)"));

    const std::string cooked = directory.path() / "hero.kineo";
    ASSERT_EQ(run_kineo({"import", std::exchange(controller, cooked), "-o", cooked}).stderr_text, "");
    EXPECT_THAT(run_trace({"--bind", "sheet=walk"}).stderr_text,
                HasSubstr("hero.kineo: a cooked controller's clips are already bound"));
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include "command.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

TEST(EffectCommand, EmitsGlslAndHlsl) {
    const TemporaryDirectory directory;
    const std::string graph = directory.write("flat.json", R"({"colour": [1, 0.5, 0]})").string();
    EXPECT_THAT(run_kineo({"effect", graph, "--emit", "glsl"}).stdout_text, testing::StartsWith("#version 450\n"));
    EXPECT_THAT(run_kineo({"effect", graph, "--emit", "HLSL"}).stdout_text, HasSubstr("fragment_main"));
    EXPECT_THAT(run_kineo({"effect", graph, "--emit", "glsl", "--functions-only"}).stdout_text,
                testing::AllOf(HasSubstr("vec4 kineo_colour("), testing::Not(HasSubstr("main()"))));
    EXPECT_EQ(run_kineo({"effect", graph, "--emit", "wgsl"}).exit_status, 2);
}

TEST(EffectCommand, ErrorIdentifiesFileAndNode) {
    const TemporaryDirectory directory;
    const std::string graph = directory.write("loop.json", R"({"nodes": {"a": {"sin": "a"}}})").string();
    const CommandResult result = run_kineo({"effect", graph, "--emit", "glsl"});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_EQ(result.stdout_text, "");
    EXPECT_THAT(result.stderr_text, HasSubstr("loop.json: node \"a\""));
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

TEST(SchemaCommand, PrintsSchemaOfSelectedFormat) {
    // Each key is a top-level property of only one format.
    const std::map<std::string, std::string> keys{{"scene", "objects"}, {"controller", "states"}, {"effect", "nodes"}};
    for (const auto& [kind, expected_key] : keys) {
        const nlohmann::json schema = run_kineo({"schema", kind}).parse_json();
        EXPECT_THAT(schema.at("$schema").get<std::string>(), testing::HasSubstr("json-schema.org"));
        for (const auto& [other_kind, key] : keys) {
            EXPECT_EQ(schema.at("properties").contains(key), key == expected_key) << kind << ": " << key;
        }
    }
}

TEST(SchemaCommand, OutputFileEqualsPrintedSchema) {
    const TemporaryDirectory directory;
    const CommandResult result = run_kineo({"schema", "effect", "-o", directory.path() / "new/effect.schema.json"});
    ASSERT_EQ(result.exit_status, 0) << result.stderr_text;
    EXPECT_EQ(result.stdout_text, "");
    EXPECT_EQ(directory.read("new/effect.schema.json"), run_kineo({"schema", "effect"}).stdout_text);
}

TEST(SchemaCommand, DistinguishesUsageErrorFromWriteError) {
    const TemporaryDirectory directory;
    EXPECT_EQ(run_kineo({"schema"}).exit_status, 2);
    EXPECT_EQ(run_kineo({"schema", "atlas"}).exit_status, 2);
    EXPECT_EQ(run_kineo({"schema", "scene", "-o", directory.path()}).exit_status, 1);
}

}  // namespace
}  // namespace kineo::test

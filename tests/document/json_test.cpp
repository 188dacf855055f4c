#include "document/json/json.h"

#include <gmock/gmock.h>

#include <array>

#include "kineo/core/limits.h"

namespace kineo::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class Function>
Error get_thrown_error(const Function& function) {
    const Result<void> result = catch_to_result([&] { function(); });
    return result ? Error{"no error"} : result.error();
}

std::string format_members(const std::vector<Json::Member>& members) {
    std::string text;
    for (const auto& [key, value] : members) text += fmt::format("{}={} ", key, value.to_text());
    return text;
}

TEST(Json, RecordsByteRangeOfEachValue) {
    const std::string text =
        "\xEF\xBB\xBF/* [ */ {\"a\\\"\" /* , */ : [1.50e1,-2 ,\"x\\\\\", null], // }\r\n\"b\":true}\n";
    const auto tree = parse_json(text);
    const auto get_text = [&](const Json& json) {
        return text.substr(json.get_range().key_begin, json.get_range().end - json.get_range().key_begin);
    };
    std::vector<std::string> element_texts;
    for (const Json& element : Json(*tree)["a\""].get_elements()) element_texts.push_back(get_text(element));
    EXPECT_THAT(element_texts, ElementsAre("1.50e1", "-2", "\"x\\\\\"", "null"));
    EXPECT_EQ(get_text(Json(*tree)["b"]), "\"b\":true");
    EXPECT_EQ(Json(*tree).get_range().begin, text.find('{'));
    EXPECT_EQ(Json(*tree).get_range().end, text.size() - 1);
    EXPECT_EQ(Json(*parse_json(" 12")).get_range().end, 3);
}

TEST(Json, KeepsFileOrderAndUsesLastDuplicate) {
    const auto tree = parse_json(R"({"b": 1, "a": 2, "b": 3})");
    EXPECT_EQ(format_members(Json(*tree).get_members()), "b=1 a=2 b=3 ");
    EXPECT_EQ(format_members(Json(*tree).get_sorted_members()), "a=2 b=3 ");
    EXPECT_EQ(Json(*tree)["b"].as_number(), 3);
}

TEST(Json, FindsMembersOfLargeObject) {
    constexpr int member_count = 1000;
    std::string text = R"({"7": -1)";
    for (int index = 0; index < member_count; ++index) text += fmt::format(R"(, "{0}": {0})", index);
    const auto tree = parse_json(text + "}");
    for (int index = 0; index < member_count; ++index) EXPECT_EQ(Json(*tree)[std::to_string(index)].as_number(), index);
    for (const char* absent_key : {"", "1000", "z"}) EXPECT_FALSE(Json(*tree)[absent_key]);
}

TEST(Json, StrictParserReportsPathOfDuplicateKey) {
    EXPECT_EQ(get_thrown_error([] { parse_strict_json(R"({"a": [0, [], {"k": 1, "\u006b": 2}]})"); }).message,
              R"(a[2]: duplicate key "k")");
}

TEST(Json, AccessorErrorsIncludePathAndValue) {
    const auto tree = parse_json(R"({"meshes": [{}, {"mode": -1.5}]})");
    const Json mesh = Json(*tree)["meshes"].at(1);
    EXPECT_EQ(get_thrown_error([&] { mesh["mode"].as_uint32(); }).message,
              "meshes[1].mode is -1.5; expected an integer from 0 to 4294967295");
    EXPECT_EQ(get_thrown_error([&] { mesh["name"].as_string(); }).message,
              "meshes[1].name is missing; expected a string");
}

TEST(Json, EnforcesDepthAndArrayLimits) {
    const auto make_nested_arrays = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    EXPECT_TRUE(Json(*parse_json(make_nested_arrays(limits::max_nesting_depth))));
    EXPECT_EQ(get_thrown_error([&] { parse_json(make_nested_arrays(limits::max_nesting_depth + 1)); }).code,
              ErrorCode::limit_exceeded);

    constexpr std::array array_limits{ArrayLimit{"nodes", 2, "nodes"}};
    EXPECT_TRUE(Json(*parse_json(R"({"nodes": [[1, 2, 3], 0], "a": {"nodes": [1, 2, 3]}})", array_limits)));
    EXPECT_THAT(get_thrown_error([&] { parse_json(R"({"nodes": [1, 2, 3]})", array_limits); }).message,
                HasSubstr("limit of 2 nodes"));
}

TEST(Json, RejectsEveryTruncation) {
    const std::string_view text = R"({"a": [1.5, "x\n", /* c */ true], "b": {"c": null}})";
    constexpr std::array<std::string_view, 1> keys{"b"};
    for (size_t size = 0; size < text.size(); ++size) {
        EXPECT_THAT(get_thrown_error([&] { parse_json(text.substr(0, size)); }).message, HasSubstr("invalid JSON"))
            << size;
        EXPECT_EQ(has_top_level_key(text.substr(0, size), keys), size > text.find(": {")) << size;
    }
}

TEST(Json, KeepsIntegersExactInText) {
    const std::string_view text = "[18446744073709551615,-9223372036854775807,1.0]";
    EXPECT_EQ(Json(*parse_json(text)).to_text(), text);
}

}  // namespace
}  // namespace kineo::formats

#include "kineo/document/json_document.h"

#include <gmock/gmock.h>

#include <cmath>

#include "kineo/formats/controller.h"
#include "kineo/formats/effect.h"
#include "support/unwrap.h"

namespace kineo::document {
namespace {

using test::unwrap;

JsonDocument parse_untyped(std::string text) {
    static const Schema any_schema;
    return unwrap(JsonDocument::parse(std::move(text), any_schema));
}

std::string apply_set(std::string text, std::string_view pointer, std::string_view value) {
    JsonDocument document = parse_untyped(std::move(text));
    unwrap(document.set(pointer, unwrap(Value::parse(value))));
    return document.to_text();
}

std::string apply_insert(std::string text, std::string_view pointer, const Value& value) {
    JsonDocument document = parse_untyped(std::move(text));
    unwrap(document.insert(pointer, value));
    return document.to_text();
}

std::string apply_remove(std::string text, std::string_view pointer) {
    JsonDocument document = parse_untyped(std::move(text));
    EXPECT_TRUE(document.remove(pointer));
    return document.to_text();
}

TEST(JsonDocument, SetChangesOnlyValuesThatDiffer) {
    EXPECT_EQ(apply_set("\xEF\xBB\xBF{\"z\": [1.50, /* y */ 2e0,3],\r\n\t\"a\": \"\\u0041\"} // end", "",
                        R"({"a": "A", "z": [1.5, 2, 4]})"),
              "\xEF\xBB\xBF{\"z\": [1.50, /* y */ 2e0,4],\r\n\t\"a\": \"\\u0041\"} // end");
}

TEST(JsonDocument, AddedKeyFollowsFileStyle) {
    EXPECT_EQ(apply_set(R"({"a":1})", "/b", R"({"c": [1, 2]})"), R"({"a":1,"b":{"c":[1,2]}})");
    EXPECT_EQ(apply_set(R"({ "a" : 1 })", "/b/c", "2"), R"({ "a" : 1, "b" : { "c" : 2 } })");
    EXPECT_EQ(apply_set("{\r\n\t\"a\": 1 // of a\r\n}", "/b", "[1, 2]"),
              "{\r\n\t\"a\": 1, // of a\r\n\t\"b\": [1, 2]\r\n}");
    EXPECT_EQ(apply_set("{\n    \"a\": {\n        \"b\": 1\n    },\n    \"c\": {}\n}", "/c/d", "[1, 2]"),
              "{\n    \"a\": {\n        \"b\": 1\n    },\n    \"c\": {\n        \"d\": [1, 2]\n    }\n}");
    EXPECT_EQ(apply_set("{\"a\": 1, \"b\": 2 // of b\n}", "/c", "3"), "{\"a\": 1, \"b\": 2, // of b\n\"c\": 3\n}");
}

TEST(JsonDocument, InsertKeepsCommentsWithTheirElements) {
    EXPECT_EQ(apply_insert("[1, 2]", "/0", 0), "[0, 1, 2]");
    EXPECT_EQ(apply_insert("[1, /* two */ 2]", "/1", 0), "[1, 0, /* two */ 2]");
    EXPECT_EQ(apply_insert("[\n  1, // one\n  // two\n  2\n]", "/1", 0), "[\n  1, // one\n  0,\n  // two\n  2\n]");
    EXPECT_EQ(apply_insert("{}", "/a/-", 0), R"({"a": [0]})");
    EXPECT_EQ(apply_insert(R"({"a": {"b": /* c */ 1.0}})", "/a/-", 0), R"({"a": [{"b": /* c */ 1.0}, 0]})");
}

TEST(JsonDocument, RemoveKeepsCommentsAndLeavesNoEmptyLine) {
    EXPECT_EQ(apply_remove("[1, 2, 3]", "/0"), "[2, 3]");
    EXPECT_EQ(apply_remove("[ 1, 2 ]", "/1"), "[ 1 ]");
    EXPECT_EQ(apply_remove("{\n  \"a\": 1\n}", "/a"), "{}");
    EXPECT_EQ(apply_remove("{\n  \"a\": 1, // of a\n  \"b\": 2\n}", "/b"), "{\n  \"a\": 1 // of a\n}");
    EXPECT_EQ(apply_remove("{\n  // first\n  \"a\": 1, \"b\": 2\n}", "/a"), "{\n  // first\n  \"b\": 2\n}");
}

TEST(JsonDocument, RemovingAddedValueRestoresItsParents) {
    JsonDocument document = parse_untyped(R"({"ground": true, "light": null, "hide": "hat"})");
    for (const char* pointer : {"/ground/height", "/light/sky/strength", "/camera/fov"}) {
        unwrap(document.set(pointer, 2));
        EXPECT_EQ(document.get(pointer), 2);
        EXPECT_TRUE(document.is_modified());
        unwrap(document.set(pointer, {}));
        EXPECT_EQ(document.to_text(), document.get_original_text()) << pointer;
    }
    unwrap(document.insert("/hide/0", "coat"));
    EXPECT_TRUE(document.remove("/hide/0"));
    EXPECT_FALSE(document.is_modified());
}

TEST(JsonDocument, EscapesPointerTokens) {
    EXPECT_EQ(apply_set("{\"a\": 0}", append_to_pointer("", "x/y~\""), "1"), R"({"a": 0, "x/y~\"": 1})");
}

TEST(JsonDocument, FailedEditChangesNothing) {
    JsonDocument document = parse_untyped(R"({"a": [1]})");
    for (const Result<void>& result : {document.set("a", 1), document.set("/a/1", 1), document.set("/a~2", 1),
                                       document.set("/b/c", std::nan("")), document.insert("/b/1", 1)}) {
        ASSERT_FALSE(result);
        EXPECT_EQ(result.error().code, ErrorCode::invalid_argument);
    }
    EXPECT_FALSE(document.remove("/a/1"));
    EXPECT_FALSE(document.is_modified());
}

TEST(JsonDocument, CopiesAreIndependent) {
    const JsonDocument original = parse_untyped("[1]");
    JsonDocument copy = original;
    unwrap(copy.set("/0", 0.1f));
    EXPECT_EQ(copy.to_text(), "[0.1]");
    EXPECT_EQ(original.to_text(), "[1]");
}

TEST(JsonDocument, ExpandsShorthandAndValidatesAgainstSchema) {
    JsonDocument document =
        unwrap(JsonDocument::parse(R"({"states": {"a": "run"}})", formats::get_controller_schema()));
    unwrap(document.set("/states/a/speed", "fast"));
    EXPECT_EQ(document.to_text(), R"({"states": {"a": {"clip": "run", "speed": "fast"}}})");
    EXPECT_EQ(document.validate().error().message, R"(states.a.speed is "fast"; expected a number)");
    EXPECT_TRUE(document.remove("/states/a/speed"));
    EXPECT_TRUE(document.validate());
    EXPECT_FALSE(document.is_modified());
}

TEST(JsonDocument, TransformsOnlyPaths) {
    JsonDocument document = unwrap(JsonDocument::parse(
        R"({"about": "a", "textures": {"a": "a", "b": {"file": "b", "filter": "point"}}, "colour": "a"})",
        formats::get_effect_schema()));
    document.transform_paths([](const std::string& path) { return "../" + path; });
    EXPECT_EQ(document.to_text(),
              R"({"about": "a", "textures": {"a": "../a", "b": {"file": "../b", "filter": "point"}}, "colour": "a"})");
}

TEST(JsonSchema, DescribesTypesRangesDefaultsAndRules) {
    const Value effect = unwrap(Value::parse(format_json_schema(formats::get_effect_schema())));
    const Value& roughness = effect["properties"]["roughness"];
    EXPECT_EQ(roughness["type"], "number");
    EXPECT_EQ(roughness["maximum"], 1);
    EXPECT_EQ(roughness["default"], EffectSurface().roughness);
    EXPECT_EQ(effect["properties"]["$schema"]["type"], "string");
    EXPECT_EQ(effect["additionalProperties"], false);

    const Value controller = unwrap(Value::parse(format_json_schema(formats::get_controller_schema())));
    EXPECT_EQ(controller["definitions"]["machine"]["required"], Value::make_array({"states"}));
    EXPECT_EQ(controller["definitions"]["transition"]["anyOf"].get_elements().back()["dependencies"],
              unwrap(Value::parse(R"({"duration_cycles": {"not": {"required": ["duration"]}}})")));
}

}  // namespace
}  // namespace kineo::document

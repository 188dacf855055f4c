#include <gmock/gmock.h>

#include <cmath>

#include "kineo/archive/write.h"
#include "kineo/document/json_document.h"
#include "kineo/formats/image.h"
#include "kineo/load/controller.h"
#include "kineo/load/effect.h"
#include "kineo/support/text.h"
#include "support/effects.h"

namespace kineo::formats {
namespace {

using spec::Blend;
using test::unwrap;
using testing::HasSubstr;

/// An archive stores every field, so equal bytes mean equal data.
std::string serialize_contents(const ArchiveContents& contents) {
    const AlignedBytes bytes = unwrap(write_archive(contents));
    return std::string(as_text(bytes));
}

void expect_round_trip(const spec::Controller& controller) {
    const std::string text = unwrap(write_controller(controller));
    EXPECT_TRUE(is_controller(std::as_bytes(std::span(text))));
    const spec::Controller copy = unwrap(read_controller(std::as_bytes(std::span(text)))).spec;
    EXPECT_TRUE(serialize_contents({.controller = &copy}) == serialize_contents({.controller = &controller})) << text;
}

/// Each texture's path is its name.
void expect_round_trip(const EffectGraph& graph) {
    TexturePaths paths;
    for (const EffectTexture& texture : graph.textures) {
        if (!texture.image.empty()) paths[texture.name] = texture.name;
    }
    const std::string text = unwrap(write_effect(graph, paths));
    EXPECT_TRUE(is_effect(std::as_bytes(std::span(text))));
    const EffectGraph copy = unwrap(read_effect(std::as_bytes(std::span(text)), [&](std::string_view path) {
        return write_png(std::ranges::find(graph.textures, path, &EffectTexture::name)->image);
    }));
    EXPECT_TRUE(serialize_contents({.effect = &copy}) == serialize_contents({.effect = &graph})) << text;
}

spec::Controller make_minimal_controller() {
    return {.layers = {{"base", {.states = {{"idle", {"rest"}}}, .initial = "idle"}}}};
}

TEST(WriteController, OmitsDefaultsAndUsesShorthands) {
    spec::Controller controller = make_minimal_controller();
    controller.parameters = {{"speed", spec::Type::number, 0.5}, {"jump", spec::Type::trigger}};
    controller.layers[0].machine.any_state = {{"idle", {{"speed", spec::Test::less, 0.1}}, 0.2}};
    EXPECT_EQ(unwrap(write_controller(controller)), R"({
  "parameters": {"speed": 0.5, "jump": "trigger"},
  "states": {"idle": "rest"},
  "any_state": {"to": "idle", "when": "speed < 0.1", "duration": 0.2}
}
)");
}

TEST(WriteController, PreservesInclusiveComparisons) {
    const std::string text = R"({"parameters": {"x": 0}, "states": {"a": {"transitions": {"to": "a",
                                 "when": ["x <= 0.1", "x >= 2.7"]}}}})";
    const ControllerFile file = unwrap(read_controller(std::as_bytes(std::span(text))));
    EXPECT_THAT(unwrap(write_controller(file.spec)), testing::AllOf(HasSubstr("x <= 0.1"), HasSubstr("x >= 2.7")));
}

TEST(ControllerSchema, ExpandsStateShorthandAndChecksRanges) {
    auto file = unwrap(document::JsonDocument::parse(R"({"states": {"a": "wave"}})", get_controller_schema()));
    unwrap(file.set("/states/a/speed", 2));
    EXPECT_EQ(file.get("/states/a/clip").as_string(), "wave");
    unwrap(file.set("/states/a/transitions/to", "a"));
    EXPECT_TRUE(file.validate());
    unwrap(file.set("/states/a/transitions/duration", -1));
    EXPECT_THAT(file.validate().error().message, HasSubstr("duration is -1; expected 0 to"));
}

TEST(JsonDocumentErrors, NameATrailingComma) {
    const auto get_message = [](const char* text) { return document::Value::parse(text).error().message; };
    EXPECT_THAT(get_message("[1, /* last */ ]"), HasSubstr("trailing comma"));
    EXPECT_THAT(get_message(R"({"a": {"b": []},})"), HasSubstr("trailing comma"));
    EXPECT_THAT(get_message("[1, x]"), testing::Not(HasSubstr("trailing comma")));
}

TEST(WriteController, RoundTripsEveryField) {
    const spec::Motion direct_tree{
        .position = {1, 0.1f}, .blend = Blend::direct, .normalise = true, .children = {{.clip = "a", .weight = "x"}}};
    const spec::Motion planar_tree{.speed = 2,
                                   .cycle_offset = 0.25,
                                   .blend = Blend::simple_directional,
                                   .x = "x",
                                   .y = "n",
                                   .children = {{.clip = "b", .position = {0, 1}, .speed = -1}, direct_tree}};
    const spec::Motion linear_tree{
        .blend = Blend::linear, .x = "x", .children = {{.clip = "a", .position = {0.3f, 0}}}};
    const spec::Transition transition{
        "Air",
        {{"a && b>\"", spec::Test::is_false}, {"n", spec::Test::not_equal, 2}, {"x", spec::Test::greater, 1.0 / 3}},
        0.5,
        true,
        0.75,
        0.1,
        spec::Interruption::destination,
        false,
        true};
    const spec::Machine air{.name = "Air", .states = {{"up", {""}, {{.exit_time = 1}}}}, .exits = {{"move"}}};
    const spec::Machine machine{
        .states = {{"move", planar_tree, {transition}, 3, 0.5, "x", "", Wrap::ping_pong, linear_tree},
                   {.name = "aim", .motion = linear_tree, .time_parameter = "x"}},
        .machines = {air},
        .entries = {{"aim", {{"on"}}}},
        .initial = "aim",
        .any_state = {transition}};
    expect_round_trip(spec::Controller{
        .parameters = {{"x", spec::Type::number, 0.1},
                       {"n", spec::Type::integer, 3},
                       {"on", spec::Type::boolean, 1},
                       {"a && b>\"", spec::Type::boolean}},
        .layers = {{"body", machine}, {"arms", machine, 0.5, "x", true, {"Spine", "Tail"}, {"Head"}, true}},
        .clips = {
            {"a", 2, Wrap::once, {{"step", 0.5}, {"hit", 1}, {"step", 1.5}}, {{"glow", {{0, 0.1f}, {2, 3}}}}, "b", 0.5},
            {.name = "b", .duration = 1, .events = {{"step", 0.25}, {"step", 0.5}}}}});
}

TEST(WriteController, RejectsSpecThatCannotBeReadBack) {
    const auto expect_error = [](const auto& modify_machine, const char* message) {
        spec::Controller controller = make_minimal_controller();
        modify_machine(controller.layers[0].machine);
        const Result<std::string> text = write_controller(controller);
        ASSERT_FALSE(text) << message;
        EXPECT_EQ(text.error().code, ErrorCode::invalid_argument);
        EXPECT_THAT(text.error().message, HasSubstr(message));
    };
    expect_error([](spec::Machine& machine) { machine.states.push_back({"idle"}); }, R"(duplicate key "idle")");
    expect_error([](spec::Machine& machine) { machine.states[0].speed = std::nan(""); }, "/states/idle/speed is nan");
    expect_error([](spec::Machine& machine) { machine.states.clear(); }, "at least one state");
    expect_error([](spec::Machine& machine) { machine.any_state = {{"idle"}}; }, "no exit_time");
}

TEST(WriteEffect, RoundTripsEveryField) {
    expect_round_trip(EffectGraph{.parameters = {{"gain", {0.1f}}, {"tint", {1, 0.5f, 0.25f}}},
                                  .textures = {{"blank"},
                                               {"sheet",
                                                test::make_numbered_sheet(2, 1, 2),
                                                {AddressMode::clamp, AddressMode::mirror, Filter::point},
                                                false}},
                                  .nodes = {{"bare", "value", {{"", {0.1, 0.2}}}},
                                            {"mixed", "add", {{"", "uv"}, {"b", 1.0 / 3}}},
                                            {"named", "add", {{"a", "gain"}, {"b", "bare"}}},
                                            {"vector", "sin", {{"", {1, 2, 3}}}}},
                                  .alpha = "gain",
                                  .alpha_cutoff = 0.25,
                                  .position = "vector",
                                  .surface = {AlphaMode::opaque, true, 0.3f, 1}});
    expect_round_trip(EffectGraph{.surface = {AlphaMode::blend}});
}

TEST(WriteEffect, RequiresPathForEachImage) {
    const Result<std::string> text = write_effect({.textures = {{"sheet", Image(1, 1)}}});
    ASSERT_FALSE(text);
    EXPECT_EQ(text.error().code, ErrorCode::invalid_argument);
    EXPECT_THAT(text.error().message, HasSubstr(R"("sheet")"));
}

TEST(ExampleFiles, ControllersAndEffectsRoundTrip) {
    size_t controller_count = 0;
    size_t effect_count = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(std::filesystem::path(KINEO_SCENES).parent_path())) {
        if (entry.path().extension() != ".json") continue;
        SCOPED_TRACE(entry.path().string());
        const std::vector<std::byte> bytes = unwrap(read_file(entry.path()));
        const document::Schema& schema = is_controller(bytes) ? get_controller_schema() : get_effect_schema();
        if (is_controller(bytes)) {
            expect_round_trip(unwrap(load_controller(entry.path())).spec);
            ++controller_count;
        } else if (is_effect(bytes)) {
            expect_round_trip(unwrap(load_effect_graph(entry.path())));
            ++effect_count;
        } else {
            continue;
        }
        auto document = unwrap(document::JsonDocument::parse(std::string(as_text(bytes)), schema));
        EXPECT_EQ(document.to_text(), as_text(bytes));
        unwrap(document.set("/$schema", "schema.json"));
        EXPECT_TRUE(document.validate());
    }
    EXPECT_GT(controller_count, 0);
    EXPECT_GT(effect_count, 0);
}

}  // namespace
}  // namespace kineo::formats

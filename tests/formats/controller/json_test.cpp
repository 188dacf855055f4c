#include "formats/controller/playback_helpers.h"
#include "kineo/load/asset_kind.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using spec::Blend;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

Result<ControllerFile> read_controller_text(std::string_view text, const ClipBinding& binding = {}) {
    return load_controller(std::as_bytes(std::span(text)), {binding});
}

TEST(ControllerJson, DefaultsToFirstStateAndStateNameAsClip) {
    const ControllerFile file = unwrap(read_controller_text(R"({"states": {
        "zoom": {"transitions": "air"},
        "air": {"states": {"up": {"clip": "jump", "transitions": {"exit": true}}, "down": ""}, "transitions": "rest"},
        "rest": "sit"}})"));
    EXPECT_EQ(file.spec.layers.at(0).machine.states.at(0).motion.clip, "zoom");
    Animator animator = make_animator(file);
    EXPECT_EQ(advance_and_get_state(animator, 0.5), "zoom");
    EXPECT_EQ(advance_and_get_state(animator, 1), "air/up");
    EXPECT_EQ(advance_and_get_state(animator, 1), "rest");
}

TEST(ControllerJson, SkipsComments) {
    const ControllerFile file =
        unwrap(read_controller_text("\xEF\xBB\xBF// A lone \" and {\r\n"
                                    R"({"states": {
        "zoom": "a//b", /* "zoom": "twice", */
        "air": "/*c*/"  // The last
    }})"));
    const std::vector<spec::State>& states = file.spec.layers.at(0).machine.states;
    ASSERT_EQ(states.size(), 2);
    EXPECT_EQ(states[0].motion.clip, "a//b");
    EXPECT_EQ(states[1].motion.clip, "/*c*/");
}

TEST(ControllerJson, EscapesControlCharactersInErrors) {
    EXPECT_THAT(read_controller_text(R"({"sta\u0000tes\u001b": {}})").error().message,
                HasSubstr(R"(unknown key "sta\x00tes\x1b"; )"));
}

TEST(ControllerJson, ReadsEverySpecField) {
    const spec::Controller spec = unwrap(read_controller_text(R"({
      "parameters": {"y": 0.5, "x": true, "n": {"type": "int", "initial": 3}, "go": "trigger"},
      "states": {"a": {"blend": ["y", "n"], "kind": "simple_directional", "speed": 2, "cycle_offset": 0.25,
                       "speed_parameter": "y", "time_parameter": "n", "wrap": "ping_pong",
                       "children": [{"at": [0, 1], "clip": "up", "speed": -1, "cycle_offset": 0.5},
                                    {"at": [1, 0], "kind": "direct", "normalise": true, "children": {"smile": "y"}}]}},
      "any_state": {"to": "a", "when": ["go && !x", "n != 2"], "duration_cycles": 0.5, "exit_time": 0.75, "offset": 0.1,
                    "interruption": "destination", "ordered": false, "to_self": true},
      "layers": {"top": {"states": {"b": "up"}, "weight": 0.5, "weight_parameter": "y", "additive": true,
                         "mask": "Spine", "except": ["Head"]},
                 "arm": {"states": {"b": "", "c": ""}, "initial": "c", "entries": {"to": "b", "when": "x"},
                         "animated_only": true}},
      "clips": {"up": {"duration": 2, "wrap": "once", "events": {"step": [0.5, 1.5]}, "curves": {"glow": [[0, 1], [2, 3]]},
                       "reference": "smile", "reference_time": 0.5}}})"))
                                      .spec;
    EXPECT_TRUE(Controller::create(spec));
    EXPECT_THAT(spec.parameters,
                ElementsAre(FieldsAre("y", spec::Type::number, 0.5), FieldsAre("x", spec::Type::boolean, 1),
                            FieldsAre("n", spec::Type::integer, 3), FieldsAre("go", spec::Type::trigger, 0)));
    const auto wildcard = testing::_;
    const spec::State& state = spec.layers.at(0).machine.states.at(0);
    EXPECT_THAT(state, FieldsAre("a", wildcard, wildcard, 2, 0.25, "y", "n", Wrap::ping_pong, wildcard));
    const auto smile = FieldsAre("smile", wildcard, "y", 1, 0, Blend::none, "", "", false, wildcard);
    EXPECT_THAT(
        state.motion,
        FieldsAre("", wildcard, "", 1, 0, Blend::simple_directional, "y", "n", false,
                  ElementsAre(FieldsAre("up", Vec2(0, 1), "", -1, 0.5, Blend::none, "", "", false, wildcard),
                              FieldsAre("", Vec2(1, 0), "", 1, 0, Blend::direct, "", "", true, ElementsAre(smile)))));
    const auto conditions =
        ElementsAre(FieldsAre("go", spec::Test::is_true, 0), FieldsAre("x", spec::Test::is_false, 0),
                    FieldsAre("n", spec::Test::not_equal, 2));
    EXPECT_THAT(spec.layers[0].machine.any_state.at(0),
                FieldsAre("a", conditions, 0.5, true, 0.75, 0.1, spec::Interruption::destination, false, true));
    EXPECT_THAT(spec.layers.at(1),
                FieldsAre("top", wildcard, 0.5, "y", true, ElementsAre("Spine"), ElementsAre("Head"), false));
    EXPECT_EQ(spec.layers.at(2).machine.initial, "c");
    EXPECT_EQ(spec.layers[2].machine.entries.at(0).to, "b");
    EXPECT_THAT(spec.clips.at(0),
                FieldsAre("up", 2, Wrap::once, ElementsAre(Event{"step", 0.5}, Event{"step", 1.5}),
                          ElementsAre(FieldsAre("glow", ElementsAre(FieldsAre(0, 1), FieldsAre(2, 3)))), "smile", 0.5));
    EXPECT_TRUE(spec.layers[2].animated_only);
}

TEST(ControllerJson, EvaluatesComparisonOperators) {
    const auto is_transition_taken = [](const std::string& condition, std::string_view name, double value) {
        Animator animator = make_animator(unwrap(read_controller_text(
            R"({"parameters": {"top speed": 0, "n": "int", "on": false}, "states": {"a": {"transitions": {"to": "b", "when": ")" +
            condition + R"("}}, "b": ""}})")));
        return advance_and_get_state(animator, 0.1, {{name, value}}) == "b";
    };
    EXPECT_FALSE(is_transition_taken("top speed > 0.1", "top speed", 0.1));
    EXPECT_TRUE(is_transition_taken("top speed>=0.1", "top speed", 0.1));
    EXPECT_FALSE(is_transition_taken("top speed >= 0.1", "top speed", 0.0999999));
    EXPECT_TRUE(is_transition_taken("top speed <= 0", "top speed", 0));
    EXPECT_FALSE(is_transition_taken("top speed < 0", "top speed", 0));
    EXPECT_TRUE(is_transition_taken("n >= 2 && n <= 2 && n == 2", "n", 2));
    EXPECT_FALSE(is_transition_taken("n >= 1.5", "n", 1));
    EXPECT_TRUE(is_transition_taken("on == false", "on", 0));
    EXPECT_FALSE(is_transition_taken("on != true", "on", 1));
}

TEST(ControllerJson, MatchesTargetClipsByNormalizedName) {
    const ClipBinding binding{ControllerTarget{{{"Armature|Fast_Run"}, {"a|hit"}, {"b|hit"}, {"Stroll"}}},
                              {{"walk", "stroll"}}};
    const auto states = unwrap(read_controller_text(R"({"states": {"fast run": {}, "walk": {}, "hit": {}}})", binding))
                            .spec.layers[0]
                            .machine.states;
    EXPECT_EQ(states.at(0).motion.clip, "Armature|Fast_Run");
    EXPECT_EQ(states.at(1).motion.clip, "Stroll");
    EXPECT_EQ(states.at(2).motion.clip, "hit");
}

TEST(ControllerJson, ErrorsIncludePathAndCause) {
    const auto wrap_in_state = [](const std::string& state) { return R"({"states": {"a": )" + state + "}}"; };
    const std::vector<std::pair<std::string, std::string>> cases{
        {wrap_in_state(R"({"transitons": []})"), R"(states.a: unknown key "transitons"; did you mean "transitions"?)"},
        {wrap_in_state(R"({"transitions": [{"to": "a", "when": "x > fast"}]})"),
         R"(states.a.transitions[0].when: operand is "fast"; expected a number)"},
        {wrap_in_state(R"({"transitions": {"to": "a", "when": "x = 1"}})"), R"(operator is "="; expected <)"},
        {wrap_in_state(R"({"transitions": {"to": "a", "when": "x || y"}})"), "write two transitions"},
        {wrap_in_state(R"({"transitions": {"when": "x"}})"), R"(either "to" or "exit")"},
        {wrap_in_state(R"({"blend": ["x", "y"], "children": {"b": [1]}})"),
         "states.a.children.b is an array of 1 element; expected 2 elements"},
        {wrap_in_state(R"({"blend": "x", "kind": "direct"})"),
         "states.a.blend is \"x\"; expected 1 parameter for a linear tree"},
        {wrap_in_state(R"({"transitions": [{"to": "a"}]}, "a": 1)"), R"(states: duplicate key "a")"},
        {R"({"states": []})", "states is an array of 0 elements; expected an object"},
        {"{}", "states is missing; expected at least one state"},
        {"{\"states\": {\n", "line 2"},
        {"", "empty"}};
    for (const auto& [text, message] : cases) {
        const Result<ControllerFile> file = read_controller_text(text);
        ASSERT_FALSE(file) << text;
        EXPECT_THAT(file.error().message, HasSubstr(message));
    }
}

TEST(ControllerJson, DetectsFileWithByteOrderMarkAndCrlf) {
    const TemporaryDirectory directory;
    const auto path = directory.write("hero.txt", "\xEF\xBB\xBF{\r\n\"states\": {\"跑\": {}, \"a\": {}}}\r\n");
    EXPECT_EQ(detect_asset_kind(path).value(), AssetKind::controller);
    EXPECT_EQ(make_animator(unwrap(load_controller(path))).status().state, "跑");
}

}  // namespace
}  // namespace kineo::test

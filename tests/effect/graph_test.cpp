#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kineo/core/limits.h"
#include "kineo/formats/image.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/effect.h"
#include "support/allocations.h"
#include "support/effects.h"
#include "support/near.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

std::string get_compile_error(std::string_view json) {
    const Result<Effect> effect = try_compile_effect(json);
    return effect ? "no error" : effect.error().message;
}

TEST(EffectGraph, EvaluatesArithmeticNodes) {
    const std::vector<std::pair<std::string_view, Vec3>> cases{
        {R"({"add": ["position", 1, [0, 0, 1]]})", {4, -3, 2.25}},
        {R"({"subtract": [1, "position"]})", {-2, 5, 0.75}},
        {R"({"multiply": ["position", "position.zzx"]})", {0.75, -1, 0.75}},
        {R"({"divide": [6, "position"]})", {2, -1.5, 24}},
        {R"({"modulo": ["position", 3]})", {0, 2, 0.25}},
        {R"({"power": ["position", [2, 3, 0.5]]})", {9, -64, 0.5}},
        {R"({"min": ["position", 1]})", {1, -4, 0.25}},
        {R"({"max": ["position", 1]})", {3, 1, 1}},
        {R"({"step": [0.25, "position"]})", {1, 0, 1}},
        {R"({"negate": "position"})", {-3, 4, -0.25}},
        {R"({"abs": "position"})", {3, 4, 0.25}},
        {R"({"floor": "position"})", {3, -4, 0}},
        {R"({"fract": "position"})", {0, 0, 0.25}},
        {R"({"sqrt": "position"})", {std::sqrt(3), 0, 0.5}},
        {R"({"cos": "position.x"})", Vec3(std::cos(3.0f))},
        {R"({"mix": [1, 3, "position"]})", {7, -7, 1.5}},
        {R"({"clamp": "position"})", {1, 0, 0.25}},
        {R"({"smoothstep": [0, 1, "position"]})", {1, 0, 0.15625}},
        {R"({"length": "position.xy"})", Vec3(5)},
        {R"({"normalize": [[3, 0, 4]]})", {0.6, 0, 0.8}},
        {R"({"cross": ["normal", "position"]})", {0.25, 0, -3}},
        {R"({"tiling_and_offset": {"uv": "position", "tiling": 2, "offset": 1}})", {7, -7, 1.5}},
        {"[1, 2, 3]", {1, 2, 3}}};
    for (const auto& [node, expected] : cases) {
        EffectState state(compile_test_effect(fmt::format(R"({{"nodes": {{"n": {}}}, "colour": "n"}})", node)));
        EXPECT_TRUE(is_near(Vec3(state.colour({.position = {3, -4, 0.25}})), expected)) << node;
    }
}

TEST(EffectGraph, WrapsTimeForPeriodicNodes) {
    const Effect effect = compile_test_effect(R"({"colour": "all", "nodes": {
        "x": {"subtract": ["position.x", "time"]}, "fast": {"multiply": [3, "x"]}, "whole": {"floor": "fast"},
        "a": {"cos": "fast"}, "b": {"fract": "fast"}, "c": {"modulo": ["whole", 5]}, "all": {"combine": ["a", "b", "c"]}}})");
    const double seconds = thirty_days_seconds + 0.123;
    const double scaled_position = 3 * (0.5 - seconds);
    EffectState state = make_effect_state(effect, seconds);
    EXPECT_TRUE(is_near(Vec3(state.colour({.position = {0.5, 0, 0}})),
                        {std::cos(scaled_position), scaled_position - std::floor(scaled_position),
                         std::floor(scaled_position) - 5 * std::floor(scaled_position / 5)}));
    for (const Vec4 uniform : state.uniforms()) EXPECT_LT(glm::length(uniform), 14);
    EXPECT_TRUE(effect.is_animated());
}

/// Moves a level plane with most kinds of node, by its position, its UV and its normal.
Effect make_displacement_effect() {
    return compile_test_effect(R"({"position": "moved", "nodes": {
        "away": {"add": ["position", [2, 1, 3]]}, "out": {"normalize": "away"}, "angle": {"add": ["out.zxy", "time"]},
        "sway": {"sin": "angle"}, "bent": {"power": ["away.x", "uv.y"]}, "soft": {"smoothstep": [-1, 2, "uv.x"]},
        "ratio": {"divide": ["bent", "away.z"]}, "rest": {"modulo": ["ratio", 5]}, "size": {"abs": "sway.x"},
        "ripple": {"wave": {"amplitude": "soft", "wavelength": 5, "position": "out.xz"}},
        "lift": {"multiply": ["normal", "rest", "size"]}, "moved": {"add": ["position", "sway", "lift", "ripple"]}}})");
}

EffectPoint make_plane_point(float u, float v) {
    return {.position = {2 * u - 1, 0, v}, .uv = {u, v}, .position_per_u = {2, 0, 0}, .position_per_v = {0, 0, 1}};
}

TEST(EffectGraph, NormalMatchesFiniteDifference) {
    EffectState state = make_effect_state(make_displacement_effect(), thirty_days_seconds);
    const auto get_position = [&](float u, float v) { return state.vertex(make_plane_point(u, v)).position; };
    constexpr float step = 0.01f;
    for (const float u : {0.1f, 0.5f, 0.8f}) {
        for (const float v : {0.2f, 0.9f}) {
            const Vec3 area = glm::cross(get_position(u, v + step) - get_position(u, v - step),
                                         get_position(u + step, v) - get_position(u - step, v));
            EXPECT_TRUE(is_near(state.vertex(make_plane_point(u, v)).normal, glm::normalize(area), 1e-3));
        }
    }
}

TEST(EffectGraph, ComputesHeightMapNormal) {
    const Effect effect = compile_test_effect(R"({"textures": {"h": {"data": true}}, "position": "moved", "nodes": {
        "h": {"sample": "h"}, "moved": {"combine": ["position.x", "h.r", "position.z"]}}})",
                                              make_numbered_sheet(4, 1, 4));
    // Between two cells, red rises by 10 levels over one texel, which is an eighth of a metre.
    EXPECT_TRUE(is_near(EffectState(effect).vertex(make_plane_point(0.5, 0.5)).normal,
                        glm::normalize(Vec3(-80.0 / 255, 1, 0))));
}

TEST(EffectGraph, BoundsContainEveryVertex) {
    const Bounds rest{{-1, 0, 0}, {1, 0, 1}};
    EffectState state(make_displacement_effect());
    const Bounds all_time_bounds = state.lasting_bounds(rest);
    EXPECT_LT(all_time_bounds.size(), 30);
    for (const double seconds : {0.0, 1.7, 4.0, thirty_days_seconds}) {
        state.update({.seconds = seconds});
        for (const Bounds& box : {state.bounds(rest), all_time_bounds}) {
            for (int index = 0; index < 121; ++index) {
                const std::div_t grid_position = std::div(index, 11);
                const Vec2 uv = Vec2(grid_position.quot, grid_position.rem) / 10.0f;
                const Vec3 position = state.vertex(make_plane_point(uv.x, uv.y)).position;
                ASSERT_EQ(glm::clamp(position, box.min, box.max), position);
            }
        }
    }
    EffectState unbounded_state = make_effect_state(
        compile_test_effect(R"({"nodes": {"n": {"add": ["position", "time"]}}, "position": "n"})"), 5);
    EXPECT_NEAR(unbounded_state.bounds(rest).max.x, 6, 1e-3);
    EXPECT_TRUE(std::isinf(unbounded_state.lasting_bounds(rest).max.x));
}

TEST(EffectGraph, UpdatesParametersWithoutAllocating) {
    const Effect effect = compile_test_effect(R"({"parameters": {"cutoff": 0.5, "tint": [1, 0.5, 0]}, "colour": "tint",
                                        "alpha": "uv.x", "alpha_cutoff": "cutoff"})");
    EXPECT_EQ(effect.get_surface().alpha_mode, AlphaMode::test);
    EXPECT_FALSE(effect.is_animated());
    EXPECT_THAT(effect.parameter("tnt").error().message, HasSubstr("did you mean \"tint\""));
    std::vector<float> values(effect.defaults().begin(), effect.defaults().end());
    values[effect.parameter("tint")->first + 2] = 0.25;
    values[effect.parameter("cutoff")->first] = 0.75;

    EffectState state(effect);
    EffectState displacement_state(make_displacement_effect());
    EXPECT_TRUE(state.passes_alpha_test({.uv = {0.5, 0}}));
    const size_t allocations_before = get_allocation_count();
    state.update({}, values);
    const Vec4 colour = state.colour({.uv = {0.5, 0}});
    displacement_state.update({.seconds = 1});
    displacement_state.bounds({displacement_state.vertex({}).position, Vec3(9)});
    EXPECT_EQ(get_allocation_count(), allocations_before);
    EXPECT_EQ(colour, Vec4(1, 0.5, 0.25, 0.5));
    EXPECT_FALSE(state.passes_alpha_test({.uv = {0.5, 0}}));
}

EffectGraph make_chain_graph(int length, const std::string& type) {
    EffectGraph graph{.colour = "0"};
    for (int index = 0; index < length; ++index) {
        graph.nodes.push_back(
            {std::to_string(index), type, {{"", index + 1 < length ? std::to_string(index + 1) : "uv.x"}}});
    }
    return graph;
}

TEST(EffectGraph, CompilesLongChainsUpToItsLimits) {
    EXPECT_EQ(EffectState(*Effect::create(make_chain_graph(60'000, "value"))).colour({.uv = {0.25, 0}}).r, 0.25);
    EXPECT_EQ(EffectState(*Effect::create(make_chain_graph(10'001, "negate"))).colour({.uv = {0.25, 0}}).r, -0.25);
    const Error error = Effect::create(make_chain_graph(60'000, "sin")).error();
    EXPECT_THAT(error.message, HasSubstr("more than the limit"));
    EXPECT_EQ(error.code, ErrorCode::limit_exceeded);
    EXPECT_THAT(Effect::create(make_chain_graph(limits::max_node_count + 1, "value")).error().message,
                HasSubstr("more than the limit"));
}

TEST(EffectGraph, ErrorNamesLocationAndCause) {
    const std::vector<std::pair<std::string_view, std::string_view>> nodes{
        {R"("a": {"sin": "b"}, "b": {"sin": "a"})",
         R"(node "b": the node depends on itself: input "a" closes a cycle)"},
        {R"("a": "a.x")", R"(node "a": the node depends on itself)"},
        {R"("a": {"add": ["uv", "position"]})",
         R"(node "a": input "b": the value has 3 numbers; expected 1, or 2 like the other inputs)"},
        {R"("a": {"scroll": {"speed": 1}})", R"(node "a": input "speed": the value has 1 number; expected 2)"},
        {R"("a": {"multipy": [1, 2]})", R"(node "a": there is no node type "multipy"; did you mean "multiply"?)"},
        {R"("a": {"wave": {"sped": 1}})", R"(there is no input "sped"; did you mean "speed"?)"},
        {R"("a": 1, "a": 2)", R"(nodes: duplicate key "a")"},
        {R"("a": "postion.x")", R"(did you mean "position"?)"},
        {R"("a": "uv.z")", R"("uv" has 2 numbers, so no .z)"},
        {R"("a": "uv.q")", "is not 1 to 4 letters"},
        {R"("a": {"sin": [1, 2]})", "there are 2 inputs; expected at most 1 for type sin"},
        {R"("a": {"add": 1})", R"(input "b": the input is missing)"},
        {R"("a": {"combine": ["position", "uv"]})", "the inputs total 5 numbers"},
        {R"("a": [])", "a constant has 0 numbers; expected 1 to 4"},
        {R"("a": 1e300)", "nodes.a is 1e+300; expected -1000000000000000 to"},
        {R"("a": {"sin": {"x": {"cos": 1}}})", "nodes.a.sin.x is an object with 1 key; expected a string, a number"},
        {R"("a": {"sin": 1, "cos": 1})", "nodes.a is an object with 2 keys; expected 1 key"},
        {R"("time": 1)", R"(node "time": a node, parameter or built-in value has that name already)"},
        {R"("a": {"sample": "main"})", R"(there is no texture "main")"},
        {R"("a": {"wave": {"speed": "uv.x"}})", "the value may depend on time and parameters, but not"},
        {R"("a": {"flipbook": [4, 2, 9]})", R"(node "a": 9 frames from frame 0 do not fit a grid of 4x2)"},
        {R"("a": {"flipbook": [4.5, 2]})", "is 4.5; expected an integer"}};
    for (const auto& [json, message] : nodes) {
        EXPECT_THAT(get_compile_error(fmt::format(R"({{"nodes": {{{}}}}})", json)), HasSubstr(message));
    }
    EXPECT_THAT(get_compile_error(R"({"color": 1})"), HasSubstr("did you mean \"colour\"?"));
    EXPECT_THAT(get_compile_error(R"({"position": "uv"})"),
                HasSubstr(R"(output "position": "uv" has 2 numbers; expected 3 numbers)"));
    EXPECT_THAT(get_compile_error(R"({"textures": {"t": {"filter": "pint"}}})"), HasSubstr("did you mean \"point\"?"));
    EXPECT_THAT(get_compile_error(R"({"parameters": {"p": [1, 2, 3, 4, 5]}})"),
                HasSubstr("parameters.p is an array of 5"));
}

TEST(LoadEffect, ResolvesTexturesRelativeToGraphFile) {
    const TemporaryDirectory directory;
    const Image sheet = make_numbered_sheet(2, 1, 2);
    directory.write("Sheet.png", *formats::write_png(sheet));
    const auto path =
        directory.write("水.json", "\xEF\xBB\xBF{\"textures\": {\"t\": \".\\\\sheet.png\"},\r\n\"colour\": 1}");
    EXPECT_EQ(detect_asset_kind(path), AssetKind::effect);
    EXPECT_EQ(load_effect(path).value().get_textures()[0].image, sheet);

    const auto invalid_path = directory.write("broken.json", R"({"textures": {"t": "gone.png"}})");
    EXPECT_THAT(load_effect(invalid_path).error().message,
                testing::ContainsRegex("broken.json: textures.t: .*gone.png"));
}

}  // namespace
}  // namespace kineo::test

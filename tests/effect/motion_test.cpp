#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "kineo/effect/scroll.h"
#include "kineo/effect/wave.h"
#include "kineo/flipbook/grid.h"
#include "kineo/load/effect.h"
#include "support/effects.h"
#include "support/near.h"

namespace kineo::test {
namespace {

using std::numbers::pi;

/// Shows the UV of a flipbook node with these inputs as its colour.
Effect make_flipbook_uv_effect(std::string_view inputs) {
    return compile_test_effect(fmt::format(
        R"({{"nodes": {{"cell": {{"flipbook": {{{}}}}}, "shown": {{"combine": ["cell", 0]}}}}, "colour": "shown"}})",
        inputs));
}

Vec3 evaluate_color(const Effect& effect, double seconds, Vec2 uv = Vec2(0.5f)) {
    return make_effect_state(effect, seconds).colour({.uv = uv});
}

uint32_t get_displayed_cell(const Effect& effect, double seconds, uint32_t columns, uint32_t rows) {
    const glm::uvec2 grid_position(Vec2(evaluate_color(effect, seconds)) * Vec2(columns, rows));
    return grid_position.y * columns + grid_position.x;
}

/// Red rises by one level a texel.
Image make_ramp_image() {
    Image image(256, 1);
    for (uint32_t x = 0; x < image.width; ++x) image.at(x, 0) = {static_cast<uint8_t>(x), 0, 0, 255};
    return image;
}

TEST(EffectTime, MatchesUnityTimeVectors) {
    const EffectTime time{.seconds = thirty_days_seconds + 0.01, .step = 0.02, .smooth_step = 0.025};
    const double t = time.seconds;
    EXPECT_EQ(time.get_time_vector(), glm::dvec4(t / 20, t, 2 * t, 3 * t));
    EXPECT_EQ(time.compute_sin_time(), Vec4(std::sin(t / 8), std::sin(t / 4), std::sin(t / 2), std::sin(t)));
    EXPECT_EQ(time.compute_cos_time(), Vec4(std::cos(t / 8), std::cos(t / 4), std::cos(t / 2), std::cos(t)));
    EXPECT_EQ(time.compute_delta_time(), Vec4(0.02, 50, 0.025, 40));

    EffectState state(
        compile_test_effect(R"({"nodes": {"all": {"combine": ["times.x", "sin_time.y", "cos_time.z", "delta_time.w"]}},
                                    "colour": "all"})"));
    state.update(time);
    EXPECT_EQ(state.colour({}), Vec4(t / 20, std::sin(t / 4), std::cos(t / 2), 40));
}

TEST(EffectTime, FollowsScaleAndPause) {
    Clock clock;
    clock.time_scale = 2;
    EffectTime time;
    for (const double step : {0.01, 0.06}) {
        clock.advance(step);
        time.follow(clock);
    }
    EXPECT_NEAR(time.smooth_step, 0.02 + (0.12 - 0.02) / 5, 1e-12);
    clock.paused = true;
    clock.advance(1);
    time.follow(clock);
    EXPECT_DOUBLE_EQ(time.seconds, 0.14);
    EXPECT_EQ(time.compute_delta_time(), Vec4(0, 0, 0.04, 25));
}

TEST(FlipbookNode, MatchesUnityReferenceAndInvertsAxes) {
    // Unity's (0.375, 0.25) counts v from the bottom.
    EXPECT_TRUE(is_near(evaluate_color(make_flipbook_uv_effect(R"("columns": 4, "rows": 2, "tile": 5.7)"), 0),
                        {0.375, 1 - 0.25, 0}));
    const Effect inverted_effect =
        make_flipbook_uv_effect(R"("columns": 4, "rows": 2, "tile": 5.7, "invert_x": true, "invert_y": false)");
    EXPECT_TRUE(is_near(evaluate_color(inverted_effect, 0, {0.2, 0.2}), {2.2 / 4, 0.2 / 2, 0}));
    EXPECT_EQ(get_displayed_cell(make_flipbook_uv_effect(R"("columns": 4, "rows": 2, "tile": 2.999995)"), 0, 4, 2), 3);
    EXPECT_EQ(get_displayed_cell(make_flipbook_uv_effect(R"("columns": 4, "rows": 2, "tile": -1)"), 0, 4, 2), 7);
}

TEST(FlipbookNode, MatchesGridFlipbookFrame) {
    for (const auto& [wrap, name] :
         {std::pair{Wrap::once, "once"}, {Wrap::loop, "loop"}, {Wrap::ping_pong, "ping_pong"}}) {
        for (const GridFlipbook grid : {GridFlipbook{4, 2, 0, 0, 12, wrap}, GridFlipbook{2, 4, 3, 4, -30, wrap},
                                        GridFlipbook{5, 3, 13, 0, 23.976, wrap}, GridFlipbook{1, 1, 0, 0, 5, wrap}}) {
            for (const double base : {0.0, thirty_days_seconds}) {
                const double start = wrap == Wrap::once ? base + 0.25 : 0.25;
                const Effect effect = make_flipbook_uv_effect(fmt::format(
                    R"("columns": {}, "rows": {}, "frame_count": {}, "first_frame": {}, "rate": {}, "wrap": "{}", "start": {})",
                    grid.columns, grid.rows, grid.frame_count, grid.first_frame, grid.rate, name, start));
                for (int step = 0; step < 150; ++step) {
                    const double seconds = base + step / 60.0;
                    ASSERT_EQ(get_displayed_cell(effect, seconds, grid.columns, grid.rows),
                              grid.get_cell_index(seconds, start))
                        << name << ' ' << grid.columns << ' ' << step;
                }
            }
        }
    }
}

TEST(FlipbookNode, CrossFadesWithoutDarkening) {
    Image sheet(2, 1);
    sheet.at(0, 0) = {255, 255, 255, 255};
    const Effect effect =
        compile_test_effect(R"({"textures": {"t": {}}, "colour": "texel", "nodes": {"texel": {"sample": ["t", "cell"]},
        "cell": {"flipbook": {"columns": 2, "rows": 1, "rate": 1, "cross_fade": true}}}})",
                            sheet);
    const Vec4 colour = make_effect_state(effect, thirty_days_seconds + 0.25).colour({.uv = {0.99, 0.5}});
    EXPECT_TRUE(is_near(Vec3(colour), {1, 1, 1}));
    EXPECT_NEAR(colour.a, 0.75, 1e-6);
}

TEST(EffectRegression, FlipbookUvStaysInsideSheet) {
    const Effect effect = make_flipbook_uv_effect(R"("columns": 4, "rows": 4, "rate": 30)");
    for (uint32_t frame = 0; frame < 50; ++frame) EXPECT_EQ(get_displayed_cell(effect, frame / 30.0, 4, 4), frame % 16);
}

TEST(EffectRegression, UnboundedRowIndexKeepsTexelPrecision) {
    const Effect effect =
        compile_test_effect(R"({"textures": {"t": {"filter": "point", "data": true}}, "colour": "texel", "nodes": {
        "ticks": {"multiply": ["time", 30]}, "frame": {"floor": "ticks"}, "rows": {"divide": ["frame", 4]},
        "row": {"floor": "rows"}, "below": {"add": ["row", 1]}, "down": {"subtract": ["below", "uv.y"]},
        "part": {"divide": ["down", 4]}, "v": {"one_minus": "part"}, "texel": {"sample": ["t", "v.xx"]}}})",
                            make_ramp_image());
    EffectState state = make_effect_state(effect, thirty_days_seconds);
    for (int texel = 0; texel < 64; ++texel) {
        EXPECT_NEAR(state.colour({.uv = {0, (texel + 0.5) / 64}}).r * 255, 192 + texel, 0.01);
    }
}

TEST(EffectRegression, FlipbookSkipsUnusedCells) {
    const Effect effect = make_flipbook_uv_effect(R"("columns": 5, "rows": 5, "frame_count": 24, "rate": 24)");
    for (uint32_t frame = 0; frame < 60; ++frame) EXPECT_EQ(get_displayed_cell(effect, frame / 24.0, 5, 5), frame % 24);
}

TEST(EffectRegression, FlipbookFramesAreExactAfterThirtyDays) {
    const Effect effect = make_flipbook_uv_effect(R"("columns": 20, "rows": 15, "rate": 30, "start": 2592000.1)");
    for (uint32_t frame = 0; frame < 900; ++frame) {
        EXPECT_EQ(get_displayed_cell(effect, 2 * thirty_days_seconds + 0.1 + frame / 30.0, 20, 15), frame % 300);
    }
    EXPECT_EQ(get_displayed_cell(effect, thirty_days_seconds + 0.1, 20, 15), 0);
}

TEST(EffectRegression, FirstCellOfRowHasCorrectRowIndex) {
    for (const uint32_t columns : {41, 47, 55, 61}) {
        const Effect effect =
            make_flipbook_uv_effect(fmt::format(R"("columns": {0}, "rows": 2, "tile": {0})", columns));
        EXPECT_EQ(get_displayed_cell(effect, 0, columns, 2), columns);
    }
}

TEST(EffectRegression, ScrollIsPreciseAfterThirtyDaysInEveryAddressMode) {
    const auto evaluate_red = [](std::string_view address_mode, std::string_view cell, float u) {
        const Effect effect =
            compile_test_effect(fmt::format(R"({{"textures": {{"t": {{"addressing": "{}", "data": true}}}},
            "nodes": {{"moved": {{"scroll": {{"speed": [1, 0]{}}}}}, "texel": {{"sample": ["t", "moved"]}}}},
            "colour": "texel"}})",
                                            address_mode, cell),
                                make_ramp_image());
        return make_effect_state(effect, thirty_days_seconds + 1.001).colour({.uv = {u, 0.5}}).r * 255;
    };
    EXPECT_NEAR(evaluate_red("repeat", "", 0.25), 0.251 * 256 - 0.5, 1e-3);
    EXPECT_NEAR(evaluate_red("clamp", "", 0.25), 0.251 * 256 - 0.5, 1e-3);
    EXPECT_NEAR(evaluate_red("mirror", "", 0.25), 0.749 * 256 - 0.5, 1e-3);
    const std::string_view cell = R"(, "cell": [0.25, 0, 0.5, 1])";
    EXPECT_NEAR(evaluate_red("repeat", cell, 0.25), 64 + 0.251 * 64 - 0.5, 1e-3);
    // On the seam, the cell's last texel meets its first.
    EXPECT_NEAR(evaluate_red("repeat", cell, 0.999f), (64 + 127) / 2.0, 0.01);
}

TEST(EffectRegression, ScrollIsPeriodic) {
    const Effect effect = *load_effect(KINEO_EXAMPLE_EFFECTS "/scroll.json");
    const Image image = make_ramp_image();
    EffectState state(effect);
    state.set_texture(0, &image);
    const auto evaluate_at_time = [&](double seconds) {
        state.update({.seconds = seconds});
        return Vec3(state.colour({.uv = {0.3, 0.5}}));
    };
    for (const double base_seconds : {7 * 24 * 3600.0, thirty_days_seconds})
        EXPECT_TRUE(is_near(evaluate_at_time(base_seconds + 0.123), evaluate_at_time(0.123), 1e-6));
    EXPECT_FALSE(is_near(evaluate_at_time(0.124), evaluate_at_time(0.123), 1e-4));
}

TEST(Scroll, AppliesParallaxWithinCell) {
    const Scroll background_layer{.speed = {1, 0}, .parallax = 0.25, .cell = {0.5, 0, 1, 0.5}};
    EXPECT_EQ(background_layer.offset_at(thirty_days_seconds + 1, {0, -1}), Vec2(0.25, 0.75));
    EXPECT_EQ(background_layer.compute_uv({0.875, 0.5}, thirty_days_seconds + 1), Vec2(0.5625, 0.25));
}

TEST(EffectRegression, WaveAppliesAmplitudeWavelengthAndSpeed) {
    const std::array waves{Wave{.amplitude = 0.5, .wavelength = 4, .direction = {0, 3}, .speed = 2}};
    EXPECT_NEAR(sample(waves, {7, 1}, 0).height, 0.5, 1e-6);
    EXPECT_NEAR(sample(waves, {7, 3}, 0).height, -0.5, 1e-6);
    EXPECT_NEAR(sample(waves, {7, 2}, thirty_days_seconds + 0.5).height, 0.5, 1e-6);

    const std::array stationary_waves{Wave{.speed = 0}, Wave{.wavelength = 0}, Wave{.direction = {0, 0}}};
    EXPECT_NEAR(sample(stationary_waves, {0.25, 0}, 12.3).height, 0.1, 1e-6);
}

TEST(EffectRegression, SineWaveHasAnalyticNormalsAndBounds) {
    const std::array waves{Wave{1, 2 * pi / std::sqrt(2), {1, 1}, -1 / std::sqrt(2)}};
    const Effect effect = *load_effect(KINEO_EXAMPLE_EFFECTS "/sine_wave.json");
    for (const double seconds : {0.0, thirty_days_seconds + 0.37}) {
        for (const Vec3 rest : {Vec3(0), Vec3(1.5, 0, -4), Vec3(-3, 0, 0.25)}) {
            const double angle = seconds + rest.x + rest.z;
            const glm::dvec3 normal = glm::normalize(glm::dvec3(-std::cos(angle), 1, -std::cos(angle)));
            const EffectVertex vertex = make_effect_state(effect, seconds).vertex({.position = rest});
            EXPECT_TRUE(is_near(vertex.position, {rest.x, std::sin(angle), rest.z}));
            EXPECT_TRUE(is_near(vertex.normal, normal));
            const WavePoint point = sample(waves, {rest.x, rest.z}, seconds);
            EXPECT_NEAR(point.height, std::sin(angle), 1e-5);
            EXPECT_TRUE(is_near(point.normal, normal));
        }
    }
    const Bounds plane_bounds{{-5, 0, -5}, {5, 0, 5}};
    for (const Bounds& box : {bounds(waves, plane_bounds), EffectState(effect).lasting_bounds(plane_bounds)}) {
        EXPECT_TRUE(is_near(box.min, {-5, -1, -5}, 1e-3));
        EXPECT_TRUE(is_near(box.max, {5, 1, 5}, 1e-3));
    }
}

TEST(WaveNode, MatchesWaveSumWithTimeDependentPosition) {
    const Effect effect = compile_test_effect(R"({"position": "moved", "nodes": {
        "drift": {"multiply": ["time", [0.5, 9]]}, "xz": {"add": ["position.xz", "drift"]},
        "a": {"wave": {"amplitude": 0.3, "wavelength": 2.7, "direction": [1, 2], "speed": 0.9, "phase": 1}},
        "b": {"wave": {"position": "xz", "wavelength": 1.3}}, "moved": {"add": ["position", "a", "b"]}}})");
    const std::array waves{Wave{0.3, 2.7, {1, 2}, 0.9, 1}, Wave{.wavelength = 1.3, .speed = 0.5}};
    const WavePoint expected = sample(waves, {1, 2}, thirty_days_seconds + 0.1);
    const EffectVertex vertex = make_effect_state(effect, thirty_days_seconds + 0.1).vertex({.position = {1, 0, 2}});
    EXPECT_NEAR(vertex.position.y, expected.height, 1e-5);
    EXPECT_TRUE(is_near(vertex.normal, expected.normal));
}

}  // namespace
}  // namespace kineo::test

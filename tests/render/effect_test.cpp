#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>

#include "gpu/shader_compiler.h"
#include "kineo/flipbook/grid.h"
#include "kineo/load/effect.h"
#include "render/hlsl_compiler.h"
#include "render/render_fixture.h"
#include "support/effects.h"

namespace kineo::render {
namespace {

using namespace test;
using testing::HasSubstr;

Mat3x4 make_placement(Vec3 position, Vec3 scale = Vec3(1)) {
    return Mat3x4::from(glm::scale(glm::translate(glm::mat4(1), position), scale));
}

/// Drivers decode sRGB textures roughly.
constexpr int srgb_decode_tolerance = 2;

class EffectRenderingTest : public RendererTest {
protected:
    /// A plane that fills the image of `make_test_scene`.
    EffectPlane make_plane(const Effect& effect, std::span<const TextureOverride> overrides = {}) {
        return {.effect = unwrap(renderer.add(effect, overrides)), .size = {4, 4}};
    }

    Image render_image(std::vector<EffectPlane> planes, Scene scene = make_test_scene()) {
        scene.planes = std::move(planes);
        return unwrap(renderer.draw(scene, {image_size, image_size}));
    }

    void expect_matches_cpu(const Effect& effect) {
        EffectPlane plane = make_plane(effect);
        for (const double seconds : {0.0, 0.37, thirty_days_seconds, thirty_days_seconds + 0.37}) {
            plane.time.seconds = seconds;
            const Image image = render_image({plane});
            EffectState state = make_effect_state(effect, seconds);
            for (uint32_t index = 0; index < image_size * image_size; ++index) {
                const glm::uvec2 pixel(index % image_size, index / image_size);
                const Vec3 expected = state.colour(plane.get_rest_point((Vec2(pixel) + 0.5f) / float{image_size}));
                ASSERT_LT(glm::distance(to_linear_color(image.pixels[index]), expected), 0.02)
                    << index << " at " << seconds;
            }
        }
    }
};

TEST(EffectText, CompilesAsGlslAndHlslWithArbitraryNames) {
    std::vector<Effect> effects{compile_test_effect("{}"), compile_test_effect(R"({
        "parameters": {"*/ main\n#error \\": [1, 2], "float": 1e-40}, "textures": {"水\r\\": {}}, "alpha_cutoff": "float",
        "nodes": {"void": {"divide": [1, 0]}, "a.b": {"flipbook": {"columns": 3, "rows": 2, "start": "uv.x", "cross_fade": true}},
                  "}": {"sample": ["水\r\\", "a.b"]}, "p": {"power": ["}.rgb", "uv.x"]}, "m": {"modulo": ["p", -2]}},
        "colour": "}", "alpha": "void", "position": "m"})")};
    ASSERT_FALSE(std::filesystem::is_empty(KINEO_EXAMPLE_EFFECTS));
    for (const auto& file : std::filesystem::directory_iterator(KINEO_EXAMPLE_EFFECTS)) {
        effects.push_back(unwrap(load_effect(file)));
    }
    for (const Effect& effect : effects) {
        for (const auto& [stage, entry] :
             {std::pair{gpu::ShaderStage::vertex, "vertex_main"}, {gpu::ShaderStage::fragment, "fragment_main"}}) {
            EXPECT_GT(gpu::compile_glsl(effect.shader_text(ShaderLanguage::glsl), stage).size(), 100);
            EXPECT_GT(compile_hlsl(effect.shader_text(ShaderLanguage::hlsl), stage, entry).size(), 100);
        }
    }
}

TEST_F(EffectRenderingTest, FlipbookNodeMatchesGridFlipbookCell) {
    const Effect effect = unwrap(load_effect(KINEO_EXAMPLE_EFFECTS "/flipbook.json"));
    for (const GridFlipbook grid : {GridFlipbook{4, 2}, GridFlipbook{2, 4}, GridFlipbook{5, 3, 13}}) {
        const std::array sheet{
            TextureOverride{0, make_numbered_sheet(grid.columns, grid.rows, grid.get_frame_count())}};
        std::vector<float> parameters(effect.defaults().begin(), effect.defaults().end());
        for (const auto& [name, value] :
             {std::pair{"columns", grid.columns}, {"rows", grid.rows}, {"frame_count", grid.frame_count}}) {
            parameters[effect.parameter(name)->first] = static_cast<float>(value);
        }
        EffectPlane plane = make_plane(effect, sheet);
        plane.parameters = parameters;
        for (const double base : {0.0, thirty_days_seconds}) {
            for (int frame = 0; frame < 15; ++frame) {
                plane.time.seconds = base + frame / grid.rate;
                const Vec3 expected = to_linear_color(get_cell_color(grid.get_cell_index(plane.time.seconds)));
                ASSERT_THAT(render_image({plane}).pixels, testing::Each(has_color(expected, srgb_decode_tolerance)))
                    << frame;
            }
        }
    }
}

TEST_F(EffectRenderingTest, ScrollMatchesCpuForEverySampler) {
    for (const char* address_mode : {"repeat", "clamp", "mirror"}) {
        for (const char* filter : {"linear", "point"}) {
            SCOPED_TRACE(fmt::format("{} {}", address_mode, filter));
            expect_matches_cpu(
                compile_test_effect(fmt::format(R"({{"textures": {{"t": {{"addressing": "{}", "filter": "{}"}}}},
                "nodes": {{"moved": {{"scroll": [[0.71, -0.3]]}}, "texel": {{"sample": ["t", "moved"]}}}},
                "colour": "texel"}})",
                                                address_mode, filter),
                                    make_numbered_sheet(3, 2, 6)));
        }
    }
}

TEST_F(EffectRenderingTest, CellsCrossFadesAndArithmeticMatchCpu) {
    expect_matches_cpu(compile_test_effect(R"({"textures": {"t": {}}, "colour": "all", "nodes": {
        "slid": {"scroll": {"speed": [0.3, 0.1], "cell": [0, 0, 0.5, 1]}}, "a": {"sample": ["t", "slid"]},
        "column": {"multiply": ["uv.x", 4]}, "late": {"floor": "column"},
        "cell": {"flipbook": {"columns": 4, "rows": 2, "start": "late", "rate": 1.5, "cross_fade": true, "wrap": "ping_pong"}},
        "b": {"sample": ["t", "cell"]}, "angle": {"add": ["time", "position.y"]}, "swing": {"sin": "angle"},
        "share": {"power": ["swing", 2]}, "all": {"mix": ["a", "b", "share"]}}})",
                                           make_numbered_sheet(4, 2, 8)));
}

TEST_F(EffectRenderingTest, ModuloOfExactMultipleIsZero) {
    const Effect effect = compile_test_effect(R"({"parameters": {"n": 1}, "colour": "rest", "nodes": {
        "zero": {"floor": "uv.x"}, "frame": {"max": ["zero", "n"]}, "rest": {"modulo": ["frame", "n"]}}})");
    EffectPlane plane = make_plane(effect);
    for (const float columns : {41.0f, 47.0f, 55.0f, 61.0f}) {
        plane.parameters = {&columns, 1};
        EXPECT_EQ(measure_red_area(render_image({plane})), 0);
    }
}

TEST_F(EffectRenderingTest, DisplacedVerticesMatchCpu) {
    const Effect effect = compile_test_effect(R"({"position": "moved", "nodes": {
        "swell": {"wave": {"amplitude": 0.8, "wavelength": 3.1}}, "moved": {"add": ["position", "swell"]}}})");
    EffectPlane plane = make_plane(effect);
    plane.size.y = 1;
    plane.divisions = {64, 3};
    Scene scene = make_test_scene();
    scene.anti_aliased = false;
    for (const double seconds : {0.0, thirty_days_seconds + 0.1}) {
        plane.time.seconds = seconds;
        const Image image = render_image({plane}, scene);
        for (uint32_t x = 0; x < image_size; ++x) {
            const Vec3 middle =
                make_effect_state(effect, seconds).vertex(plane.get_rest_point({(x + 0.5) / image_size, 0.5})).position;
            for (uint32_t y = 0; y < image_size; ++y) {
                const double edge_distance = 0.5 - std::abs(2 - 4 * (y + 0.5) / image_size - middle.y);
                // Nearer the edge than this, a quad's chord and the wave may disagree.
                if (std::abs(edge_distance) < 0.003) continue;
                ASSERT_THAT(image.at(x, y), has_color(edge_distance > 0 ? white : black)) << x << ' ' << y;
            }
        }
    }
}

TEST_F(EffectRenderingTest, DisplacedPlaneIsLitLikeEquivalentMesh) {
    Scene scene = make_test_scene();
    scene.lighting.key = white;
    scene.lighting.to_key = {1, 0.2, 1};
    const Rgba8 expected = get_pixel_at_point(
        draw_model(renderer, make_single_mesh_model(make_square(), {}, {.rotation = make_rotation(-30, {0, 1, 0})}),
                   scene),
        {});

    // Doubling z steepens the slope to 30 degrees; in a mirror, so does the opposite slope.
    const Effect effect =
        compile_test_effect(R"({"parameters": {"slope": 0}, "lit": true, "position": "moved", "nodes": {
        "z": {"multiply": ["position.x", "slope"]}, "moved": {"combine": ["position.xy", "z"]}}})");
    EffectPlane plane = make_plane(effect);
    for (const Vec3 scale : {Vec3(1, 1, 2), Vec3(-1, 1, 2), Vec3(1, 1, -2)}) {
        const float slope = std::tan(glm::radians(30.0f)) * scale.x / scale.z;
        plane.parameters = {&slope, 1};
        plane.placement = make_placement({}, scale);
        EXPECT_THAT(get_pixel_at_point(render_image({plane}, scene), {}), has_color(to_linear_color(expected)));
    }
}

TEST_F(EffectRenderingTest, TransparentTexelsCauseNoDarkFringe) {
    Image sparse_image(4, 4);
    sparse_image.at(1, 1) = {255, 255, 255, 255};
    sparse_image.at(2, 1) = {255, 255, 255, 100};
    Scene scene = make_test_scene();
    scene.background = white;
    const Effect effect = compile_test_effect(
        R"({"textures": {"t": {}}, "nodes": {"n": {"sample": "t"}}, "colour": "n", "alpha_mode": "blend"})",
        sparse_image);
    EXPECT_THAT(render_image({make_plane(effect)}, scene).pixels,
                testing::Each(has_color(white, srgb_decode_tolerance)));
}

TEST_F(EffectRenderingTest, AlphaIsTestedBlendedOrIgnored) {
    EffectPlane plane = make_plane(compile_test_effect(R"({"alpha": "uv.x", "alpha_cutoff": 0.75})"));
    EXPECT_NEAR(measure_red_area(render_image({plane})) / image_size / image_size, 0.25, 0.005);
    plane.surface = {.alpha_mode = AlphaMode::blend};
    EXPECT_NEAR(measure_red_area(render_image({plane})) / image_size / image_size, 0.5, 0.005);
    plane.surface = {.alpha_mode = AlphaMode::opaque};
    EXPECT_NEAR(measure_red_area(render_image({plane})) / image_size / image_size, 1, 0.005);
}

TEST_F(EffectRenderingTest, PlanesAndSpritesBlendFromFarToNear) {
    EffectPlane near_plane = make_plane(compile_test_effect(R"({"colour": [1, 0, 0], "alpha": 0.5})"));
    EffectPlane far_plane = make_plane(compile_test_effect(R"({"colour": [0, 0, 1], "alpha": 1})"));
    near_plane.placement = make_placement({0, 0, 1});
    far_plane.placement = make_placement({0, 0, -1});
    const SheetId sheet = unwrap(renderer.add(Image(2, 2, {0, 255, 0, 128})));
    const std::array<GridSprite, 1> sprites{};
    Scene scene = make_test_scene();
    scene.sprites.emplace_back(ShaderSprites{.buffer = unwrap(renderer.add(sheet, sprites, {}))});
    EXPECT_THAT(get_pixel_at_point(render_image({near_plane, far_plane}, scene), {0.1, 0.1, 0}),
                has_color({0.5, 0.25, 0.25}, 2));
}

TEST_F(EffectRenderingTest, PlanesCastAndReceiveShadowsByTheirProperties) {
    Scene scene = make_test_scene();
    scene.lighting.key = white;
    scene.lighting.to_key = {1, 0, 1};
    EffectPlane wall = make_plane(compile_test_effect(R"({"lit": true, "roughness": 1})"));
    // Its effect lifts it 2 m off the wall and clips its left half, so it shades the wall from x = -1 to 0.
    EffectPlane sheet = make_plane(compile_test_effect(R"({"alpha": "uv.x", "alpha_cutoff": 0.5, "position": "lifted",
        "nodes": {"lifted": {"add": ["position", [1, 0, 2]]}}})"));
    sheet.size = {2, 2};
    const auto is_dark = [&](float x) {
        return to_linear_color(get_pixel_at_point(render_image({wall, sheet}, scene), {x, 0, 0})).r < 0.1f;
    };
    EXPECT_FALSE(is_dark(-0.5f));
    sheet.properties.cast_shadows = CastShadows::on;
    EXPECT_TRUE(is_dark(-0.5f));
    EXPECT_FALSE(is_dark(-1.5f));
    wall.properties.receive_shadows = false;
    EXPECT_FALSE(is_dark(-0.5f));
}

TEST_F(EffectRenderingTest, LaterCoplanarPlaneIsDrawnOnTop) {
    const EffectPlane first = make_plane(compile_test_effect(R"({"colour": [1, 0, 0]})"));
    const EffectPlane second = make_plane(compile_test_effect(R"({"colour": [0, 0, 1]})"));
    EXPECT_THAT(render_image({first, second}).at(32, 32), has_color(blue));
}

TEST_F(EffectRenderingTest, FresnelReflectanceIncreasesAtGrazingAngle) {
    Scene scene = make_test_scene();
    scene.lighting.bounce = white / 2.0f;
    EffectPlane water = make_plane(compile_test_effect(R"({"colour": 0, "lit": true, "roughness": 0.06})"));
    water.size = {4, 40};
    scene.camera.view_height = 4;
    const auto measure_reflectance = [&](float degrees) {
        water.placement = Mat3x4::from(glm::rotate(glm::mat4(1), glm::radians(degrees), Vec3(1, 0, 0)));
        return to_linear_color(render_image({water}, scene).at(32, 32)).r;
    };
    // By Schlick's law, a surface of this roughness mirrors 0.04 + 0.9 (1 - cos)^5. Tone mapping takes 0.04.
    EXPECT_NEAR(measure_reflectance(30), 0, 0.01);
    EXPECT_NEAR(measure_reflectance(75), (0.04 + 0.9 * std::pow(1 - std::cos(glm::radians(75.0)), 5)) / 2 - 0.04, 0.01);
}

TEST_F(EffectRenderingTest, RejectsInvalidInput) {
    const Effect effect = compile_test_effect("{}");
    const std::array out_of_range_override{TextureOverride{}};
    EXPECT_THAT(renderer.add(effect, out_of_range_override).error().message,
                HasSubstr("texture is 0; expected less than 0"));
    Scene scene = make_test_scene();
    EffectPlane& plane = scene.planes.emplace_back(make_plane(effect));
    plane.divisions = {0, 1};
    EXPECT_THAT(renderer.draw(scene, {}).error().message, HasSubstr("0x1 divisions"));
    plane.divisions = {1, 1};
    renderer.remove(plane.effect);
    EXPECT_THAT(renderer.draw(scene, {}).error().message, HasSubstr("does not exist in this renderer"));
}

}  // namespace
}  // namespace kineo::render

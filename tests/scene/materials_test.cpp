#include <fmt/format.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/scene/stage.h"
#include "render/render_fixture.h"
#include "support/temporary_directory.h"

namespace kineo::scene {
namespace {

using render::has_color;

/// A model of two unlit squares: "left" is red, and "right" is grey by its map.
class SceneMaterialTest : public render::RendererTest {
protected:
    SceneMaterialTest() {
        source::Model model;
        render::add_mesh(model, render::make_square(), {.name = "left", .colour = {render::red, 1}, .unlit = true},
                         {.translation = {-1, 0, 0}});
        render::add_mesh(model, render::make_square(),
                         {.name = "right",
                          .colour_map = render::add_texture(model, Image(1, 1, {100, 100, 100, 255})),
                          .unlit = true},
                         {.translation = {1, 0, 0}});
        directory.write("pair.glb", test::unwrap(formats::write_glb(model)));
        directory.write("green.png", test::unwrap(formats::write_png(Image(1, 1, {0, 255, 0, 255}))));
        directory.write("tint.json", R"({"parameters": {"level": 1}, "textures": {"t": {}}, "colour": "all",
            "nodes": {"texel": {"sample": "t"}, "all": {"multiply": ["texel.rgb", "level"]}}})");
    }

    Result<SceneFile> load_test_scene(std::string_view materials, std::string_view object_keys = "") {
        return load_scene(directory.write(
            "scene.json", fmt::format(R"({{"background": "#000000", "ground": false, "camera": {{"height": 4}},
            "objects": [{{"model": "pair.glb", "materials": {}{}}}]}})",
                                      materials, object_keys)));
    }

    void expect_colors(std::string_view materials, Vec3 left_color, Vec3 right_color, std::string_view object_keys = "",
                       double seconds = 0) {
        const SceneFile file = test::unwrap(load_test_scene(materials, object_keys));
        const Image image = test::unwrap(test::unwrap(Stage::create(renderer, file, {16, 16})).draw(seconds));
        EXPECT_THAT(image.at(4, 8), has_color(left_color, 2)) << materials;
        EXPECT_THAT(image.at(12, 8), has_color(right_color, 2)) << materials;
    }

    const Vec3 gray = render::to_linear_color({100, 100, 100, 255});
    test::TemporaryDirectory directory;
};

TEST_F(SceneMaterialTest, AbsentKeysKeepModelValues) {
    using namespace render;
    expect_colors("{}", red, gray);
    expect_colors(R"({"right": {"colour": "#0000ff"}})", red, gray * blue);
    expect_colors(R"({"*": {"colour": [0, 1, 0]}, "right": {"colour_map": false}})", green, green);
    expect_colors(R"({"right": {"colour_map": "green.png"}, "left": {"colour": [1, 1, 1, 0.5], "alpha": "blend"}})",
                  white / 2.0f, green);
    expect_colors(R"({"left": [{}, {"colour": [0, 0, 1, 0.5], "alpha": "blend"}]})", {0.5f, 0, 0.5f}, gray);
    expect_colors(
        R"({"left": {"unlit": false, "colour": 0, "emissive": [0, 0.5, 0], "roughness": 1, "toon": {"rim": 0}}})",
        green / 2.0f, gray);
}

TEST_F(SceneMaterialTest, EffectUsesParametersTexturesAndControllerCurves) {
    using namespace render;
    expect_colors(R"({"*": {"effect": "tint.json", "parameters": {"level": 0.5}}})", red / 2.0f, gray / 2.0f);
    expect_colors(R"({"*": {"effect": "tint.json", "textures": {"t": "green.png"}}, "left": {"effect": false}})", red,
                  gray * green);
    directory.write(
        "fade.json",
        R"({"states": {"fade": {}}, "clips": {"fade": {"duration": 2, "curves": {"level": [[0, 1], [2, 0]]}}}})");
    expect_colors(R"({"left": {"effect": "tint.json"}})", red / 4.0f, gray, R"(, "controller": "fade.json")", 1.5);
}

TEST_F(SceneMaterialTest, ErrorsIncludePathAndCause) {
    for (const auto& [materials, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"({"rihgt": {}})", R"(there is no material "rihgt"; did you mean "right"?)"},
             {R"({"left": {"ruoghness": 1}})", R"(did you mean "roughness"?)"},
             {R"({"left": {"metallic": 2}})", "materials.left.metallic is 2; expected 0 to 1"},
             {R"({"left": {"toon": {"bands": 1}}})", "bands is 1; expected an integer from 2 to 16"},
             {R"({"left": {"normal_map": "lost.png"}})", "lost.png"},
             {R"({"left": {"parameters": {}}})", R"(parameters: this key requires "effect")"},
             {R"({"*": {"effect": "tint.json", "parameters": {"levle": 1}}})", R"(did you mean "level"?)"}}) {
        const Result<SceneFile> file = load_test_scene(materials);
        ASSERT_FALSE(file) << materials;
        EXPECT_THAT(file.error().message, testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace kineo::scene

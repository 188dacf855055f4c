#include <fmt/format.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/scene/stage.h"
#include "render/render_fixture.h"
#include "support/temporary_directory.h"

namespace kineo::scene {
namespace {

/// Scenes of one object that last 2 s, with a camera that looks along -Z.
class SceneBoundsTest : public render::RendererTest {
protected:
    SceneBoundsTest() {
        directory.write("panel.glb", test::unwrap(formats::write_glb(
                                         render::make_single_mesh_model(render::make_square(), render::unlit_white))));
        directory.write("recede.json", R"({"parameters": {"speed": 10}, "position": "moved", "nodes": {
            "offset": {"multiply": ["time", "speed", [0, 0, -1]]}, "moved": {"add": ["position", "offset"]}}})");
        directory.write("faster.json", R"({"states": {"run": {}},
            "clips": {"run": {"duration": 4, "curves": {"speed": [[0, 30], [4, 30]]}}}})");
    }

    SceneFile load_object(std::string_view object, std::string_view camera = R"("height": 4)") {
        return test::unwrap(load_scene(
            directory.write("scene.json", fmt::format(R"({{"duration": 2, "background": "#000000", "ground": false,
                "camera": {{{}}}, "objects": [{{{}}}]}})",
                                                      camera, object))));
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneBoundsTest, IncludeEffectDisplacement) {
    for (const auto& [object, distance] :
         {std::pair(R"("model": "panel.glb", "materials": {"*": {"effect": "recede.json"}})", 20),
          {R"("effect": "recede.json")", 20},
          {R"("effect": "recede.json", "controller": "faster.json")", 60}}) {
        const SceneFile file = load_object(object);
        Stage stage = test::unwrap(Stage::create(renderer, file, {16, 16}));
        EXPECT_NEAR(stage.get_object_bounds()[0].min.z, -distance, 1e-3) << object;
        EXPECT_THAT(test::unwrap(stage.draw(1.9)).at(8, 8), render::has_color(render::white)) << object;
    }
}

TEST_F(SceneBoundsTest, SortsBlendedBillboardsWithEqualZByViewDepth) {
    directory.write("dot.png", test::unwrap(formats::write_png(Image(2, 2, {255, 255, 255, 255}))));
    for (const char* frame_selection : {"batch", "vertex"}) {
        const SceneFile file = load_object(fmt::format(R"("sprite": "dot.png", "billboard": true, "play": "{}",
            "grid": {{"columns": 1, "rows": 1}},
            "copies": [{{"position": [1, 0], "tint": "#ff0000"}}, {{"position": [-1, 0], "tint": "#00ff00"}}])",
                                                       frame_selection),
                                           R"("position": [9, 0, 0], "target": [0, 0, 0])");
        EXPECT_THAT(test::unwrap(test::unwrap(Stage::create(renderer, file, {16, 16})).draw(0)).at(8, 8),
                    render::has_color(render::red))
            << frame_selection;
    }
}

}  // namespace
}  // namespace kineo::scene

#include <fmt/format.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/scene/stage.h"
#include "render/render_fixture.h"
#include "support/temporary_directory.h"

namespace kineo::scene {
namespace {

using test::unwrap;

/// A white card at the origin fills the picture. Behind the camera, and far to the left, is a wall that fills half of
/// the view of the one probe before it. The other probe, far to the right, sees nothing.
class SceneProbeTest : public render::RendererTest {
protected:
    SceneProbeTest() {
        directory.write("card.json", R"({"lit": true, "roughness": 1})");
        directory.write("glow.json", R"({"colour": [0.7, 0.2, 0.2]})");
        directory.write("flag.json", R"({"colour": [0.7, 0.2, 0.2], "position": "moved",
            "nodes": {"ripple": {"wave": {}}, "moved": {"add": ["position", "ripple"]}}})");
    }

    Result<SceneFile> load_test_scene(
        std::string_view card, std::string_view wall = R"("effect": "glow.json")",
        std::string_view probes = R"("light": {"box": {"min": [-50, 0, 20], "max": [50, 0, 20]},
                                                                  "counts": [2, 1, 1]})") {
        return load_scene(directory.write("scene.json", fmt::format(R"({{
            "duration": 4, "camera": {{"position": [0, 0, 5]}}, "probes": {{{}}},
            "objects": [{{"effect": "card.json", "size": 4, "contributes": false, {}}},
                        {{"size": 40, "position": [-50, 0, 20.2], {}}},
                        {{"effect": "glow.json", "name": "lantern", "position": [-50, 30, 0], "travel": [100, 0, 0]}}]}})",
                                                                    probes, card, wall)));
    }

    /// The card, with no light but the probes'.
    Rgba8 render_card_pixel(const Result<SceneFile>& file, double seconds = 0) {
        Stage stage = unwrap(Stage::create(renderer, file.value(), {8, 8}));
        stage.get_scene().lighting = render::make_test_scene().lighting;
        return unwrap(stage.draw(seconds)).at(4, 4);
    }

    /// Tone mapping takes 0.04 off.
    static auto has_wall_color(float fraction) {
        return render::has_color(Vec3(0.7f, 0.2f, 0.2f) * fraction - 0.04f, 2);
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneProbeTest, PlanesContributeToAndSampleProbes) {
    EXPECT_THAT(render_card_pixel(load_test_scene(R"("anchor": [-50, 0, 0])")), has_wall_color(1));
    EXPECT_THAT(render_card_pixel(load_test_scene(R"("light_probes": "blend")")), has_wall_color(0.5f));
    EXPECT_THAT(render_card_pixel(load_test_scene(R"("light_probes": "off")")), render::has_color(render::black));
}

TEST_F(SceneProbeTest, AnchorFollowsNamedObject) {
    const auto file = load_test_scene(R"("anchor": "lantern")");
    EXPECT_THAT(render_card_pixel(file, 0), has_wall_color(1));
    EXPECT_THAT(render_card_pixel(file, 1), has_wall_color(0.75f));
}

TEST_F(SceneProbeTest, DynamicObjectsAreExcludedFromBakeByDefault) {
    const std::string_view card = R"("anchor": [-50, 0, 0])";
    for (const std::string wall : {R"("effect": "glow.json", "travel": [1, 0, 0])", R"("effect": "flag.json")"}) {
        EXPECT_THAT(render_card_pixel(load_test_scene(card, wall)), render::has_color(render::black)) << wall;
        EXPECT_THAT(render_card_pixel(load_test_scene(card, wall + R"(, "contributes": true)")), has_wall_color(1))
            << wall;
    }
}

TEST_F(SceneProbeTest, ModelContributesOnlyInRestPose) {
    source::Model model = render::make_single_mesh_model(
        render::make_square(), {.colour = {0.7f, 0.2f, 0.2f, 1}, .two_sided = true, .unlit = true},
        {.scale = glm::dvec3(20)});
    const source::NodeTrack slide{.translation = {.times = {0, 1}, .values = {{0, 0, 0}, {1, 0, 0}}}};
    model.clips.push_back({.name = "slide", .duration = 1, .node_tracks = {slide}});
    directory.write("wall.glb", unwrap(formats::write_glb(model)));
    for (const std::string_view clip : {"", "slide"}) {
        const auto file = load_scene(directory.write("scene.json", fmt::format(R"({{
            "ground": false, "camera": {{"position": [0, 0, 5]}}, "probes": {{"light": [[-50, 0, 20]]}},
            "objects": [{{"effect": "card.json", "size": 4, "contributes": false}},
                        {{"model": "wall.glb", "position": [-50, 0, 20.2], "clip": "{}"}}]}})",
                                                                               clip)));
        EXPECT_THAT(render_card_pixel(file), clip.empty() ? has_wall_color(1) : render::has_color(render::black))
            << clip;
    }
}

TEST_F(SceneProbeTest, ReadsReflectionsAndSettings) {
    const SceneFile file = unwrap(load_test_scene(R"("name": "card")", R"("effect": "glow.json")", R"(
        "light": [[1, 2, 3]], "resolution": 8, "reflection_resolution": 32, "bounces": 3,
        "reflection": [{"box": {"min": [0, 0, 0], "max": [2, 4, 6]}, "importance": -2, "blend_distance": 0.5,
                        "box_projection": true}])"));
    const auto& [layout, settings] = file.probes.value();
    EXPECT_EQ(layout.compute_light_positions(), std::vector{Vec3(1, 2, 3)});
    EXPECT_THAT(layout.reflection, testing::ElementsAre(testing::FieldsAre(Vec3(1, 2, 3), testing::_, 0.5f, -2, true)));
    EXPECT_THAT(settings, testing::FieldsAre(8, 32, 3));
}

TEST_F(SceneProbeTest, ErrorsIncludePathAndCause) {
    const auto get_error_message = [](const Result<SceneFile>& file) { return file ? "" : file.error().message; };
    using testing::HasSubstr;
    EXPECT_THAT(get_error_message(load_test_scene(R"("anchor": "lanturn")")),
                HasSubstr(R"(objects[0].anchor: no object is named "lanturn"; did you mean "lantern"?)"));
    EXPECT_THAT(get_error_message(load_test_scene(R"("name": "lantern", "anchor": "lantern")")),
                HasSubstr("2 objects are named"));
    for (const auto& [probes, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"("bounces": 0)", "probes.bounces is 0; expected an integer from 1 to 8"},
             {R"("light": {"counts": [2, 2, 2]})", "probes.light.box is missing; expected an object"},
             {R"("light": {"box": {"min": [0, 0], "max": [1, 1]}, "counts": [2, 2]})",
              "probes.light.counts is an array of 2 elements; expected 3 elements"},
             {R"("light": {"box": {"min": [0, 0], "max": [1, 1]}, "counts": [99, 99, 1]})",
              "probes: light probe count is 9801"},
             {R"("reflection": [{"box": {"min": [0, 0], "max": [1, 1]}, "blend_distance": -1}])",
              "probes.reflection[0].blend_distance is -1; expected 0 to"}}) {
        EXPECT_THAT(get_error_message(load_test_scene(R"("name": "card")", R"("effect": "glow.json")", probes)),
                    HasSubstr(message));
    }
}

}  // namespace
}  // namespace kineo::scene

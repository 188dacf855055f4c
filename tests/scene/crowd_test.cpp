#include <fmt/format.h>

#include "kineo/formats/glb_writer.h"
#include "kineo/scene/stage.h"
#include "render/render_fixture.h"
#include "support/temporary_directory.h"

namespace kineo::scene {
namespace {

class SceneCrowdTest : public testing::Test {
protected:
    /// A cube of side 2, which "hop" lifts by 4 in a second.
    SceneCrowdTest() {
        source::Model model = render::make_single_mesh_model(render::make_cube(), render::unlit_white);
        // A skeleton's rise would become root motion, which members that play by themselves ignore.
        model.nodes[0].kind = source::NodeKind::object;
        for (const char* name : {"unused", "stand", "hop"}) {
            const glm::dvec3 end(0, name == std::string("hop") ? 4 : 0, 0);
            const source::NodeTrack track{.translation = {.times = {0, 1}, .values = {glm::dvec3(0), end}}};
            model.clips.push_back({.name = name, .duration = 1, .node_tracks = {track}});
        }
        directory.write("cube.glb", test::unwrap(formats::write_glb(model)));
    }

    Result<SceneFile> load_test_scene(const std::string& keys, const std::string& object_keys = "") const {
        return load_scene(directory.write("scene.json", fmt::format(R"({{"background": "#000000", "ground": false,
            "camera": {{"position": [0, 0, 20], "height": 16}},
            "objects": [{{"model": "cube.glb", {} "crowd": {{{}}}}}]}})",
                                                                    object_keys, keys)));
    }

    test::TemporaryDirectory directory;
};

TEST_F(SceneCrowdTest, GenerateMembersWithinConfiguredRanges) {
    const SceneFile file =
        test::unwrap(load_test_scene(R"("count": 2000, "columns": 40, "spacing": [3, 5], "scatter": 0.1, "turn": 30,
        "scales": [1, 2], "tints": ["#ff0000", "#0000ff"], "clips": "hop", "speeds": [0.5, 1.5],
        "then": {"clips": ["stand"], "time": [2, 3], "over": 0.25},
        "props": [{"model": "cube.glb", "joint": "holder", "share": 0.25}])"));
    const auto& crowd = std::get<CrowdObject>(file.objects[0].content);
    using testing::AllOf, testing::Ge, testing::Le, testing::Property;
    EXPECT_THAT(crowd.model.character->clips,
                testing::ElementsAre(Property(&Clip::get_name, "hop"), Property(&Clip::get_name, "stand")));
    ASSERT_EQ(crowd.members.size(), 2000);
    for (int index = 0; const render::CrowdMember& member : crowd.members) {
        const auto [row, column] = std::div(index++, 40);
        EXPECT_NEAR(member.place.position.x, 3 * (column - 19.5), 0.3001);
        EXPECT_NEAR(member.place.position.z, 5 * (24.5 - row), 0.5001);
        EXPECT_LE(std::abs(member.place.yaw), glm::radians(30.0f));
        EXPECT_THAT(member.place.scale, AllOf(Ge(1), Le(2)));
        EXPECT_THAT(member.previous->options.speed, AllOf(Ge(0.5), Le(1.5)));
        EXPECT_THAT(member.playing, testing::FieldsAre(1, testing::_, AllOf(Ge(2), Le(3))));
    }
    // Four standard deviations.
    EXPECT_NEAR(std::ranges::count(crowd.members, std::optional(0u), &render::CrowdMember::prop), 500, 78);
    EXPECT_NEAR(std::ranges::count_if(crowd.members, [](const auto& member) { return member.tint.b == 0; }), 1000, 90);
    EXPECT_NEAR(file.duration, 3 + 0.25 + 2, 0.02);
}

TEST_F(SceneCrowdTest, AcceptCastShadowsAsChoiceOrBoolean) {
    const auto casts_shadows = [&](const std::string& keys) {
        return std::get<CrowdObject>(test::unwrap(load_test_scene(R"("count": 1)" + keys)).objects[0].content)
            .cast_shadows;
    };
    EXPECT_TRUE(casts_shadows(""));
    EXPECT_FALSE(casts_shadows(R"(, "cast_shadows": "off")"));
    EXPECT_FALSE(casts_shadows(R"(, "cast_shadows": false)"));
    EXPECT_FALSE(load_test_scene(R"("count": 1, "cast_shadows": "shadows-only")"));
}

TEST_F(SceneCrowdTest, UseObjectStartAndSpeed) {
    render::Renderer renderer = render::make_validated_renderer();
    const SceneFile file = test::unwrap(load_test_scene(R"("count": 2, "spacing": 6, "scatter": 0, "clips": "hop",
        "impostor_pixels": 8, "cast_shadows": false)",
                                                        R"("position": [1, -4], "start": 3, "speed": 0.5,)"));
    const Image image = test::unwrap(test::unwrap(Stage::create(renderer, file, {64, 64})).draw(3.5));
    for (const render::CrowdMember& member : std::get<CrowdObject>(file.objects[0].content).members) {
        const double height = 4 * glm::fract(member.playing.options.offset + 0.25) - 4;
        const glm::uvec2 pixel(32 + 4 * (member.place.position.x + 1), 32 - 4 * height);
        EXPECT_THAT(image.at(pixel.x, pixel.y - 2), render::has_color(render::white, 3));
        EXPECT_THAT(image.at(pixel.x, pixel.y + 2), render::has_color(render::white, 3));
    }
    EXPECT_NEAR(render::measure_red_area(image), 2 * 64, 8);
}

TEST_F(SceneCrowdTest, ErrorsIncludePathAndCause) {
    const auto expect_error = [&](const std::string& keys, const char* text, const std::string& object_keys = "") {
        const Result<SceneFile> file = load_test_scene(keys, object_keys);
        EXPECT_THAT(file ? "" : file.error().message, testing::HasSubstr(text));
    };
    expect_error(R"("count": 4000001)", "crowd.count is 4000001; expected an integer from 1 to 4000000");
    expect_error(R"("count": 1, "clips": ["hop", "skip"])", "crowd.clips[1]");
    expect_error(R"("count": 1, "scales": [0, 1])", "crowd.scales[0] is 0; expected more than 0");
    expect_error(R"("count": 1, "tint": "#ffffff")", "tints");
    expect_error(R"("count": 1, "props": [{"model": "cube.glb", "joint": "hand"}])", "props[0].joint");
    expect_error(R"("count": 1, "props": [{"model": "cube.glb", "joint": "holder", "share": 2}])",
                 "the sum of the shares is 2; expected at most 1");
    expect_error(R"("count": 1)", R"(objects[0]: unknown key "controller")", R"("controller": "any.json",)");
}

TEST_F(SceneCrowdTest, RejectTotalMemberCountAboveLimit) {
    const Result<SceneFile> file = parse_scene(R"({"objects": [{"model": "cube.glb", "crowd": {"count": 4000000}},
                                                               {"model": "cube.glb", "crowd": {"count": 1}}]})",
                                               directory.path());
    EXPECT_THAT(file ? "" : file.error().message, testing::HasSubstr("objects: the crowds have 4000001 members"));
}

}  // namespace
}  // namespace kineo::scene

#include "scene/playback/timeline_player.h"

#include "formats/controller/playback_helpers.h"
#include "kineo/scene/stage.h"
#include "support/models.h"

namespace kineo::scene {
namespace {

using test::unwrap;

TEST(TimelinePlayer, RootMotionIsIndependentOfFrameRate) {
    source::Model model;
    model.nodes.emplace_back();
    model.clips = {{.name = "stand", .duration = 1}, {.name = "walk", .duration = 1}};
    model.clips[1].root_path = {Vec4(0), Vec4(0, 0, 2, 0)};
    const Character character = test::cook_or_throw(model);
    const std::string_view text =
        R"({"parameters": {"go": 0}, "states": {"move": {"blend": "go", "children": {"stand": 0, "walk": 1}}}})";
    const Controller controller =
        unwrap(Controller::create(unwrap(load_controller(std::as_bytes(std::span(text)))).spec, character));
    const ControllerTrack track{controller, {{1, unwrap(controller.parameter("go")), 1, 2}}};

    TimelinePlayer single_step_player(Animator(character, controller), track);
    const RootMotion displacement = single_step_player.evaluate(4.0001).displacement;
    // Two seconds at half of 2 m/s on average, and one at full speed.
    EXPECT_NEAR(displacement.translation.z, 4, 0.005);

    TimelinePlayer stepped_player(Animator(character, controller), track);
    stepped_player.evaluate(9);
    for (int frame = 0; frame < 28; ++frame) stepped_player.evaluate(frame / 7.0);
    EXPECT_EQ(stepped_player.evaluate(4.0001).displacement, displacement);
}

TEST(TimelinePlayer, InsertedKeyAppliesWithoutRestart) {
    const Controller controller =
        unwrap(Controller::create(unwrap(load_controller(std::as_bytes(std::span(std::string_view(
                                             R"({"parameters": {"level": 0}, "states": {"idle": {}}})")))))
                                      .spec));
    const ParameterId level = unwrap(controller.parameter("level"));
    ControllerTrack track{controller, {{2, level, 7}}};
    TimelinePlayer player(Animator{controller}, track);
    EXPECT_EQ(player.evaluate(1.001).animator.get(level), 0);

    // 1.001 s is 0.6 steps after step 600.
    EXPECT_EQ(insert_parameter_key(1.001, level, 3, track).seconds, 1);
    EXPECT_EQ(player.evaluate(1.001).animator.get(level), 3);
    EXPECT_EQ(player.evaluate(2).animator.get(level), 7);
    EXPECT_EQ(player.evaluate(0.99).animator.get(level), 0);

    // Step 1196 is at 1.99333... s.
    EXPECT_EQ(insert_parameter_key(1.994, level, 5, track).seconds, 1.9933);
    EXPECT_EQ(player.evaluate(1195.0 / 600).animator.get(level), 3);
    EXPECT_EQ(player.evaluate(1196.0 / 600).animator.get(level), 5);
}

}  // namespace
}  // namespace kineo::scene

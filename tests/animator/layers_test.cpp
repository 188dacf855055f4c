// A controller's outputs: poses, morphs, curves and sprites.
#include <gtest/gtest.h>

#include "controller_harness.h"
#include "kineo/runtime.h"
#include "support/allocations.h"
#include "support/flipbooks.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

/// Joints hips, spine, hand and leg, and a morph. "low" holds every x and the morph at 1 and "high" at 5; "rise" takes
/// them from 10 to 12.
Character make_layered_character() {
    source::Model model;
    model.add_joint("rig:hand", model.add_joint("rig:spine", model.add_joint("rig:hips")));
    model.add_joint("rig:leg", 0);
    model.meshes.push_back({.positions = {{}}, .morphs = {{"smile", {0}, {{1, 0, 0}}}}});
    model.instances.push_back({.bindings = {{0}}});
    for (const auto& [name, from, to] : {std::tuple("low", 1.0, 1.0), {"high", 5.0, 5.0}, {"rise", 10.0, 12.0}}) {
        source::Clip& clip = model.clips.emplace_back(source::Clip{.name = name, .duration = 1});
        for (uint32_t node = 0; node < 4; ++node) {
            clip.node_tracks.push_back({node, {.times = {0, 1}, .values = {{from, 0, 0}, {to, 0, 0}}}});
        }
        clip.morph_tracks.push_back({.weight = {.times = {0, 1}, .values = {from, to}}});
    }
    return cook_or_throw(model);
}

/// Hips, spine, hand, leg and morph.
void expect_values(const Character& character, Animator& animator, const std::array<float, 5>& expected) {
    size_t index = 0;
    for (const char* name : {"hips", "spine", "hand", "leg"}) {
        EXPECT_NEAR(animator.pose().get_joint(character.skeleton.joint(name).value()).translation.x, expected[index++],
                    1e-3)
            << name;
    }
    EXPECT_NEAR(animator.pose().morph_weights()[0], expected[4], 1e-3);
}

void expect_layer_result(const spec::Layer& layer, const std::array<float, 5>& expected,
                         std::vector<spec::Clip> clips = {}) {
    const Character character = make_layered_character();
    spec::Controller spec = make_single_layer_spec({.states = {make_state("low")}}, std::move(clips));
    spec.layers.push_back(layer);
    Animator animator(character, create_controller(spec, character));
    ASSERT_TRUE(animator.set("x", 0.5) && animator.set("a"));
    animator.advance(0.5);
    expect_values(character, animator, expected);
}

TEST(Layers, OverrideByWeightAndMask) {
    const spec::Machine high{.states = {make_state("high")}};
    expect_layer_result({.machine = high, .weight = 0.5, .weight_parameter = "x"}, {2, 2, 2, 2, 2});
    expect_layer_result({.machine = high, .mask = {"spine"}}, {1, 5, 5, 1, 1});
    expect_layer_result({.machine = high, .mask = {"hips", "hand", "smile"}, .except = {"rig:spine"}}, {5, 1, 5, 5, 5});
    expect_layer_result({.machine = high, .except = {"leg"}}, {5, 5, 5, 1, 5});
}

TEST(Layers, FadeInFromAnEmptyState) {
    expect_layer_result({.machine = {.states = {{"empty", {}, {{"high", {{"a"}}, 2}}}, make_state("high")}}},
                        {2, 2, 2, 2, 2});
}

TEST(Layers, AddTheDifferenceFromAReference) {
    const spec::Layer additive_layer{.machine = {.states = {make_state("rise")}}, .additive = true, .except = {"leg"}};
    expect_layer_result(additive_layer, {2, 2, 2, 1, 2});
    expect_layer_result(additive_layer, {7, 7, 7, 1, 7}, {{.name = "rise", .reference = "high"}});
    expect_layer_result(additive_layer, {0, 0, 0, 1, 0}, {{.name = "rise", .reference_seconds = 1}});
}

TEST(Layers, DirectTreeAddsChildrenToRestPose) {
    const spec::Motion direct_tree{.blend = spec::Blend::direct,
                                   .children = {{.clip = "low", .weight = "a"}, {.clip = "high", .weight = "x"}}};
    spec::Controller spec = make_single_layer_spec({.states = {{"both", direct_tree}}});
    spec.parameters[4].type = spec::Type::number;
    const Character character = make_layered_character();
    Animator animator(character, create_controller(spec, character));
    for (const auto& [low, high, sum] : {std::tuple(1.0, 1.0, 6.0f), {0.5, 0.1, 1.0f}}) {
        ASSERT_TRUE(animator.set("a", low) && animator.set("x", high));
        animator.advance(0);
        expect_values(character, animator, {sum, sum, sum, sum, sum});
    }
}

TEST(Layers, ErrorNamesUnknownMaskJointOrClip) {
    spec::Controller spec = make_single_layer_spec({.states = {make_state("low")}});
    spec.layers[0].mask = {"spin"};
    EXPECT_EQ(Controller::create(spec, make_layered_character()).error().message,
              R"(layer "base": there is no joint or morph "spin"; did you mean "spine"?)");
    EXPECT_EQ(Controller::create(make_single_layer_spec({.states = {make_state("hihg")}}), make_layered_character())
                  .error()
                  .message,
              R"(layer "base": state "hihg": there is no clip "hihg"; did you mean "high"?)");
}

TEST(CrossFade, StartsFromCurrentPoseWithoutController) {
    const Character character = make_layered_character();
    Animator animator(character);
    animator.cross_fade(character.clips[1], 1);
    animator.advance(0.4);
    expect_values(character, animator, {2, 2, 2, 2, 2});
    animator.cross_fade(character.clips[0], 1);
    expect_values(character, animator, {2, 2, 2, 2, 2});
    animator.advance(0.5);
    expect_values(character, animator, {1.5, 1.5, 1.5, 1.5, 1.5});
    animator.edit_pose().set_joint(0, {.translation = {9, 0, 0}});
    EXPECT_TRUE(is_near(animator.model_pose().get_position(0), {9, 0, 0}));
}

TEST(Curves, DriveMorphsAndEffectParameters) {
    const std::vector<spec::Curve> curves{{"smile", {{0, 0}, {1, 6}}}, {"tint.y", {{0, 1}}}};
    const spec::Layer emission_layer{.machine = {.states = {make_state("glow")}}, .weight = 0.5};
    expect_layer_result(emission_layer, {1, 1, 1, 1, 2}, {{.name = "glow", .duration = 1, .curves = curves}});

    ControllerHarness harness(
        make_single_layer_spec({.states = {make_state("dim", {{"glow", {{"a"}}, 2}}), make_state("glow")}},
                               {{.name = "glow", .curves = curves}}));
    harness.step(0.5, {{"a", 1}});
    EXPECT_EQ(harness.animator.curve(harness.controller.find_curve("smile").value(), 7), 6);
    const Effect effect = Effect::create({.parameters = {{"tint", {0.5, 0.5, 0.5}}, {"smile", {-1}}}}).value();
    std::array<float, 4> parameters{9, 9, 9, 9};
    harness.animator.drive(effect, parameters);
    EXPECT_EQ(parameters, (std::array<float, 4>{9, 0.625, 9, 0}));
}

TEST(Sprites, EightDirectionBlendTreePreservesPhase) {
    std::vector<SpriteSequence> clips;
    spec::Motion walk{.blend = spec::Blend::simple_directional, .x = "x", .y = "y"};
    for (uint32_t direction_index = 0; direction_index < 8; ++direction_index) {
        clips.push_back({std::to_string(direction_index),
                         {{2 * direction_index, 0.5}, {2 * direction_index + 1, 0.5}},
                         {},
                         {{"step", 0.5}}});
        walk.children.push_back({std::to_string(direction_index),
                                 {std::cos(direction_index * 0.785398), std::sin(direction_index * 0.785398)}});
    }
    const Flipbook flipbook = make_grid_flipbook(4, 4, 16, 2, clips);
    Animator animator(flipbook, create_controller(make_single_layer_spec({.states = {{"walk", walk}}}), flipbook));
    for (uint32_t direction_index = 0; direction_index < 8; ++direction_index) {
        ASSERT_TRUE(animator.set("x", std::cos(direction_index * 0.785398 + 0.3)) &&
                    animator.set("y", std::sin(direction_index * 0.785398 + 0.3)));
        float steps = 0;
        animator.advance(0.5, [&](const PassedEvent& passed) { steps += passed.weight; });
        EXPECT_EQ(animator.sprite().index, 2 * direction_index + (direction_index + 1) % 2);
        EXPECT_NEAR(steps, (direction_index + 1) % 2, 1e-6);
    }
}

TEST(Sprites, WrapOnceHoldsLastFrame) {
    const Flipbook flipbook = make_four_frame_flipbook();
    Animator animator(flipbook);
    EXPECT_TRUE(animator.sprite().empty());
    animator.play(flipbook.clips[0], {.wrap = Wrap::once});
    animator.advance(100);
    EXPECT_EQ(animator.sprite().index, 3);
}

TEST(Controllers, UpdateDoesNotAllocate) {
    const Character character = make_layered_character();
    spec::Controller spec = make_single_layer_spec(
        {.states = {make_state("low"), make_state("high")},
         .any_state = {{.to = "high", .conditions = {{"a"}}, .duration = 1, .to_self = true}}},
        {{.name = "high", .wrap = Wrap::once, .events = {{"e", 0}}, .curves = {{"smile", {{0, 1}}}}}});
    spec.layers.push_back({.machine = {.states = {make_state("rise")}}, .additive = true, .mask = {"spine"}});
    Animator animator(character, create_controller(spec, character));
    std::vector<std::byte> bytes(animator.state_size());
    int events = 0;

    const size_t allocations_before = get_allocation_count();
    for (int frame = 0; frame < 40; ++frame) {
        const bool is_set = animator.set("a").has_value();
        animator.advance(0.1, [&](const PassedEvent&) { events += is_set ? 1 : 0; });
        reach(character.skeleton, {0, 1, 3}, {}, animator.edit_pose());
        animator.skinning_matrices();
        animator.save(bytes);
        events += animator.restore(bytes) ? 0 : 1000;
    }
    EXPECT_EQ(get_allocation_count(), allocations_before);
    EXPECT_EQ(events, 40);
}

}  // namespace
}  // namespace kineo::test

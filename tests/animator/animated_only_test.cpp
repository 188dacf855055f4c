// Override layers that change only the tracks for which their clips have keys.
#include <gtest/gtest.h>

#include "controller_harness.h"
#include "kineo/archive/open.h"
#include "kineo/archive/write.h"
#include "support/models.h"

namespace kineo::test {
namespace {

/// Every clip holds a pose. "walk" has both joints at x = 1 with scale 2, and the morph at 1. "blink" has keys only for
/// the eyelid's translation (x = 5), "kick" for the leg's (x = 9), and "stand" for the leg's and the morph, at rest.
Character make_blinker() {
    source::Model model;
    model.add_joint("eyelid", model.add_joint("leg"));
    model.meshes.push_back({.positions = {{}}, .morphs = {{"smile", {0}, {{1, 0, 0}}}}});
    model.instances.push_back({.bindings = {{0}}});
    const auto make_track = [](uint32_t node, double x) {
        return source::NodeTrack{node, {.times = {0, 1}, .values = {{x, 0, 0}, {x, 0, 0}}}};
    };
    const auto make_morph_track = [](double weight) {
        return source::MorphTrack{.weight = {.times = {0}, .values = {weight}}};
    };
    model.clips = {{"walk", 1, {make_track(0, 1), make_track(1, 1)}, {make_morph_track(1)}},
                   {"blink", 1, {make_track(1, 5)}},
                   {"kick", 1, {make_track(0, 9)}},
                   {"stand", 1, {make_track(0, 0)}, {make_morph_track(0)}}};
    for (source::NodeTrack& track : model.clips[0].node_tracks) track.scale.add(0, {2, 2, 2});
    return cook_or_throw(model);
}

/// Plays `machine` over "walk" for half a second, after a round trip through a .kineo file. `expected` is the leg's x,
/// the eyelid's x and the morph's weight.
void expect_override(const spec::Machine& machine, double weight, Vec3 expected) {
    const Character source = make_blinker();
    spec::Controller spec = make_single_layer_spec({.states = {make_state("walk")}});
    spec.layers.push_back({.machine = machine, .weight = weight, .animated_only = true});
    const AlignedBytes file = unwrap(write_archive({.character = &source, .controller = &spec}));
    const Character character = unwrap(open_character(file));
    Animator animator(character, create_controller(unwrap(open_controller(file)), character));
    ASSERT_TRUE(animator.set("a") && animator.set("x", 1));
    animator.advance(0.5);
    for (const int joint : {0, 1}) {
        EXPECT_NEAR(animator.pose().get_joint(joint).translation.x, expected[joint], 1e-3) << joint;
        EXPECT_NEAR(animator.pose().get_joint(joint).scale.x, 2, 1e-3) << joint;
    }
    EXPECT_NEAR(animator.pose().morph_weights()[0], expected.z, 1e-3);
}

TEST(AnimatedOnly, PreservesTracksWithoutKeys) {
    expect_override({.states = {make_state("blink")}}, 1, {1, 5, 1});
    expect_override({.states = {make_state("blink")}}, 0.25, {1, 2, 1});
}

TEST(AnimatedOnly, OverridesWithKeysThatEqualTheRestPose) {
    expect_override({.states = {make_state("stand")}}, 1, {0, 1, 0});
}

TEST(AnimatedOnly, FadesEachTrackToOrFromTheLayerBelow) {
    expect_override({.states = {make_state("blink", {{"kick", {{"a"}}, 2}}), make_state("kick")}}, 1, {3, 4, 1});
}

TEST(AnimatedOnly, DirectTreeAppliesEachChildAtFullWeight) {
    const spec::Motion direct_tree{.blend = spec::Blend::direct,
                                   .children = {{.clip = "blink", .weight = "x"}, {.clip = "kick", .weight = "x"}}};
    expect_override({.states = {{"both", direct_tree}}}, 1, {9, 5, 1});
}

}  // namespace
}  // namespace kineo::test

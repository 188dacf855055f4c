#include "kineo/animator/animator.h"

#include "kineo/runtime.h"
#include "support/allocations.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(AnimatorPlayback);

/// One joint that rests at x = 5 and slides from 0 to 2 in two seconds.
Character make_sliding_character() {
    source::Model model;
    source::NodeTrack track{model.add_joint("slider", {}, {.translation = {5, 0, 0}})};
    track.translation.add(0, {0, 0, 0});
    track.translation.add(2, {2, 0, 0});
    model.clips.push_back({.name = "slide", .duration = 2, .node_tracks = {track}});
    return cook_or_throw(model);
}

TEST_P(AnimatorPlayback, HoldsRestPoseUntilClipIsPlayed) {
    const Character character = make_sliding_character();
    Animator animator(character);
    animator.advance(1);
    EXPECT_TRUE(is_near(animator.model_pose().get_position(0), {5, 0, 0}));
    EXPECT_TRUE(is_near(animator.skinning_matrices()[0].get_translation(), {0, 0, 0}));
}

TEST_P(AnimatorPlayback, UpdatesPoseAndMatricesEachStep) {
    const Character character = make_sliding_character();
    Animator animator(character);
    animator.play(character.clips[0], {.wrap = Wrap::ping_pong});
    for (const double x : {0.75, 1.5, 1.75, 1.0, 0.25, 0.5}) {
        animator.advance(0.75);
        EXPECT_TRUE(is_near(animator.skinning_matrices()[0].get_translation(), {x - 5, 0, 0}, 1e-4));
        EXPECT_TRUE(is_near(animator.pose().get_joint(0).translation, {x, 0, 0}, 1e-4));
    }
}

TEST_P(AnimatorPlayback, HoldsTheLastPoseOfAClipPlayedOnce) {
    const Character character = make_sliding_character();
    Animator animator(character);
    animator.play(character.clips[0], {.wrap = Wrap::once});
    animator.advance(100);
    EXPECT_TRUE(is_near(animator.model_pose().get_position(0), {2, 0, 0}, 1e-4));
    EXPECT_TRUE(animator.status().finished);
}

TEST_P(AnimatorPlayback, UpdateDoesNotAllocate) {
    Rng rng(1);
    source::Model model = make_random_rig({}, rng);
    add_random_mesh(model, 100, 6, 3, rng);
    model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
    const size_t allocations_before_cooking = get_allocation_count();
    const Character character = cook_or_throw(model);
    ASSERT_GT(get_allocation_count(), allocations_before_cooking);

    Animator animator(character);
    PoseWorkspace workspace(character.skeleton);
    const std::array samples{ClipSample{character.clips.data(), 0.2}, ClipSample{&character.clips[1], 0.7}};
    std::vector<Mat3x4> palettes(2 * character.skin.size());
    std::vector<Vec3> positions(100);
    std::vector<Vec3> normals(100);
    std::vector<Vec4> tangents(100);

    const size_t allocations_before = get_allocation_count();
    for (int frame = 0; frame < 10; ++frame) {
        animator.play(character.clips[frame % 2]);
        animator.advance(0.3);
        deform(character.meshes[0], character.instances[0], animator.skinning_matrices(),
               animator.pose().morph_weights(), {positions, normals, tangents});
        blend(workspace.pose, animator.pose(), 0.5f, workspace.pose);
        to_skinning(character, samples, 1 + frame % 2, workspace, palettes);
    }
    EXPECT_EQ(get_allocation_count(), allocations_before);
}

}  // namespace
}  // namespace kineo::test

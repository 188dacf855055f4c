// The results that docs/limits.md promises for odd steps, weights and sizes.
#include "controller_harness.h"
#include "kineo/animator/crowd.h"
#include "kineo/flipbook/batch.h"
#include "support/arm.h"
#include "support/flipbooks.h"
#include "support/models.h"
#include "support/near.h"

namespace kineo::test {
namespace {

/// An arm with a stud at its wrist, (4, 0, 0). The clip "lift" raises it from 1 m to 2 m; "held" has no length and
/// holds it at 5 m; "vanish" scales it from 1 to 0.
source::Model make_lifting_arm(std::initializer_list<Influence> weights = {{2, 1}}) {
    source::Model model = make_arm_model();
    add_point_mesh(model, "stud", {4, 0, 0}, weights);
    model.clips = {
        {.name = "lift",
         .duration = 1,
         .node_tracks = {{.translation = {.times = {0, 1}, .values = {{0, 1, 0}, {0, 2, 0}}}}}},
        {.name = "held", .duration = 0, .node_tracks = {{.translation = {.times = {0}, .values = {{0, 5, 0}}}}}},
        {.name = "vanish",
         .duration = 1,
         .node_tracks = {{.scale = {.times = {0, 1}, .values = {{1, 1, 1}, {0, 0, 0}}}}}}};
    return model;
}

testing::AssertionResult is_vertex_at(const Character& character, Animator& animator, Vec3 expected) {
    return is_near(compute_deformed_positions(character, animator.pose()).at(0), expected, 1e-3);
}

TEST(ExtremeSteps, IgnoreNanAndClampInfinity) {
    const Character character = cook_or_throw(make_lifting_arm());
    for (const auto& [step, height] :
         {std::pair{std::nan(""), 1.5}, {-0.25, 1.25}, {1e300, 2}, {HUGE_VAL, 2}, {-HUGE_VAL, 1}}) {
        Animator animator(character);
        Crowd crowd;
        const MemberId member = crowd.add(crowd.add_group(character));
        animator.play(character.clips[0], {.wrap = Wrap::once});
        crowd.play(member, character.clips[0], {.wrap = Wrap::once});
        for (const double seconds : {0.5, step}) {
            animator.advance(seconds);
            crowd.advance(seconds);
        }
        EXPECT_TRUE(is_vertex_at(character, animator, {4, height, 0})) << step;
        EXPECT_TRUE(std::ranges::equal(crowd.skinning_matrices(member), animator.skinning_matrices())) << step;
    }
}

TEST(ExtremeSteps, LoopContinuesAfterInfiniteStep) {
    const Character character = cook_or_throw(make_lifting_arm());
    Animator animator(character);
    animator.play(character.clips[0], {.wrap = Wrap::loop});
    for (const double step : {0.25, HUGE_VAL, 0.25}) animator.advance(step);
    EXPECT_TRUE(is_vertex_at(character, animator, {4, 1.5, 0}));
}

TEST(ExtremeSteps, SpriteBatchSaturatesLikeClock) {
    const Flipbook flipbook = make_four_frame_flipbook({.wrap = Wrap::once});
    for (const auto& [step, frame] :
         {std::pair{std::nan(""), 2U}, {-1, 1}, {1e300, 3}, {HUGE_VAL, 3}, {-HUGE_VAL, 0}}) {
        SpriteBatch batch(flipbook);
        batch.add(flipbook.clips[0]);
        batch.advance(2.5);
        batch.advance(step);
        SpriteInstance instance;
        batch.write({&instance, 1});
        EXPECT_EQ(instance.frame, frame) << step;
    }
}

TEST(ExtremeSteps, KeepEffectUniformsFinite) {
    EffectState state(
        unwrap(Effect::create({.nodes = {{"grown", "multiply", {{"", "time"}, {"", "uv.x"}}}}, .colour = "grown"})));
    for (const double seconds : {std::nan(""), HUGE_VAL, -1e300}) {
        state.update({.seconds = seconds});
        ASSERT_FALSE(state.uniforms().empty());
        for (const Vec4 uniform : state.uniforms()) EXPECT_TRUE(std::isfinite(uniform.x)) << seconds;
    }
}

TEST(ZeroValues, ZeroDurationClipHoldsPose) {
    const Character character = cook_or_throw(make_lifting_arm());
    for (const Wrap wrap : {Wrap::once, Wrap::loop, Wrap::ping_pong}) {
        Animator animator(character);
        animator.play(character.clips[1], {.wrap = wrap});
        for (const double step : {0.0, 0.3, -2.0, HUGE_VAL}) {
            animator.advance(step);
            EXPECT_TRUE(is_vertex_at(character, animator, {4, 5, 0})) << step;
        }
    }
}

TEST(ZeroValues, ZeroWeightTreeOrLayerKeepsRestPose) {
    const Character character = cook_or_throw(make_lifting_arm());
    const spec::Motion tree{
        .blend = spec::Blend::direct, .normalise = true, .children = {{.clip = "held", .weight = "x"}}};
    spec::Controller spec = make_single_layer_spec({.states = {{"mix", tree}}});
    spec.layers.push_back({.name = "top", .machine = {.states = {make_state("lift")}}, .weight = 0});
    Animator animator(character, create_controller(spec, character));
    animator.advance(0.5);
    EXPECT_TRUE(is_vertex_at(character, animator, {4, 0, 0}));
}

TEST(ZeroValues, ZeroWeightVertexUsesFirstBinding) {
    const Character character = cook_or_throw(make_lifting_arm({{2, 0}}));
    Animator animator(character);
    animator.play(character.clips[1]);
    EXPECT_TRUE(is_vertex_at(character, animator, {4, 5, 0}));
}

TEST(ZeroValues, ZeroScaleCollapsesOntoJoint) {
    const Character character = cook_or_throw(make_lifting_arm());
    Animator animator(character);
    animator.play(character.clips[2], {.wrap = Wrap::once});
    animator.advance(1);
    EXPECT_TRUE(is_vertex_at(character, animator, {0, 0, 0}));
}

}  // namespace
}  // namespace kineo::test

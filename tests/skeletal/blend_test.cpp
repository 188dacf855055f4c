#include <algorithm>
#include <cmath>

#include "kineo/runtime.h"
#include "support/models.h"
#include "support/near.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(Blend);

Quat make_z_rotation(float degrees) {
    return glm::angleAxis(glm::radians(degrees), Vec3(0, 0, 1));
}

Pose make_uniform_pose(const Transform& transform, float weight) {
    Pose pose(21, 18);
    for (size_t joint = 0; joint < 21; ++joint) pose.set_joint(joint, transform);
    std::ranges::fill(pose.morph_weights(), weight);
    return pose;
}

void expect_equal_poses(const Pose& actual, const Pose& expected) {
    for (size_t joint = 0; joint < expected.get_joint_count(); ++joint) {
        const Transform a = actual.get_joint(joint);
        const Transform b = expected.get_joint(joint);
        EXPECT_TRUE(is_near(a.translation, b.translation));
        EXPECT_TRUE(is_near(a.scale, b.scale));
        for (const Vec3 axis : {Vec3(1, 0, 0), Vec3(0, 1, 0)})
            EXPECT_TRUE(is_near(a.rotation * axis, b.rotation * axis));
    }
    for (size_t morph = 0; morph < expected.morph_weights().size(); ++morph) {
        EXPECT_NEAR(actual.morph_weights()[morph], expected.morph_weights()[morph], 1e-6);
    }
}

TEST_P(Blend, InterpolatesRotationsByShorterArc) {
    Pose pose = make_uniform_pose({{0, 0, 0}, make_z_rotation(170), {1, 1, 1}}, 0.2f);
    blend(pose, make_uniform_pose({{2, 4, 6}, make_z_rotation(-150), {3, -1, 1}}, 0.6f), 0.5f, pose);
    expect_equal_poses(pose, make_uniform_pose({{1, 2, 3}, make_z_rotation(190), {2, 0, 1}}, 0.4f));
}

TEST_P(Blend, ClampsWeight) {
    const Pose from = make_uniform_pose({{1, 0, 0}, make_z_rotation(10)}, 0);
    const Pose to = make_uniform_pose({{0, 1, 0}, make_z_rotation(80)}, 1);
    Pose out = from;
    for (const float weight : {0.0f, -3.0f, NAN, 1.0f, INFINITY}) {
        blend(from, to, weight, out);
        expect_equal_poses(out, weight > 0 ? to : from);
    }
}

TEST_P(Blend, AdditiveOnReferenceGivesTarget) {
    const Pose reference = make_uniform_pose({{1, 2, 3}, glm::angleAxis(1.0f, Vec3(1, 0, 0)), {2, 0, -1}}, 0.25f);
    const Pose target = make_uniform_pose({{0, 5, 3}, glm::angleAxis(2.5f, Vec3(0, 0.6f, 0.8f)), {3, 4, -2}}, 1);
    Pose out = reference;
    blend_additive(out, reference, target, 1, out);
    expect_equal_poses(out, target);
}

TEST_P(Blend, AdditiveAppliesWeightedDeltaInLocalSpace) {
    const Quat tilt = glm::angleAxis(0.7f, Vec3(1, 0, 0));
    Pose out = make_uniform_pose({{1, 0, 0}, tilt, {4, 4, 4}}, 0.1f);
    blend_additive(out, make_uniform_pose({{0, 1, 0}, make_z_rotation(10), {2, 2, 2}}, 0.2f),
                   make_uniform_pose({{0, 3, 0}, make_z_rotation(70), {4, 2, 2}}, 0.6f), 0.5f, out);
    expect_equal_poses(out, make_uniform_pose({{1, 1, 0}, tilt * make_z_rotation(30), {6, 4, 4}}, 0.3f));
}

TEST_P(Blend, MaskScalesJointAndMorphWeights) {
    const Pose from = make_uniform_pose({}, 0);
    const Pose to = make_uniform_pose({{4, 0, 0}, make_z_rotation(80)}, 1);
    Mask mask(Skeleton(std::vector<Joint>(21), from));
    mask.set_joint(17, 1);
    mask.set_morph(16, 0.5f);
    Pose expected = from;
    expected.set_joint(17, {{2, 0, 0}, make_z_rotation(40)});
    expected.morph_weights()[16] = 0.25f;

    Pose out = from;
    blend(from, to, 0.5f, out, &mask);
    expect_equal_poses(out, expected);
    blend_additive(from, from, to, 0.5f, out, &mask);
    expect_equal_poses(out, expected);
}

/// Clips that hold one joint at x = 0, 3 and 9, turned by -40, 0 and 40 degrees.
Character make_three_clip_character() {
    source::Model model;
    model.add_joint("joint");
    for (const auto& [x, degrees] : {std::pair(0.0, -40.0f), {3.0, 0.0f}, {9.0, 40.0f}}) {
        source::NodeTrack track;
        track.translation.add(0, {x, 0, 0});
        track.rotation.add(0, glm::dquat(make_z_rotation(degrees)));
        model.clips.push_back({.node_tracks = {track}});
    }
    return cook_or_throw(model);
}

TEST_P(Blend, NormalizesClipWeights) {
    const Character character = make_three_clip_character();
    const auto sample_blended_joint = [&](float a, float b, float c) {
        Pose pose(character.skeleton);
        sample(std::array{ClipSample{character.clips.data(), 0, a}, ClipSample{&character.clips[1], 0, b},
                          ClipSample{&character.clips[2], 0, c}},
               pose);
        return pose.get_joint(0);
    };
    EXPECT_TRUE(is_near(sample_blended_joint(2, 4, 2).translation, {3.75, 0, 0}));
    EXPECT_TRUE(is_near(sample_blended_joint(2, 4, 2).rotation * Vec3(1, 0, 0), {1, 0, 0}));
    EXPECT_TRUE(is_near(sample_blended_joint(NAN, 1e-30f, 1e-30f).rotation * Vec3(1, 0, 0),
                        make_z_rotation(20) * Vec3(1, 0, 0)));
    EXPECT_TRUE(is_near(sample_blended_joint(-1, 0, 5).translation, {9, 0, 0}));
    EXPECT_TRUE(is_near(sample_blended_joint(0, 0, 0).translation, {0, 0, 0}));
}

TEST_P(Blend, FusedSamplingMatchesSeparateBlend) {
    Rng rng(4);
    source::Model model = make_random_rig({}, rng);
    add_random_mesh(model, 20, 2, 19, rng);
    model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
    const Character character = cook_or_throw(model);

    Pose expected(character.skeleton);
    Pose actual(character.skeleton);
    sample(character.clips[0], 0.3, expected);
    sample(character.clips[1], 0.8, actual);
    blend(expected, actual, 0.25f, expected);
    sample(std::array{ClipSample{character.clips.data(), 0.3, 3}, ClipSample{&character.clips[1], 0.8, 1}}, actual);
    expect_equal_poses(actual, expected);
}

}  // namespace
}  // namespace kineo::test

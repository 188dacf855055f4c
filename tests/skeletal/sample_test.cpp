#include <algorithm>

#include "kineo/runtime.h"
#include "support/models.h"
#include "support/targets.h"

namespace kineo::test {
namespace {

KINEO_SUITE_ON_EVERY_TARGET(Sampling);

Character make_large_character() {
    Rng rng(11);
    source::Model model = make_random_rig({.joint_count = 300, .max_parent_distance = 60}, rng);
    add_random_mesh(model, 10, 2, 20, rng);
    model.clips = {make_random_clip(model, rng), make_random_clip(model, rng)};
    return cook_or_throw(model);
}

bool has_equal_prefix_blocks(const Pose& partial_pose, const Pose& full_pose) {
    return std::ranges::equal(std::as_bytes(partial_pose.get_blocks()),
                              std::as_bytes(full_pose.get_blocks().first(partial_pose.get_blocks().size())));
}

TEST_P(Sampling, PartialPoseMatchesPrefixOfFullPose) {
    const Character character = make_large_character();
    const std::array<ClipSample, 2> samples{{{character.clips.data(), 0.31, 1}, {&character.clips[1], 0.77, 2}}};
    Pose full_pose(character.skeleton);
    sample(samples, full_pose);
    for (const size_t joints : {16, 48, 128, 144, 288}) {
        Pose partial_pose(joints, 0);
        sample(samples, partial_pose);
        EXPECT_TRUE(has_equal_prefix_blocks(partial_pose, full_pose)) << joints;
    }
}

TEST_P(Sampling, PartialPoseHasAllMorphWeights) {
    const Character character = make_large_character();
    const std::array<ClipSample, 2> samples{{{character.clips.data(), 0.31, 1}, {&character.clips[1], 0.77, 2}}};
    Pose full_pose(character.skeleton);
    sample(samples, full_pose);
    for (const size_t joint_count : {16, 128, 144}) {
        Pose partial_pose(joint_count, 20);
        sample(samples, partial_pose);
        EXPECT_TRUE(has_equal_prefix_blocks(partial_pose, full_pose)) << joint_count;
        EXPECT_TRUE(std::ranges::equal(partial_pose.morph_weights(), full_pose.morph_weights())) << joint_count;
    }
}

TEST_P(Sampling, SampleEachMatchesIndividualSampling) {
    const Character character = make_large_character();
    Rng rng(1);
    // More clips in a blend than are looked ahead to, and some that don't count.
    constexpr size_t clips_each = 7;
    std::vector<ClipSample> samples(5 * clips_each);
    for (size_t index = 0; index < samples.size(); ++index) {
        const bool has_weight = index % clips_each == 6 || rng.next_index(4) == 0;
        samples[index] = {&character.clips[rng.next_index(2)], rng.next_uniform(0, 1), has_weight ? 1.0f : 0.0f};
    }

    Pose pose(character.skeleton);
    Pose expected_pose(character.skeleton);
    size_t call_count = 0;
    sample_each(samples, clips_each, pose, [&](size_t index) {
        EXPECT_EQ(index, call_count++);
        std::vector<ClipSample> weighted_samples;
        std::ranges::copy_if(std::span(samples).subspan(index * clips_each, clips_each),
                             std::back_inserter(weighted_samples),
                             [](const ClipSample& clip_sample) { return clip_sample.weight > 0; });
        sample(weighted_samples, expected_pose);
        EXPECT_TRUE(has_equal_prefix_blocks(pose, expected_pose)) << index;
    });
    EXPECT_EQ(call_count, 5);
}

}  // namespace
}  // namespace kineo::test

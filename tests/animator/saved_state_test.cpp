#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "kineo/animator/crowd.h"
#include "kineo/load/files.h"
#include "saved_state_v1.h"

namespace kineo::test {
namespace {

class SavedStateVersions : public testing::Test {
protected:
    static std::vector<std::byte> read_v1_state(const std::string& name) {
        return unwrap(read_file(std::filesystem::path(KINEO_SAVED_STATES) / (name + ".bin")));
    }

    static auto match_clip(uint32_t clip, float weight, double seconds) {
        return testing::FieldsAre(clip, testing::FloatNear(weight, 1e-6f), testing::DoubleNear(seconds, 1e-6));
    }

    const Character character = make_v1_character();
    const Controller controller = create_controller(make_v1_spec(), character);
    Animator animator{character, controller};
};

// The files follow one animator: x = 0.5 and n = 3; 0.125 s of idle; 0.25 s into a fade to walk; 0.5 s into a fade to
// run; then 15 more interruptions, 0.125 s apart.
TEST_F(SavedStateVersions, Version1IsRestored) {
    using testing::ElementsAre;
    ASSERT_TRUE(animator.restore(read_v1_state("initial")));
    EXPECT_EQ(animator.get(*controller.parameter("x")), 0.5);
    EXPECT_EQ(animator.get(*controller.parameter("n")), 3);
    EXPECT_THAT(animator.clips(), ElementsAre(match_clip(0, 1, 0)));

    ASSERT_TRUE(animator.restore(read_v1_state("steady")));
    EXPECT_THAT(animator.clips(), ElementsAre(match_clip(0, 1, 0.125)));

    ASSERT_TRUE(animator.restore(read_v1_state("fading")));
    EXPECT_THAT(animator.clips(), ElementsAre(match_clip(0, 0.75f, 0.375), match_clip(1, 0.25f, 0.25)));
    EXPECT_THAT(animator.clips(1), ElementsAre(match_clip(1, 1, 0.375)));

    ASSERT_TRUE(animator.restore(read_v1_state("interrupted")));
    EXPECT_THAT(animator.clips(),
                ElementsAre(match_clip(0, 0.375f, 0.375), match_clip(1, 0.125f, 0.25), match_clip(2, 0.5f, 0.5)));
    animator.advance(0.25);
    EXPECT_THAT(animator.clips(),
                ElementsAre(match_clip(0, 0.1875f, 0.625), match_clip(1, 0.0625f, 0.5), match_clip(2, 0.75f, 0.75)));
    EXPECT_NEAR(animator.root_motion().translation.z / 0.25, 0.375 * 0.25 * 1.6 + 0.625 * 4.2, 1e-5);
}

TEST_F(SavedStateVersions, Version1WithTenSourceClipsIsRestoredInACrowd) {
    Crowd crowd;
    const MemberId member = crowd.add(crowd.add_group(character, controller));
    ASSERT_TRUE(crowd.restore(member, read_v1_state("interrupted_often")));
    ASSERT_EQ(crowd.clips(member).size(), 11);
    EXPECT_THAT(crowd.clips(member).back(), match_clip(2, 0.125f, 0.125));
    crowd.advance(1);
    EXPECT_THAT(crowd.clips(member), testing::ElementsAre(match_clip(2, 1, 0.125)));
}

// A finished run fades to a walk at half speed for 0.5 s, then to idle for 0.25 s.
TEST_F(SavedStateVersions, Version1WithoutAControllerIsRestored) {
    Animator direct_animator(character);
    ASSERT_TRUE(direct_animator.restore(read_v1_state("without_controller")));
    EXPECT_THAT(direct_animator.clips(), testing::ElementsAre(match_clip(2, 0.375f, 1), match_clip(1, 0.375f, 0.25),
                                                              match_clip(0, 0.25f, 0.25)));
    EXPECT_FALSE(animator.restore(read_v1_state("without_controller")));
}

TEST_F(SavedStateVersions, CorruptVersion1IsRejectedOrPlayable) {
    const std::vector<std::byte> valid_bytes = read_v1_state("interrupted_often");
    for (size_t bit = 0; bit < 8 * valid_bytes.size(); ++bit) {
        std::vector<std::byte> corrupt_bytes = valid_bytes;
        corrupt_bytes[bit / 8] ^= std::byte{1} << bit % 8;
        if (!animator.restore(corrupt_bytes)) continue;
        for (const double step : {0.05, 7.0}) {
            animator.set(*controller.parameter("a"));
            animator.advance(step);
            for (const WeightedClip& weighted_clip : animator.clips())
                ASSERT_TRUE(std::isfinite(weighted_clip.weight) && weighted_clip.seconds <= 1) << bit;
        }
    }
}

TEST_F(SavedStateVersions, EveryFlippedBitAndEveryTruncationIsRejected) {
    for (const char* name : {"steady", "interrupted_often"}) {
        ASSERT_TRUE(animator.restore(read_v1_state(name)));
        const std::vector<std::byte> valid_bytes = save_state(animator);
        for (size_t bit = 0; bit < 8 * valid_bytes.size(); ++bit) {
            std::vector<std::byte> corrupt_bytes = valid_bytes;
            corrupt_bytes[bit / 8] ^= std::byte{1} << bit % 8;
            ASSERT_FALSE(animator.restore(corrupt_bytes)) << bit;
        }
        for (size_t size = 0; size < valid_bytes.size(); ++size)
            ASSERT_FALSE(animator.restore(std::span(valid_bytes).first(size))) << size;
        EXPECT_EQ(save_state(animator), valid_bytes);
        EXPECT_TRUE(animator.restore(valid_bytes));
    }
}

TEST_F(SavedStateVersions, RejectsShortBufferWithoutWriting) {
    std::vector<std::byte> buffer(animator.state_size() - 1, std::byte{7});
    EXPECT_THAT(animator.save(buffer).error().message, testing::HasSubstr("expected at least"));
    Crowd crowd;
    EXPECT_FALSE(crowd.save(crowd.add(crowd.add_group(character, controller)), buffer));
    EXPECT_THAT(buffer, testing::Each(std::byte{7}));
}

}  // namespace
}  // namespace kineo::test

#include <gmock/gmock.h>

#include <cstring>

#include "archive/samples.h"
#include "fuzz/targets.h"
#include "support/models.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

AlignedBytes make_full_archive() {
    const Character character = make_sample_character();
    const Flipbook flipbook = make_sample_flipbook();
    const spec::Controller controller = make_sample_controller();
    const EffectGraph effect = make_sample_effect();
    return write_archive({&character, &flipbook, &controller, &effect}).value();
}

uint32_t read_word(std::span<const std::byte> file, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &file[offset], sizeof word);
    return word;
}

TEST(CorruptArchive, RejectsEveryTruncation) {
    const AlignedBytes original = make_full_archive();
    ASSERT_EQ(play_archive(original), 4);
    for (size_t size = 0; size < original.size(); ++size) {
        ASSERT_EQ(play_archive({original.data(), original.data() + size}), 0) << size;
    }
}

TEST(CorruptArchive, DetectsEveryChangedByte) {
    AlignedBytes file = make_full_archive();
    for (size_t offset = 0; offset < file.size(); ++offset) {
        file[offset] ^= std::byte{4};
        const Result<Character> character = open_character(file);
        ASSERT_FALSE(character && character->textures[0].pixels() && open_flipbook(file) && open_controller(file) &&
                     open_effect_graph(file))
            << offset;
        file[offset] ^= std::byte{4};
    }
}

TEST(CorruptArchive, PlaysOrRejectsMutationsWithValidChecksums) {
    const AlignedBytes original = make_full_archive();
    Rng rng(1);
    std::array<size_t, 5> outcome_counts{};
    for (size_t offset = 0; offset < original.size(); offset += sizeof(uint32_t)) {
        const uint32_t original_word = read_word(original, offset);
        for (const uint32_t word : {0U, ~0U, 0x7f7fffffU, original_word + 1, original_word - 1, original_word + 4,
                                    original_word ^ (1U << rng.next_index(32)), rng.next_index(64),
                                    read_word(original, rng.next_index(original.size() / 4) * size_t{4})}) {
            AlignedBytes file = original;
            std::memcpy(&file[offset], &word, sizeof word);
            update_checksums(file);
            ++outcome_counts.at(play_archive(file));
        }
    }
    // The changes got past the checksums: many were harmless, and many were caught in their own section.
    EXPECT_GT(outcome_counts[4], original.size() / 4);
    EXPECT_GT(outcome_counts[3], original.size() / 4);
}

TEST(CorruptArchive, RejectsNewerVersionWithUpdateHint) {
    AlignedBytes file = make_full_archive();
    file[8] = std::byte{3};
    EXPECT_THAT(open_character(file).error().message,
                HasSubstr("version 3 of the .kineo format, and this Kineo reads up to version 2: update Kineo"));
}

}  // namespace
}  // namespace kineo::test

#include <gtest/gtest.h>

#include <set>

#include "fuzz/sweeps/malformed_inputs.h"
#include "fuzz/targets.h"
#include "kineo/load/files.h"
#include "support/models.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;

/// A case whose name starts with "found" is a regression input from fuzzing. Any other is a seed, which loads.
class FuzzCases : public testing::TestWithParam<FuzzTarget> {
protected:
    static std::set<fs::path> list_cases(bool is_regression) {
        std::set<fs::path> paths;
        for (const auto& entry : fs::directory_iterator(fs::path(KINEO_FUZZ_CASES) / GetParam().name)) {
            if (entry.path().filename().string().starts_with("found") == is_regression) paths.insert(entry.path());
        }
        return paths;
    }
};

TEST_P(FuzzCases, RejectsOrPlaysRegressionInputs) {
    std::vector<MalformedInput> inputs;
    for (const fs::path& path : list_cases(true)) inputs.push_back({path.string(), unwrap(read_file(path))});
    for (const fs::path& path : list_cases(false)) {
        std::ranges::move(make_malformed_inputs(path.string(), unwrap(read_file(path))), std::back_inserter(inputs));
    }
    size_t loaded_count = 0;
    for (const auto& [description, bytes] : inputs)
        EXPECT_NO_THROW(loaded_count += GetParam().run(bytes)) << description;
    // Both outcomes must occur, or the inputs test either no validation or no playback.
    EXPECT_GT(loaded_count, 0);
    EXPECT_LT(loaded_count, inputs.size());
}

TEST_P(FuzzCases, PlaysSeedsAndHandlesTruncationAndMutation) {
    constexpr size_t iteration_count = 100;
    ASSERT_FALSE(list_cases(false).empty());
    for (const fs::path& path : list_cases(false)) {
        const std::vector<std::byte> original = unwrap(read_file(path));
        ASSERT_TRUE(GetParam().run(original)) << path;
        Rng rng(1);
        for (size_t iteration = 0; iteration < iteration_count; ++iteration) {
            // An exact-size copy lets a sanitizer see a read past the end.
            const std::vector<std::byte> truncated(original.data(),
                                                   original.data() + original.size() * iteration / iteration_count);
            EXPECT_NO_THROW(GetParam().run(truncated)) << path << " cut to " << truncated.size();
            // A byte from elsewhere in the file keeps text well formed more often than a random one.
            std::vector<std::byte> mutated = original;
            const size_t byte_offset = rng.next_index(original.size());
            mutated[byte_offset] = original[rng.next_index(original.size())];
            EXPECT_NO_THROW(GetParam().run(mutated)) << path << " changed at " << byte_offset;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, FuzzCases, testing::ValuesIn(get_fuzz_targets().begin(), get_fuzz_targets().end()),
                         [](const auto& target) { return std::string(target.param.name); });

}  // namespace
}  // namespace kineo::test

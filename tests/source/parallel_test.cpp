#include "support/parallel.h"

#include <gmock/gmock.h>

#include <latch>

#include "support/error.h"

namespace kineo::test {
namespace {

TEST(ForEachIndex, RunsEachJobOnce) {
    std::vector<int> run_counts(1000);
    for_each_index(run_counts.size(), 4, [&](size_t index, size_t /*worker*/) { ++run_counts[index]; });
    EXPECT_THAT(run_counts, testing::Each(1));
}

TEST(ForEachIndex, RethrowsExceptionOfLowestIndex) {
    std::latch all_started(3);
    const auto job = [&](size_t index, size_t /*worker*/) {
        if (index < 5) return;
        all_started.arrive_and_wait();
        throw_error("job {}", index);
    };
    EXPECT_EQ(catch_to_result([&] { for_each_index(100, 3, job); }).error().message, "job 5");
}

}  // namespace
}  // namespace kineo::test

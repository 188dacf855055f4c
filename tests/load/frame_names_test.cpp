// How images are grouped into clips by their names.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "source/frame_series.h"

namespace kineo::test {
namespace {

using ExpectedSeries = std::map<std::string, std::vector<std::string>>;

/// Groups the names of `expected`, given in byte order and in its reverse, and compares the series with it.
void expect_series(const ExpectedSeries& expected) {
    std::vector<std::string> names;
    for (const auto& [name, frames] : expected) names.insert(names.end(), frames.begin(), frames.end());
    std::ranges::sort(names);
    for (int pass = 0; pass < 2; ++pass) {
        ExpectedSeries actual;
        for (const auto& [name, indices] : source::group_frame_names(names, source::UnnumberedName::starts_series)) {
            EXPECT_FALSE(actual.contains(name)) << name;
            for (const uint32_t index : indices) actual[name].push_back(names[index]);
        }
        EXPECT_EQ(actual, expected);
        std::ranges::reverse(names);
    }
}

TEST(FrameNames, FindsTheNumberAnywhereInTheName) {
    expect_series({{"run", {"1_run.png", "2_run.png", "10_run.png"}}, {"jump", {"1_jump.png", "2_jump.png"}}});
    expect_series({{"run_left", {"run_2_left.png", "run_10_left.png"}}, {"run_up", {"run_1_up.png", "run_2_up.png"}}});
    expect_series({{"run", {"run.0009.png", "run.0010.png"}}, {"", {"9.png", "10.png"}}});
    expect_series({{"run", {"run (9).png", "run (10).png"}}, {"hit", {"[9] hit.png", "[10] hit.png"}}});
}

TEST(FrameNames, DistinguishesFrameNumberFromOtherNumbers) {
    expect_series({{"attack1", {"attack1_9.png", "attack1_10.png"}}, {"attack2", {"attack2_9.png", "attack2_10.png"}}});
    expect_series(
        {{"attack1", {"01_attack1.png", "02_attack1.png"}}, {"attack2", {"01_attack2.png", "02_attack2.png"}}});
    expect_series({{"attack1", {"attack1_0.png"}}, {"attack2", {"attack2_0.png"}}});
    expect_series({{"run_64x64", {"run_9_64x64.png", "run_10_64x64.png"}}});
    expect_series({{"walk_0", {"walk_0_0.png", "walk_0_1.png"}}, {"walk_90", {"walk_90_0.png", "walk_90_1.png"}}});
    expect_series({{"hero_Layer", {"hero_0000_Layer-3.png", "hero_0001_Layer-2.png", "hero_0002_Layer-1.png"}}});
}

TEST(FrameNames, OrdersNegativeFractionalAndFullWidthNumbers) {
    expect_series({{"run", {"run_-002.png", "run_-001.png", "run_0000.png", "run_0001.png"}}});
    expect_series({{"run", {"run-002.png", "run-001.png", "run0000.png", "run0001.png"}}});
    expect_series({{"run", {"run-1.png", "run-2.png", "run3.png"}}});
    expect_series({{"run", {"run_1.png", "run_1.25.png", "run_1.5.png", "run_2.png"}}});
    expect_series({{"跑", {"跑１.png", "跑2.png", "跑（３）.png", "跑１０.png"}}});
}

TEST(FrameNames, IgnoresCaseAndSeparatorsUnlessNumbersRepeat) {
    expect_series({{"run", {"Run_1.PNG", "run-2.png", "Run\u00A03.Png"}}, {"Jump", {"Jump_1.png", "Jump_2.png"}}});
    expect_series({{"run", {"run_1.png", "run_2.png"}}, {"Run", {"Run_1.png", "Run_2.png"}}});
    expect_series({{"run", {"run_1.png", "run_2.png"}}, {"run@2x", {"run_1@2x.png", "run_2@2x.png"}}});
}

TEST(FrameNames, ExcludesDurationFromSeriesName) {
    expect_series({{"frame", {"frame_1_delay-0.2s.png", "frame_2_delay-0.1s.png", "frame_10_delay-1s.png"}}});
    expect_series({{"Frame", {"Frame 9 (100ms).png", "Frame 10 (40ms).png"}}});
}

TEST(FrameNames, AcceptsLetterSuffixesAndUnnumberedFirstFrame) {
    expect_series({{"walk", {"walk_a.png", "walk_b.png"}}, {"turn_l", {"turn_l.png"}}, {"turn_r", {"turn_r.png"}}});
    expect_series({{"run", {"run.png", "run (2).png", "run (3).png"}}, {"idle", {"idle.png"}}});
}

}  // namespace
}  // namespace kineo::test

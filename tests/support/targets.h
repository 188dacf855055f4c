#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "kineo/core/simd.h"

namespace kineo::test {

/// Runs each test on every SIMD target that this machine has. Declare a suite with KINEO_SUITE_ON_EVERY_TARGET.
class SimdTargetTest : public testing::TestWithParam<int64_t> {
public:
    /// Those that the machine supports and the library was built for.
    static std::vector<int64_t> list_targets() {
        std::vector<int64_t> supported_targets;
        for (int64_t remaining = hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128); remaining != 0;
             remaining &= remaining - 1) {
            if (is_built(remaining & -remaining)) supported_targets.push_back(remaining & -remaining);
        }
        hwy::SetSupportedTargetsForTest(0);
        return supported_targets;
    }

protected:
    void SetUp() override {
        hwy::SetSupportedTargetsForTest(GetParam());
        ASSERT_EQ(get_simd_target(), hwy::TargetName(GetParam()));
    }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

private:
    static bool is_built(int64_t target) {
        hwy::SetSupportedTargetsForTest(target);
        return get_simd_target() == hwy::TargetName(target);
    }
};

}  // namespace kineo::test

#define KINEO_SUITE_ON_EVERY_TARGET(Suite)                                                            \
    using Suite = kineo::test::SimdTargetTest;                                                        \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(kineo::test::SimdTargetTest::list_targets()), \
                             [](const auto& target) { return hwy::TargetName(target.param); })

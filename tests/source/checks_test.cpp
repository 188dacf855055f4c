#include "support/checks.h"

#include <gtest/gtest.h>

#include <glm/vec3.hpp>

#include "support/budget.h"

namespace kineo::test {
namespace {

TEST(Budget, RejectsExcessWithoutConsumingOrOverflowing) {
    Budget budget(10, "keys");
    budget.consume(2, 3);
    EXPECT_FALSE(budget.try_consume(5));
    EXPECT_FALSE(budget.try_consume(uint64_t{1} << 63, 2));
    EXPECT_TRUE(budget.try_consume(4));

    const Result<void> result = catch_to_result([&] { budget.consume(1); });
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().message, "the file exceeds the limit of 10 keys");
    EXPECT_EQ(result.error().code, ErrorCode::limit_exceeded);
}

TEST(CheckNumber, ReportsFirstInvalidComponentWithGivenCode) {
    EXPECT_TRUE(catch_to_result([] { check_number(glm::dvec3(0, -1e15, 1e15), "offset"); }));

    const Result<void> result =
        catch_to_result([] { check_number(glm::dvec3(1, 2e15, 3e15), "offset", ErrorCode::invalid_argument); });
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().message, "offset has the value 2e+15; expected -1e15 to 1e15");
    EXPECT_EQ(result.error().code, ErrorCode::invalid_argument);
}

}  // namespace
}  // namespace kineo::test

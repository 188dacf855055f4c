#pragma once

#include <gtest/gtest.h>
#include "kineo/core/math.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace kineo::test {

/// For `EXPECT_TRUE(is_near(actual, expected))`.
inline testing::AssertionResult is_near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 1e-5) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is "
                                       << glm::distance(actual, expected) << " from (" << expected.x << ", "
                                       << expected.y << ", " << expected.z << ")";
}

}  // namespace kineo::test

#pragma once

#include "kineo/source/model.h"

namespace kineo::test {

/// Expects the same clips, and within `tolerance` the same position for every node of `expected` and every triangle's
/// corners, at rest and at times throughout each clip. `actual` is read from the output of `write_glb` for `expected`;
/// its mesh instances may come in any order.
void expect_same_poses(const source::Model& expected, const source::Model& actual, double tolerance);

}  // namespace kineo::test

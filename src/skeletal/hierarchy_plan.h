#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kineo/core/simd_block.h"
#include "kineo/skeletal/skeleton.h"

namespace kineo::detail {

/// The schedule for solving a skeleton one vector of joints at a time, without a serial dependency on each parent.
///
/// Chains inside a vector are resolved by pointer jumping (Hillis and Steele, "Data Parallel Algorithms", 1986): in
/// each round every lane multiplies by its nearest pending ancestor, which doubles the length of its chain. One more
/// product, with ancestors fetched from earlier vectors, completes all the lanes.
struct HierarchyPlan {
    /// For each lane, the lane that holds its ancestor, or -1.
    struct Ancestors {
        std::array<int32_t, block_size> lanes;
        /// For a fetch, where the vector that it reads starts in a model pose, in floats.
        uint32_t offset = 0;
    };
    struct Vector {
        uint16_t round_count = 0;
        uint16_t fetch_count = 0;
        /// Whether any lane takes nothing from the fetches.
        bool has_roots = false;
    };

    std::vector<Vector> vectors;
    /// For each vector in turn: its rounds, then its fetches.
    std::vector<Ancestors> ancestors;
};

/// A plan for each width that the kernels may have.
struct HierarchyPlans {
    explicit HierarchyPlans(std::span<const Joint> joints);
    /// A plan with no rounds, which fetches `fetched_joints` from a pose that is already solved.
    explicit HierarchyPlans(std::span<const uint32_t> fetched_joints);

    const HierarchyPlan& get_plan(size_t width) const { return plans[width / 8]; }

    std::array<HierarchyPlan, 3> plans;
};

}  // namespace kineo::detail

#pragma once

#include "animator/compile/program.h"

namespace kineo::detail {

struct BlendTreeResult {
    Index leaf_count = 0;
    /// Cycles per second, at a speed of 1.
    double rate = 1;
};

/// Writes the leaves of the tree `nodes` that have a nonzero weight to `out`. The weights sum to 1, except in a direct
/// tree. `scratch` and `out` have one element per node.
BlendTreeResult compute_blend_weights(const Node* nodes, const double* parameters, float* scratch, Leaf* out);

/// `compute_blend_weights` for the state's nodes, with the rate of its `timing_nodes` if it has any.
inline BlendTreeResult compute_state_weights(const State& state, const double* parameters, float* scratch, Leaf* out) {
    if (state.timing_nodes.empty()) [[likely]]
        return compute_blend_weights(state.nodes.data(), parameters, scratch, out);
    const double rate = compute_blend_weights(state.timing_nodes.data(), parameters, scratch, out).rate;
    return {compute_blend_weights(state.nodes.data(), parameters, scratch, out).leaf_count, rate};
}

}  // namespace kineo::detail

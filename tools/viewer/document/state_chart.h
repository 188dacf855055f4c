#pragma once

#include "kineo/animator/controller.h"
#include "kineo/core/math.h"

namespace kineo::viewer {

/// The state graph of one controller layer, laid out on a grid.
struct StateChart {
    struct Node {
        std::string label;
        /// False for an entry, an exit and Any State.
        bool is_state = false;
        /// The column is the length of the shortest path to the node. Rows are centered on 0.
        Vec2 grid_position{0};
    };
    struct Edge {
        size_t from = 0;
        size_t to = 0;
        /// The conditions, with one line for each transition between the two nodes.
        std::string label;
    };

    explicit StateChart(const StateGraph& graph);

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    /// In columns and rows.
    Vec2 extent{1};
};

}  // namespace kineo::viewer

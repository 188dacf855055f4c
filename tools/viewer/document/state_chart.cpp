#include "state_chart.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace kineo::viewer {
namespace {

std::string format_condition(const spec::Condition& condition) {
    const std::string& name = condition.parameter;
    if (condition.test == spec::Test::is_true) return name;
    if (condition.test == spec::Test::is_false) return "not " + name;
    constexpr std::array operators{"", "", ">", "<", "==", "!="};
    return fmt::format("{} {} {:g}", name, operators[static_cast<size_t>(condition.test)], condition.value);
}

std::string format_transition(const StateGraph::Transition& transition) {
    std::vector<std::string> clauses;
    for (const spec::Condition& condition : transition.conditions) clauses.push_back(format_condition(condition));
    if (transition.exit_time) clauses.push_back(fmt::format("after {:g} cycles", *transition.exit_time));
    return clauses.empty() ? "always" : fmt::format("{}", fmt::join(clauses, " and "));
}

/// Assigns columns breadth-first from each of `start_nodes`, and then from each node that is not reachable from them.
void layout_nodes(StateChart& chart, std::vector<size_t> start_nodes) {
    std::vector<std::vector<size_t>> successors(chart.nodes.size());
    for (const StateChart::Edge& edge : chart.edges) successors[edge.from].push_back(edge.to);
    for (size_t node = 0; node < chart.nodes.size(); ++node) start_nodes.push_back(node);
    std::vector<bool> is_positioned(chart.nodes.size());
    std::map<float, float> row_counts;
    for (const size_t start : start_nodes) {
        std::vector<std::pair<size_t, float>> queue{{start, chart.nodes[start].is_state ? 1 : 0}};
        for (size_t queue_index = 0; queue_index < queue.size(); ++queue_index) {
            const auto [node, column] = queue[queue_index];
            if (is_positioned[node]) continue;
            is_positioned[node] = true;
            chart.nodes[node].grid_position = {column, row_counts[column]++};
            for (const size_t target : successors[node]) queue.emplace_back(target, column + 1);
        }
    }
    for (StateChart::Node& node : chart.nodes) {
        chart.extent = glm::max(chart.extent, node.grid_position + 1.0f);
        node.grid_position.y -= (row_counts[node.grid_position.x] - 1) / 2;
    }
}

}  // namespace

StateChart::StateChart(const StateGraph& graph) {
    using Kind = TransitionTarget::Kind;
    for (const StateGraph::State& state : graph.states) nodes.push_back({state.path, true});
    std::map<std::string, size_t> pseudo_state_indices;
    const auto get_pseudo_state_node = [&](const std::string& label) {
        const auto [entry, is_new] = pseudo_state_indices.try_emplace(label, nodes.size());
        if (is_new) nodes.push_back({label});
        return entry->second;
    };
    const auto get_target_node = [&](TransitionTarget target) -> size_t {
        if (target.kind == Kind::state) return target.index;
        const std::string& path = graph.machines[target.index].path;
        return get_pseudo_state_node((path.empty() ? "" : path + "/") +
                                     (target.kind == Kind::entry ? "Entry" : "Exit"));
    };
    std::map<std::pair<size_t, size_t>, std::string> edge_labels;
    const auto add_edge = [&](size_t source_node, TransitionTarget target, const std::string& condition_text) {
        std::string& label = edge_labels[{source_node, get_target_node(target)}];
        label += (label.empty() ? "" : "\n") + condition_text;
    };
    const auto add_edges = [&](size_t source_node, std::span<const StateGraph::Transition> transitions) {
        for (const StateGraph::Transition& transition : transitions)
            add_edge(source_node, transition.target, format_transition(transition));
    };

    if (graph.states.empty()) return;
    std::vector<size_t> start_nodes{get_target_node({Kind::entry, 0})};
    for (size_t index = 0; index < graph.states.size(); ++index) add_edges(index, graph.states[index].transitions);
    for (uint32_t index = 0; index < graph.machines.size(); ++index) {
        const StateGraph::Machine& machine = graph.machines[index];
        add_edges(get_target_node({Kind::entry, index}), machine.entries);
        add_edge(get_target_node({Kind::entry, index}), machine.default_target, "by default");
        if (!machine.exits.empty()) add_edges(get_target_node({Kind::exit, index}), machine.exits);
    }
    if (!graph.any_state.empty())
        add_edges(start_nodes.emplace_back(get_pseudo_state_node("Any State")), graph.any_state);
    for (auto& [endpoints, label] : edge_labels) edges.push_back({endpoints.first, endpoints.second, std::move(label)});
    layout_nodes(*this, std::move(start_nodes));
}

}  // namespace kineo::viewer

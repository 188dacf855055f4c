#include "effect/nodes.h"

#include <algorithm>

#include "core/error.h"
#include "core/name_lookup.h"
#include "kineo/core/wrap_names.h"

namespace kineo::effect {
namespace {

const std::vector<NodeType>& get_node_types() {
    static const std::vector<NodeType> cached_types = [] {
        std::vector<NodeType> types = make_animation_node_types();
        types.push_back(make_sample_node_type());
        std::ranges::copy(make_arithmetic_node_types(), std::back_inserter(types));
        return types;
    }();
    return cached_types;
}

std::unexpected<Error> make_error_at(const Port& port, const Error& error) {
    return make_error(error.with_context(fmt::format("input \"{}\"", port.name)));
}

std::unexpected<Error> make_error_at(const EffectNode& node, const Error& error) {
    return make_error(error.with_context(fmt::format("node \"{}\"", node.name)));
}

/// A node whose inputs have been matched with its ports.
struct ResolvedNode {
    const NodeType* type = nullptr;
    /// One for each port; null where an optional one is left out.
    std::vector<const EffectValue*> sources;
};

Result<ResolvedNode> resolve_node(const EffectNode& node) {
    const Result<size_t> match = find_index_by_name(get_node_types(), node.type, "node type", &NodeType::name);
    if (!match) return make_error(ErrorCode::invalid_data, match.error().message);
    const NodeType& type = get_node_types()[*match];
    std::vector<const EffectValue*> sources(type.ports.size());
    size_t next_port_index = 0;
    for (const EffectInput& input : node.inputs) {
        const Result<size_t> port =
            input.port.empty() ? next_port_index : find_index_by_name(type.ports, input.port, "input", &Port::name);
        if (!port) return make_error(port.error());
        if (*port == sources.size()) {
            return format_error("there are {} inputs; expected at most {} for type {}", node.inputs.size(),
                                sources.size(), type.name);
        }
        if (sources[*port] != nullptr) return make_error_at(type.ports[*port], {"the input is given twice"});
        sources[*port] = &input.value;
        next_port_index = *port + 1;
    }
    for (size_t index = 0; index < sources.size(); ++index) {
        const Port& port = type.ports[index];
        if (sources[index] == nullptr && port.default_value) sources[index] = &*port.default_value;
        if (sources[index] == nullptr && !port.optional) return make_error_at(port, {"the input is missing"});
    }
    return ResolvedNode{&type, sources};
}

class NodeCompiler {
public:
    NodeCompiler(const EffectGraph& graph, Builder& builder, Scope& scope)
        : graph_(&graph), builder_(&builder), scope_(&scope), visit_states_(graph.nodes.size()) {}

    Result<void> define_all_nodes() {
        for (const EffectNode& node : graph_->nodes) {
            Result<ResolvedNode> resolved_node =
                scope_->declare(node.name).and_then([&] { return resolve_node(node); });
            if (!resolved_node) return make_error_at(node, resolved_node.error());
            indices_[node.name] = resolved_nodes_.size();
            resolved_nodes_.push_back(std::move(*resolved_node));
        }
        for (size_t index = 0; index < resolved_nodes_.size(); ++index) {
            if (visit_states_[index] == VisitState::finished) continue;
            if (Result<void> status = define_with_inputs(index); !status) return status;
        }
        return {};
    }

private:
    enum class VisitState : uint8_t { unvisited, in_progress, finished };

    /// Depth first, with an explicit stack, because chains of nodes can be long.
    Result<void> define_with_inputs(size_t root_index) {
        std::vector<size_t> stack{root_index};
        while (!stack.empty()) {
            const size_t index = stack.back();
            const EffectNode& node = graph_->nodes[index];
            visit_states_[index] = VisitState::in_progress;
            if (const std::optional<size_t> input = find_undefined_input(resolved_nodes_[index])) {
                if (visit_states_[*input] == VisitState::in_progress) {
                    return make_error_at(node, {fmt::format("the node depends on itself: input \"{}\" closes a cycle",
                                                            graph_->nodes[*input].name)});
                }
                stack.push_back(*input);
                continue;
            }
            Result<Value> value = make_value(resolved_nodes_[index]);
            if (!value) return make_error_at(node, value.error());
            if (const Result<void> size_check = builder_->check_size(); !size_check)
                return make_error_at(node, size_check.error());
            scope_->define(node.name, std::move(*value));
            visit_states_[index] = VisitState::finished;
            stack.pop_back();
        }
        return {};
    }

    std::optional<size_t> find_undefined_input(const ResolvedNode& node) const {
        for (size_t port = 0; port < node.sources.size(); ++port) {
            const EffectValue* source = node.sources[port];
            if (source == nullptr || source->name.empty() || node.type->ports[port].kind >= PortKind::texture) continue;
            const Result<std::string_view> name = scope_->resolve_name(source->name);
            if (!name) break;  // `make` reports it.
            const auto match = indices_.find(*name);
            if (match != indices_.end() && visit_states_[match->second] != VisitState::finished) return match->second;
        }
        return std::nullopt;
    }

    Result<Value> make_value(const ResolvedNode& node) const {
        NodeInputs inputs{*builder_, graph_->textures, node.type->ports};
        for (size_t index = 0; index < node.sources.size(); ++index) {
            const Port& port = node.type->ports[index];
            const Result<Value> value =
                node.sources[index] != nullptr ? resolve_input(port, *node.sources[index]) : Value();
            if (!value) return make_error_at(port, value.error());
            const size_t width = value->components.size();
            if (port.width == 0 && width > 1 && !node.type->allows_mixed_widths) {
                if (inputs.width > 1 && width != inputs.width) {
                    return make_error_at(
                        port, {fmt::format("the value has {} numbers; expected 1, or {} like the other inputs", width,
                                           inputs.width)});
                }
                inputs.width = width;
            }
            inputs.values.push_back(*value);
        }
        return node.type->make(inputs);
    }

    Result<Value> resolve_input(const Port& port, const EffectValue& source) const {
        if (port.kind >= PortKind::texture) {
            return (port.kind == PortKind::texture
                        ? find_index_by_name(graph_->textures, source.name, "texture", &EffectTexture::name)
                        : find_index_by_name(wrap_names, source.name, "wrap", std::identity()))
                .transform([](size_t index) { return Value{{static_cast<double>(index)}}; });
        }
        Result<Value> value = scope_->resolve_value(source);
        if (!value) return value;
        if (port.width != 0 && value->components.size() != port.width) {
            return format_error("the value has {}; expected {}", format_number_count(value->components.size()),
                                port.width);
        }
        if (port.kind == PortKind::shared && std::ranges::any_of(value->components, &Scalar::is_varying)) {
            return make_error("the value may depend on time and parameters, but not on the point or a texture");
        }
        if (port.kind == PortKind::flag && !(*value)[0].get_constant())
            return make_error("the value is not a constant; expected true or false");
        return value;
    }

    const EffectGraph* graph_;
    Builder* builder_;
    Scope* scope_;
    std::vector<VisitState> visit_states_;
    std::vector<ResolvedNode> resolved_nodes_;
    std::map<std::string_view, size_t> indices_;
};

}  // namespace

const Value& NodeInputs::operator[](std::string_view port) const {
    return values[std::ranges::find(ports, port, &Port::name) - ports.begin()];
}

Result<void> define_nodes(const EffectGraph& graph, Builder& builder, Scope& scope) {
    return NodeCompiler(graph, builder, scope).define_all_nodes();
}

}  // namespace kineo::effect

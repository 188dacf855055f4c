#include "effect/node.h"

#include "core/error.h"

namespace kineo::effect {
namespace {

using ScalarTriple = std::array<Scalar, 3>;

/// Applies a formula of up to three inputs to each component.
template <auto formula>
Result<Value> map_components(const NodeInputs& inputs) {
    Value result;
    for (size_t index = 0; index < inputs.width; ++index) {
        ScalarTriple x;
        for (size_t port = 0; port < inputs.values.size(); ++port) x[port] = inputs.values[port][index];
        result.components.push_back(formula(x));
    }
    return result;
}

/// Folds all the inputs that are given, component by component.
template <Scalar (*fold)(Scalar, Scalar)>
Result<Value> fold_inputs(const NodeInputs& inputs) {
    Value result;
    for (size_t index = 0; index < inputs.width; ++index) {
        Scalar& total = result.components.emplace_back(inputs.values[0][index]);
        for (const Value& value : std::span(inputs.values).subspan(1)) {
            if (!value.components.empty()) total = fold(total, value[index]);
        }
    }
    return result;
}

std::vector<Port> make_variadic_ports(size_t required_count) {
    std::vector<Port> ports;
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
        ports.push_back({.name = name, .optional = ports.size() >= required_count});
    }
    return ports;
}

Scalar dot(const Value& a, const Value& b, size_t width) {
    Scalar total;
    for (size_t index = 0; index < width; ++index) total = total + a[index] * b[index];
    return total;
}

Scalar compute_square_root(Scalar value) {
    return power(maximum(value, 0), 0.5);
}

Scalar smoothstep(const ScalarTriple& x) {
    const Scalar fraction = clamp((x[2] - x[0]) / (x[1] - x[0]), 0, 1);
    return fraction * fraction * (3 - fraction * 2);
}

Result<Value> make_combined_value(const NodeInputs& inputs) {
    Value result;
    for (const Value& value : inputs.values)
        result.components.insert(result.components.end(), value.components.begin(), value.components.end());
    if (result.components.size() > 4)
        return format_error("the inputs total {} numbers; expected at most 4", result.components.size());
    return result;
}

Result<Value> make_dot_value(const NodeInputs& inputs) {
    return Value{{dot(inputs["a"], inputs["b"], inputs.width)}};
}

Scalar compute_length(const NodeInputs& inputs) {
    return compute_square_root(dot(inputs["x"], inputs["x"], inputs.width));
}

Result<Value> make_normalized_value(const NodeInputs& inputs) {
    Value result;
    // The clamp changes no value, but keeps bounds finite.
    for (const Scalar element : inputs["x"].components)
        result.components.push_back(clamp(element / compute_length(inputs), -1, 1));
    return result;
}

Result<Value> make_cross_value(const NodeInputs& inputs) {
    const Value& a = inputs["a"];
    const Value& b = inputs["b"];
    return Value{{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

}  // namespace

std::vector<NodeType> make_arithmetic_node_types() {
    const std::vector<Port> unary_ports{{"x"}};
    const std::vector<Port> binary_ports{{"a"}, {"b"}};
    return {
        {"value", unary_ports, [](const NodeInputs& inputs) -> Result<Value> { return inputs["x"]; }},
        {"combine", make_variadic_ports(1), make_combined_value, true},
        {"add", make_variadic_ports(2), fold_inputs<(operator+)>},
        {"multiply", make_variadic_ports(2), fold_inputs<(operator*)>},
        {"min", make_variadic_ports(2), fold_inputs<minimum>},
        {"max", make_variadic_ports(2), fold_inputs<maximum>},
        {"subtract", binary_ports, fold_inputs<(operator-)>},
        {"divide", binary_ports, fold_inputs<(operator/)>},
        {"modulo", binary_ports, fold_inputs<modulo>},
        {"power", binary_ports, fold_inputs<power>},
        {"step", {{"edge"}, {"x"}}, fold_inputs<step>},
        {"negate", unary_ports, map_components<[](const ScalarTriple& x) { return 0 - x[0]; }>},
        {"one_minus", unary_ports, map_components<[](const ScalarTriple& x) { return 1 - x[0]; }>},
        {"abs", unary_ports, map_components<[](const ScalarTriple& x) { return absolute(x[0]); }>},
        {"floor", unary_ports, map_components<[](const ScalarTriple& x) { return floor(x[0]); }>},
        {"fract", unary_ports, map_components<[](const ScalarTriple& x) { return modulo(x[0], 1); }>},
        {"sqrt", unary_ports, map_components<[](const ScalarTriple& x) { return compute_square_root(x[0]); }>},
        {"sin", unary_ports, map_components<[](const ScalarTriple& x) { return sine(x[0]); }>},
        {"cos", unary_ports, map_components<[](const ScalarTriple& x) { return cosine(x[0]); }>},
        {"mix", {{"a"}, {"b"}, {"share"}}, map_components<[](const ScalarTriple& x) { return mix(x[0], x[1], x[2]); }>},
        {"clamp",
         {{"x"}, {.name = "low", .default_value = 0}, {.name = "high", .default_value = 1}},
         map_components<[](const ScalarTriple& x) { return clamp(x[0], x[1], x[2]); }>},
        {"smoothstep", {{"low"}, {"high"}, {"x"}}, map_components<smoothstep>},
        {"tiling_and_offset",
         {{.name = "uv", .default_value = "uv"},
          {.name = "tiling", .default_value = 1},
          {.name = "offset", .default_value = 0}},
         map_components<[](const ScalarTriple& x) { return x[0] * x[1] + x[2]; }>},
        {"dot", binary_ports, make_dot_value},
        {"length", unary_ports,
         [](const NodeInputs& inputs) -> Result<Value> { return Value{{compute_length(inputs)}}; }},
        {"normalize", unary_ports, make_normalized_value},
        {"cross", {{"a", 3}, {"b", 3}}, make_cross_value},
    };
}

}  // namespace kineo::effect

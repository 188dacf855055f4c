#pragma once

#include "effect/algebra.h"
#include "kineo/core/result.h"

namespace kineo::effect {

using Scalars = std::vector<Scalar>;

/// A cell of a texture, and a UV that lies in it.
struct CellUv {
    Scalars cell;
    Scalars uv;
};

/// The value on an edge of the graph.
struct Value {
    /// One to four; none for an optional port that is left out.
    Scalars components;

    // What flipbook and scroll nodes tell a sample node about their UVs. Any other node in between drops it.
    Scalars cell;
    /// For each axis, 1 if the image repeats along it and otherwise 0.
    Scalars repeats;
    /// The frame to fade to, and by how much.
    std::optional<CellUv> next;
    Scalar fade;

    /// A value of one component is broadcast to every `index`.
    Scalar operator[](size_t index) const { return components[components.size() == 1 ? 0 : index]; }
};

enum class PortKind : uint8_t {
    value,
    /// Depends on time and parameters alone.
    shared,
    /// A constant: 0 for off.
    flag,
    /// These are names, and arrive as the constant index of what they name.
    texture,
    wrap,
};

struct Port {
    std::string_view name;
    /// How many numbers it takes. Those of a node's ports that have 0 here must agree, or be single numbers.
    size_t width = 0;
    PortKind kind = PortKind::value;
    std::optional<EffectValue> default_value;
    bool optional = false;
};

/// A node's inputs, one for each port and checked against it.
struct NodeInputs {
    Builder& builder;
    std::span<const EffectTexture> textures;
    std::span<const Port> ports;
    std::vector<Value> values;
    /// What the ports of width 0 agree on.
    size_t width = 1;

    const Value& operator[](std::string_view port) const;
    /// For a port of one number.
    Scalar get_scalar(std::string_view port) const { return (*this)[port][0]; }
    bool get_flag(std::string_view port) const { return get_scalar(port).get_constant() != 0; }
};

struct NodeType {
    std::string_view name;
    std::vector<Port> ports;
    Result<Value> (*make)(const NodeInputs& inputs);
    /// Whether its inputs may differ in width.
    bool allows_mixed_widths = false;
};

std::vector<NodeType> make_arithmetic_node_types();
std::vector<NodeType> make_animation_node_types();
NodeType make_sample_node_type();

/// The UV inside the cell, repeating there if it comes from a scroll node.
Scalars map_uv_to_cell(const Scalars& cell, const Value& uv);

}  // namespace kineo::effect

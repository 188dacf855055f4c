#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kineo/document/named.h"
#include "kineo/effect/graph.h"

// An effect file as plain data, in the shape of its JSON. effect_schema.cpp describes each field.
namespace kineo::formats {

using document::Named;

/// A name, one to four numbers, or a boolean that stands for 1 or 0.
using EffectValueDesc = std::variant<std::string, std::vector<double>, bool>;

/// An input that names its port, in a list of inputs.
struct PortInputDesc {
    std::string port;
    EffectValueDesc value;
};

using InputList = std::vector<std::variant<EffectValueDesc, PortInputDesc>>;
using InputMap = std::vector<Named<EffectValueDesc>>;
/// Exactly one entry: a node's type, with its inputs.
using OperationDesc = std::vector<Named<std::variant<InputMap, InputList>>>;
using EffectNodeDesc = std::variant<EffectValueDesc, OperationDesc>;

/// The type of the node that a bare value stands for.
inline constexpr std::string_view value_node_type = "value";

struct EffectTextureDesc {
    std::optional<std::string> path;
    /// One mode for both axes, or one for each.
    std::vector<AddressMode> address_modes{Sampler().u};
    Filter filter = Sampler().filter;
    bool is_data = !EffectTexture().is_colour;
};

struct EffectDocument {
    std::vector<Named<std::vector<float>>> parameters;
    std::vector<Named<EffectTextureDesc>> textures;
    std::vector<Named<EffectNodeDesc>> nodes;
    std::optional<EffectValueDesc> color;
    std::optional<EffectValueDesc> alpha;
    std::optional<EffectValueDesc> alpha_cutoff;
    std::optional<EffectValueDesc> position;
    std::optional<AlphaMode> alpha_mode;
    /// All of the surface but its alpha mode.
    EffectSurface surface;

    /// Returns the default of `alpha_mode`: the mode in which the outputs that the file sets have an effect.
    AlphaMode get_implied_alpha_mode() const {
        if (alpha_cutoff) return AlphaMode::test;
        return alpha ? AlphaMode::blend : AlphaMode::opaque;
    }
};

inline EffectValueDesc describe_effect_value(const EffectValue& value) {
    return value.name.empty() ? EffectValueDesc(value.numbers) : EffectValueDesc(value.name);
}

}  // namespace kineo::formats

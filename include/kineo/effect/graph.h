#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/material.h"

namespace kineo {

/// A constant of one to four numbers, or the name of a node, a parameter or a built-in value such as `time` or `uv`. A
/// name may end in a swizzle, as in `position.xz` or `texel.a`.
struct EffectValue {
    std::string name;
    std::vector<double> numbers;

    EffectValue(std::string text) : name(std::move(text)) {}
    EffectValue(const char* text) : name(text) {}
    EffectValue(double number) : numbers{number} {}
    EffectValue(int number) : numbers{static_cast<double>(number)} {}
    EffectValue(std::initializer_list<double> vector) : numbers(vector) {}
    explicit EffectValue(std::vector<double> vector) : numbers(std::move(vector)) {}
};

/// A connection of a value to one port of a node.
struct EffectInput {
    /// The name of the port. If empty, the port after that of the previous input.
    std::string port;
    EffectValue value;
};

/// One operation of a graph. docs/effects.md lists the values of `type` and their ports.
struct EffectNode {
    std::string name;
    std::string type;
    std::vector<EffectInput> inputs;
};

/// A named input of a graph that the host can change in each frame.
struct EffectParameter {
    std::string name;
    /// The default value, of one to four numbers.
    std::vector<float> defaults;
};

/// A named texture that `sample` nodes read.
struct EffectTexture {
    std::string name;
    /// An empty image is white.
    Image image;
    Sampler sampler;
    /// If true, texels are sRGB and are filtered with premultiplied alpha. If false, they are data, such as heights,
    /// and are read as stored.
    bool is_colour = true;
};

/// How a renderer should draw an effect's surface.
struct EffectSurface {
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool lit = false;
    float roughness = 0.6f;
    float metallic = 0;
};

/// An effect as plain, editable data. Nodes may come in any order.
struct EffectGraph {
    std::vector<EffectParameter> parameters;
    std::vector<EffectTexture> textures;
    std::vector<EffectNode> nodes;

    /// The output colour: linear grey, RGB or RGBA.
    EffectValue colour = 1;
    /// Multiplies the colour's alpha.
    EffectValue alpha = 1;
    /// With `AlphaMode::test`, fragments with less alpha than this are discarded.
    EffectValue alpha_cutoff = 0.5;
    /// The displaced position of a vertex, in the mesh's own space.
    EffectValue position = "position";
    EffectSurface surface;
};

}  // namespace kineo

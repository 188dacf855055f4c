#pragma once

#include <initializer_list>

#include "formats/fbx/parse/scene.h"

namespace kineo::formats::fbx {

/// The names that different tools give one input of a material, in order of precedence.
using InputNames = std::initializer_list<std::string_view>;

/// The values of a Material object, and the images that are connected to it.
class MaterialInputs {
public:
    MaterialInputs(Scene& scene, const Object& material);

    const Object& get_material() const { return material_; }
    /// Each input that has a Texture object with an image. Layered textures and shader nodes are resolved to one image.
    std::span<const Connection> get_connections() const { return connections_; }

    /// The first of `names` that the material has a value for; empty if there is none.
    std::string_view find_value_name(InputNames names) const;
    double get_number(InputNames names, double fallback) const;
    /// A value of one number counts as grey.
    std::optional<glm::dvec3> get_color(InputNames names) const;
    /// The connection to the first of `names` that has one. Null if there is none, or the material disables that map.
    const Connection* find_connection(InputNames names) const;
    /// The LayeredTexture object on the input of `connection`, which is one of `get_connections()`; null if it has
    /// none.
    const Object* find_layered_texture(const Connection& connection) const;

private:
    const Object& material_;
    std::vector<Connection> connections_;
    /// For each connection, the object that is directly on the input.
    std::vector<const Object*> direct_inputs_;
};

}  // namespace kineo::formats::fbx

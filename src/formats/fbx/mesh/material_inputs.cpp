#include "formats/fbx/mesh/material_inputs.h"

#include <algorithm>

#include "formats/fbx/mesh/textures.h"
#include "kineo/support/text.h"

namespace kineo::formats::fbx {
namespace {

/// The Texture object that supplies the image of `texture`: itself, the first layer of a layered texture, or the input
/// of a shader node such as 3ds Max's Normal Bump. Null if no single image does.
const Object* resolve_image_texture(Scene& scene, const Object* texture) {
    constexpr int max_depth = 8;
    for (int depth = 0; depth < max_depth; ++depth) {
        const std::vector<Connection> inputs = scene.list_inputs(*texture, "Texture");
        if (texture->type == "Texture" && (inputs.empty() || !get_image_path(*texture).empty())) return texture;
        if (inputs.empty()) return nullptr;
        const auto normal = std::ranges::find_if(
            inputs, [](const Connection& link) { return to_lower_case(link.property).ends_with("|normal_map"); });
        if (normal == inputs.end() && inputs.size() > 1 && texture->type == "Texture") return nullptr;
        texture = (normal != inputs.end() ? *normal : inputs.front()).object;
    }
    return nullptr;
}

/// The property that switches the map on `input` on and off, in Stingray PBS and in 3ds Max's materials.
std::string get_enable_flag_name(std::string_view input) {
    constexpr std::string_view stingray_prefix = "Maya|TEX_";
    if (input.starts_with(stingray_prefix)) return fmt::format("Maya|use_{}", input.substr(stingray_prefix.size()));
    return fmt::format("{}_on", input);
}

}  // namespace

MaterialInputs::MaterialInputs(Scene& scene, const Object& material) : material_(material) {
    for (const std::string_view type : {"Texture", "LayeredTexture"}) {
        for (const Connection& link : scene.list_inputs(material, type)) {
            if (const Object* texture = resolve_image_texture(scene, link.object)) {
                connections_.push_back({texture, link.property});
                direct_inputs_.push_back(link.object);
            }
        }
    }
}

std::string_view MaterialInputs::find_value_name(InputNames names) const {
    const auto* found =
        std::ranges::find_if(names, [&](std::string_view name) { return material_.properties.has_value(name); });
    return found != names.end() ? *found : std::string_view();
}

double MaterialInputs::get_number(InputNames names, double fallback) const {
    return material_.properties.get_number(find_value_name(names), fallback);
}

std::optional<glm::dvec3> MaterialInputs::get_color(InputNames names) const {
    const std::string_view name = find_value_name(names);
    if (name.empty()) return std::nullopt;
    return material_.properties.vector(name, material_.properties.get_number(name, 1));
}

const Object* MaterialInputs::find_layered_texture(const Connection& connection) const {
    const Object* input = direct_inputs_[static_cast<size_t>(&connection - connections_.data())];
    return input->type == "LayeredTexture" ? input : nullptr;
}

const Connection* MaterialInputs::find_connection(InputNames names) const {
    for (const std::string_view name : names) {
        const auto link = std::ranges::find(connections_, name, &Connection::property);
        if (link == connections_.end()) continue;
        return material_.properties.get_number(get_enable_flag_name(name), 1) != 0 ? &*link : nullptr;
    }
    return nullptr;
}

}  // namespace kineo::formats::fbx

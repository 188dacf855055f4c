#include "cook/mesh/uv_sets.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace kineo::cooking {
namespace {

/// The first two distinct sets, in the order of `material_maps`.
UvSelection find_material_uv_sets(const Material& material) {
    std::optional<UvSelection> selection;
    for (const auto member : material_maps) {
        const std::optional<TextureBinding>& map = material.*member;
        if (!map) continue;
        if (!selection) selection = {map->uv_set, map->uv_set};
        if (selection->second == selection->first) selection->second = map->uv_set;
    }
    return selection.value_or(UvSelection());
}

}  // namespace

std::vector<UvSelection> select_uv_sets(const source::Model& model, const source::MeshInstance& instance) {
    const source::Mesh& mesh = model.meshes[instance.mesh];
    const auto resolve_set = [&](uint32_t set_index) { return get_uv_set(mesh, set_index).empty() ? 0 : set_index; };
    std::vector<UvSelection> selections(std::max<size_t>(mesh.sub_meshes.size(), 1));
    for (size_t index = 0; index < std::min(selections.size(), instance.materials.size()); ++index) {
        const std::optional<uint32_t> material = instance.materials[index];
        if (!material) continue;
        const auto [first, second] = find_material_uv_sets(model.materials[*material]);
        selections[index] = {resolve_set(first), resolve_set(second)};
    }
    return selections;
}

std::span<const Vec2> get_uv_set(const source::Mesh& mesh, uint32_t set_index) {
    if (set_index == 0) return mesh.uvs;
    if (set_index > mesh.extra_uv_sets.size()) return {};
    return mesh.extra_uv_sets[set_index - 1];
}

void remap_uv_sets(Material& material, std::vector<std::string>& warnings) {
    const auto [first, second] = find_material_uv_sets(material);
    for (const auto member : material_maps) {
        std::optional<TextureBinding>& map = material.*member;
        if (!map) continue;
        if (map->uv_set == first || map->uv_set == second) {
            map->uv_set = map->uv_set == first ? 0 : 1;
            continue;
        }
        warnings.push_back(
            fmt::format("material \"{}\": a map on UV set {} is left out: a material reads at most two sets, here {} "
                        "and {}",
                        material.name, map->uv_set, first, second));
        if (member == &Material::emissive_map) material.emissive = Vec3(0);
        map.reset();
    }
}

}  // namespace kineo::cooking

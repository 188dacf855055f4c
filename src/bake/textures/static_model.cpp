#include "bake/textures/static_model.h"

#include <algorithm>

#include "support/error.h"

namespace kineo::bake {
namespace {

/// Makes the maps that read the cooked UV set 1 read the set with index `uv_set`.
void move_second_uv_set(size_t uv_set, std::span<Material> materials) {
    for (Material& material : materials) {
        for (const auto member : material_maps) {
            std::optional<TextureBinding>& map = material.*member;
            if (map && map->uv_set != 0) map->uv_set = static_cast<uint32_t>(uv_set);
        }
    }
}

}  // namespace

StaticModel::StaticModel(const Character& character) : model_{.materials = character.materials} {
    for (const Texture& texture : character.textures) {
        model_.textures.push_back({.name = texture.get_name(), .image = value_or_throw(texture.image())});
    }
    has_second_uvs_ = std::ranges::any_of(character.meshes, [](const Mesh& mesh) { return !mesh.second_uvs.empty(); });
}

void StaticModel::add_mesh(const BakedMesh& baked_mesh, source::Mesh shape, formats::UvSets uv_sets) {
    const Mesh& mesh = baked_mesh.mesh;
    const std::string& name = baked_mesh.get_name();
    shape.name = name;
    shape.uvs.assign(mesh.uvs.begin(), mesh.uvs.end());
    shape.uvs.resize(mesh.vertex_count, Vec2(0));
    shape.colours.assign(mesh.colours.begin(), mesh.colours.end());
    shape.indices.assign(mesh.indices.begin(), mesh.indices.end());
    shape.sub_meshes = mesh.sub_meshes;
    if (has_second_uvs_) {
        const SharedArray<Vec2>& second_uvs = mesh.get_uvs(1);
        uv_sets.emplace_back(second_uvs.begin(), second_uvs.end()).resize(mesh.vertex_count, Vec2(0));
    }
    if (model_.meshes.empty()) move_second_uv_set(has_second_uvs_ ? uv_sets.size() : 0, model_.materials);
    // No node is left to tell an engine that the mesh is mirrored.
    if (glm::determinant(baked_mesh.placement.to_mat4()) < 0) {
        for (size_t first_index = 0; first_index < shape.indices.size(); first_index += 3) {
            std::swap(shape.indices[first_index + 1], shape.indices[first_index + 2]);
        }
    }

    shape.extra_uv_sets = std::move(uv_sets);
    const auto index = static_cast<uint32_t>(model_.meshes.size());
    const std::vector<uint32_t>& materials = baked_mesh.instance.materials;
    model_.nodes.push_back({.name = name, .kind = source::NodeKind::object});
    model_.instances.push_back(
        {.name = name, .mesh = index, .bindings = {{index}}, .materials = {materials.begin(), materials.end()}});
    model_.meshes.push_back(std::move(shape));
}

std::vector<std::byte> StaticModel::to_glb() const {
    return value_or_throw(formats::write_glb(model_));
}

}  // namespace kineo::bake

#include "cook/mesh/instances.h"

#include <map>

#include "cook/mesh/mesh_builder.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// What an instance needs of a source mesh.
struct MeshVariant {
    uint32_t source_index = 0;
    bool is_hidden = false;
    std::vector<UvSelection> uv_selections;

    auto operator<=>(const MeshVariant&) const = default;
};

Mesh cook_variant(const source::Model& model, const MeshVariant& variant) {
    const source::Mesh& mesh = model.meshes[variant.source_index];
    if (variant.is_hidden) return make_empty_mesh(mesh);
    return with_context([&] { return make_mesh(mesh, variant.uv_selections); }, "mesh \"{}\"", mesh.name);
}

MeshInstance cook_instance(const source::Model& model, const source::MeshInstance& source_instance,
                           uint32_t first_morph, size_t sub_mesh_count) {
    MeshInstance instance{.name = source_instance.name, .first_morph = first_morph, .hidden = source_instance.hidden};
    if (source_instance.hiding_morph) instance.hiding_morph = first_morph + *source_instance.hiding_morph;
    for (size_t index = 0; index < sub_mesh_count; ++index) {
        const std::optional<uint32_t> material =
            index < source_instance.materials.size() ? source_instance.materials[index] : std::nullopt;
        instance.materials.push_back(material.value_or(model.materials.size()));
    }
    return instance;
}

}  // namespace

void cook_instances(const source::Model& model, const Rig& rig, Character& character) {
    std::vector<Mesh>& meshes = character.meshes;
    meshes.resize(model.meshes.size());
    std::vector<bool> is_cooked(model.meshes.size());
    std::map<MeshVariant, uint32_t> mesh_indices;
    for (const source::MeshInstance& source_instance : model.instances) {
        MeshVariant variant{source_instance.mesh, source_instance.hidden};
        if (!source_instance.hidden) variant.uv_selections = select_uv_sets(model, source_instance);
        auto& [key, mesh_index] = *mesh_indices.try_emplace(std::move(variant), UINT32_MAX).first;
        if (mesh_index == UINT32_MAX) {
            mesh_index = is_cooked[source_instance.mesh] ? static_cast<uint32_t>(meshes.size()) : source_instance.mesh;
            (is_cooked[source_instance.mesh] ? meshes.emplace_back() : meshes[mesh_index]) = cook_variant(model, key);
            is_cooked[source_instance.mesh] = true;
        }
        const uint32_t first_morph = rig.first_morphs[character.instances.size()];
        character.instances.push_back(
            cook_instance(model, source_instance, first_morph, meshes[mesh_index].sub_meshes.size()));
        character.instances.back().mesh = mesh_index;
    }
    for (uint32_t index = 0; index < is_cooked.size(); ++index) {
        if (!is_cooked[index]) meshes[index] = cook_variant(model, {index});
    }
}

}  // namespace kineo::cooking

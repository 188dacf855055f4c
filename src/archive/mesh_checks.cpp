#include "archive/mesh_checks.h"

#include <algorithm>

#include "archive/checks.h"
#include "archive/scans.h"
#include "kineo/core/limits.h"

namespace kineo::archive {
namespace {

/// `blocks.starts` is not empty.
Result<void> check_block_entries(const SkinBlocks& blocks) {
    const auto is_out_of_order = [](const SkinBlocks::Start& start, const SkinBlocks::Start& next) {
        return next.influence <= start.influence || next.morph < start.morph;
    };
    const std::span<const SkinBlocks::Start> starts = blocks.starts;
    if (const auto start = std::ranges::adjacent_find(starts, is_out_of_order); start != starts.end()) {
        return format_error("blocks.starts[{}] is out of order; expected ascending entries",
                            start - starts.begin() + 1);
    }
    KINEO_RETURN_IF_ERROR(check_array_size("blocks.bindings", blocks.bindings.size(), starts.back().influence));
    KINEO_RETURN_IF_ERROR(check_array_size("blocks.weights", blocks.weights.size(), starts.back().influence));
    KINEO_RETURN_IF_ERROR(check_array_size("blocks.morphs", blocks.morphs.size(), starts.back().morph));
    KINEO_RETURN_IF_ERROR(check_array_size("blocks.offsets", blocks.offsets.size(),
                                           blocks.morphs.size() * blocks.get_offset_row_count()));
    if (!has_normalized_weights(blocks)) return make_error("blocks.weights has a vertex whose weights do not sum to 1");
    return {};
}

Result<void> check_attributes(const Mesh& mesh) {
    const auto check_optional_attribute = [&](const char* field, size_t size) {
        return check_array_size(field, size, size == 0 ? 0 : mesh.vertex_count);
    };
    KINEO_RETURN_IF_ERROR(check_optional_attribute("uvs", mesh.uvs.size()));
    KINEO_RETURN_IF_ERROR(check_optional_attribute("second_uvs", mesh.second_uvs.size()));
    KINEO_RETURN_IF_ERROR(check_optional_attribute("colours", mesh.colours.size()));
    return check_array_size("source_vertices", mesh.source_vertices.size(), mesh.vertex_count);
}

Result<void> check_triangles(const Mesh& mesh) {
    KINEO_RETURN_IF_ERROR(check_indices("indices", mesh.indices, mesh.vertex_count));
    if (mesh.indices.size() % 3 != 0) {
        return format_error("indices has {} elements; expected a multiple of 3", mesh.indices.size());
    }
    for (const auto [first_index, index_count] : mesh.sub_meshes) {
        if (index_count % 3 != 0 || uint64_t{first_index} + index_count > mesh.indices.size()) {
            return format_error(
                "a sub-mesh has {} indices from {}; expected a multiple of 3, within the {} of the mesh", index_count,
                first_index, mesh.indices.size());
        }
    }
    return {};
}

Result<void> check_mesh(const Mesh& mesh) {
    const SkinBlocks& blocks = mesh.blocks;
    const size_t block_count = get_block_count(mesh.vertex_count);
    KINEO_RETURN_IF_ERROR(check_array_size("blocks.starts", blocks.starts.size(), block_count + 1));
    KINEO_RETURN_IF_ERROR(
        check_array_size("blocks.bind", blocks.bind.size(), block_count * blocks.get_bind_row_count()));
    KINEO_RETURN_IF_ERROR(check_block_entries(blocks));
    KINEO_RETURN_IF_ERROR(check_indices("blocks.morphs", blocks.morphs, mesh.morph_names.size()));
    KINEO_RETURN_IF_ERROR(check_attributes(mesh));
    return check_triangles(mesh);
}

/// `binding_count` is the number of bindings that the instance's mesh uses.
Result<void> check_instance(const Character& character, const MeshInstance& instance, uint64_t binding_count) {
    const Mesh& mesh = character.meshes[instance.mesh];
    const size_t morph_count = character.skeleton.get_rest_pose().morph_weights().size();
    KINEO_RETURN_IF_ERROR(check_min_array_size("matrices", instance.matrices.size(), binding_count));
    KINEO_RETURN_IF_ERROR(check_indices("matrices", instance.matrices, character.skin.size()));
    KINEO_RETURN_IF_ERROR(check_array_size("materials", instance.materials.size(), mesh.sub_meshes.size()));
    KINEO_RETURN_IF_ERROR(check_indices("materials", instance.materials, character.materials.size()));
    if (instance.first_morph + uint64_t{mesh.morph_names.size()} > morph_count) {
        return format_error("first_morph is {}; expected the {} morphs of the mesh to be within the {} morph weights",
                            instance.first_morph, mesh.morph_names.size(), morph_count);
    }
    if (instance.hiding_morph) KINEO_RETURN_IF_ERROR(check_index("hiding_morph", *instance.hiding_morph, morph_count));
    if (instance.hidden && mesh.vertex_count != 0) {
        return format_error("hidden is true, and the mesh has {} vertices; expected 0", mesh.vertex_count);
    }
    return {};
}

Result<void> check_instances(const Character& character) {
    // Computed once for each mesh, since any number of instances may share it. Even a mesh without vertices is
    // positioned by its first matrix.
    std::vector<uint64_t> binding_counts;
    binding_counts.reserve(character.meshes.size());
    for (const Mesh& mesh : character.meshes)
        binding_counts.push_back(uint64_t{find_max_index(mesh.blocks.bindings)} + 1);

    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    uint64_t morph_reference_count = 0;
    return check_each(character.instances, "mesh instance", [&](const MeshInstance& instance) -> Result<void> {
        KINEO_RETURN_IF_ERROR(check_index("mesh", instance.mesh, character.meshes.size()));
        KINEO_RETURN_IF_ERROR(check_instance(character, instance, binding_counts[instance.mesh]));
        const Mesh& mesh = character.meshes[instance.mesh];
        vertex_count += mesh.vertex_count;
        for (const SubMesh& sub_mesh : mesh.sub_meshes) triangle_count += sub_mesh.index_count / 3;
        morph_reference_count += mesh.morph_names.size();
        KINEO_RETURN_IF_ERROR(check_count_limit("total vertex", vertex_count, limits::max_vertex_count));
        KINEO_RETURN_IF_ERROR(check_count_limit("total triangle", triangle_count, limits::max_triangle_count));
        return check_count_limit("total morph reference", morph_reference_count, limits::max_morph_reference_count);
    });
}

Result<void> check_material(const Material& material, size_t texture_count) {
    for (const auto member : material_maps) {
        const std::optional<TextureBinding>& map = material.*member;
        if (!map) continue;
        KINEO_RETURN_IF_ERROR(check_index("texture", map->texture, texture_count));
        KINEO_RETURN_IF_ERROR(check_index("uv_set", map->uv_set, 2));
    }
    return {};
}

}  // namespace

Result<void> check_meshes(const Character& character) {
    KINEO_RETURN_IF_ERROR(check_each(character.meshes, "mesh", check_mesh));
    KINEO_RETURN_IF_ERROR(check_instances(character));
    return check_each(character.materials, "material",
                      [&](const Material& material) { return check_material(material, character.textures.size()); });
}

}  // namespace kineo::archive
